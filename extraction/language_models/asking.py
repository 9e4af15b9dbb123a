"""Asks a model about one document, piece by piece, and pays for no question twice."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import F

from documents.lifecycle import mark_changed
from documents.locks import lock_families
from documents.models import Document, DocumentType
from documents.originals import page_in_file, read_original
from documents.pages import load_pages
from extraction.engine.fingerprints import fingerprint
from extraction.language_models import prompts
from extraction.language_models.clients import ModelFailed, Question, Reply, send
from extraction.language_models.models import LanguageModel, PaidCall, StoredReply
from extraction.language_models.prompts import ConfirmedExample, Piece
from extraction.memories import memory_of
from extraction.models import ConfirmedDocument
from reading.pages import Page
from reading.render import encode_image, render_page
from scoring.formats.answers import answer_under, misshapen
from scoring.parsing.characters import letters_and_digits
from scoring.record_input import read_fields
from scoring.records import Record, RecordError, Row, filled_values, load_fields
from scoring.schema import FieldRole, FieldType, Schema

EXAMPLES = 2
LEAST_EXAMPLE_SIMILARITY = 0.25
PICTURE_SIDE = 1568
MOST_HALVINGS = 4
# A long document's last page has the sums that count. For all else, the first mention does.
_CLOSING = (FieldRole.SUBTOTAL, FieldRole.TAX, FieldRole.TOTAL, FieldRole.AMOUNT_DUE)


@dataclass
class ModelAnswer:
    """`fee` and `seconds` are what its replies took when they were first asked for.

    `misshapen` names the fields that some reply gave in a shape that cannot be read.
    """

    record: Record
    fee: Decimal = Decimal(0)
    seconds: float = 0
    misshapen: tuple[str, ...] = ()


def ask_about(
    document: Document, document_type: DocumentType, pages: Sequence[Page], model: LanguageModel
) -> ModelAnswer:
    """Raises ModelFailed. Call it outside any transaction."""
    return _Interview(document, document_type, pages, model).answer()


def paid_call(model: LanguageModel, question: Question, document: Document | None = None) -> Reply:
    """Send a question within the budget, and record its fee. With no document, a person waits."""
    own = LanguageModel.objects.filter(pk=model.pk)
    try:
        if model.monthly_budget is not None and model.spent_this_month() >= model.monthly_budget:
            raise ModelFailed("its budget for this month is spent")
        reply = send(model, question, is_urgent=document is None)
    except ModelFailed as error:
        own.update(problem=str(error))
        raise
    fee = model.fee_for(reply.input_tokens, reply.output_tokens)
    with transaction.atomic():
        if document:
            lock_families([document])
            Document.objects.filter(pk=document.pk).update(fee=F("fee") + fee)
            mark_changed(document)
        if own.update(problem=""):  # Unless it was removed meanwhile.
            PaidCall.objects.create(
                language_model=model,
                document=document,
                input_tokens=reply.input_tokens,
                output_tokens=reply.output_tokens,
                fee=fee,
                seconds=reply.seconds,
            )
    return reply


def json_in(reply: Reply) -> dict[str, Any]:
    """The object in a reply, without the thoughts or the code block that some put around it."""
    if reply.ending != "complete":
        raise ModelFailed(
            "it refused to answer" if reply.ending == "refused" else "its answer was cut short"
        )
    text = reply.text.rpartition("</think>")[2]
    try:
        return json.loads(text[text.index("{") : text.rindex("}") + 1])
    except (ValueError, RecursionError):
        raise ModelFailed("its answer is not JSON") from None


class _Interview:
    def __init__(
        self,
        document: Document,
        document_type: DocumentType,
        pages: Sequence[Page],
        model: LanguageModel,
    ) -> None:
        self.document, self.document_type, self.pages, self.model = (
            document,
            document_type,
            pages,
            model,
        )
        self.schema = prompts.askable(document_type.schema)
        self.result = ModelAnswer(Record(type=self.schema.name))
        self._last_rows: dict[str, list[Row]] = {}

    def answer(self) -> ModelAnswer:
        pieces = list(prompts.pieces_of(self.pages, self.model.piece_characters))
        for piece in pieces:
            self._ask(piece, halvings=0, is_whole=len(pieces) == 1)
        return self.result

    def _ask(self, piece: Piece, *, halvings: int, is_whole: bool) -> None:
        question = self._question_key(piece)
        stored = (
            StoredReply.objects.filter(question=question).values_list("reply", flat=True).first()
        )
        # Where the question may have been too long, the examples are the first to go.
        examples = () if stored or halvings else self._examples
        if stored:
            reply = msgspec.convert(stored, Reply)
        else:
            text = prompts.question_text(piece, examples, None if is_whole else self.result.record)
            asked = Question(
                prompts.instructions_for(self.schema),
                text,
                prompts.request_schema(self.schema),
                self._pictures(piece),
            )
            reply = paid_call(self.model, asked, self.document)
        self.result.fee += self.model.fee_for(reply.input_tokens, reply.output_tokens)
        self.result.seconds += reply.seconds
        if reply.ending == "cut short" and len(piece) > 1 and halvings < MOST_HALVINGS:
            self._keep(question, msgspec.structs.replace(reply, text=""))
            for half in prompts.halves_of(piece):
                self._ask(half, halvings=halvings + 1, is_whole=False)
            return
        given = answer_under(json_in(reply), self.schema).fields
        values = _without_borrowed(given, self.schema, examples, piece)
        unusable = misshapen(values, self.schema)
        record = _record_of(
            {key: values[key] for key in values if key not in unusable}, self.schema
        )
        self.result.misshapen += tuple(unusable)
        self._keep(question, msgspec.structs.replace(reply, text=json.dumps(values)))
        self._add(record)

    def _add(self, part: Record) -> None:
        whole = self.result.record
        for name, value in part.fields.items():
            if whole.fields.get(name) is None or (
                value and self.schema.paths[name].role in _CLOSING
            ):
                whole.fields[name] = value
        for name, rows in part.tables.items():
            rows = [row for row in rows if row.cells]
            # A model that sees a page's picture for each half of its text gives its rows twice.
            is_repeat = len(rows) > 1 and rows == self._last_rows.get(name)
            whole.tables.setdefault(name, []).extend(() if is_repeat else rows)
            self._last_rows[name] = rows

    def _question_key(self, piece: Piece) -> str:
        """Examples are left out, or each review would make every stored reply useless."""
        model = self.model
        pictured = [self.document.sha256, self.document.first_page] if model.images else []
        asked = [
            model.url,
            model.model,
            model.reply_tokens,
            prompts.instructions_for(self.schema),
            piece,
            pictured,
        ]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()

    @transaction.atomic
    def _keep(self, question: str, reply: Reply) -> None:
        """Each document has its own copy, so that erasing it leaves nothing and takes nothing."""
        lock_families([self.document])
        if Document.objects.filter(pk=self.document.pk).exclude(file="").exists():
            StoredReply.objects.get_or_create(
                document=self.document,
                question=question,
                defaults={"reply": msgspec.to_builtins(reply)},
            )

    def _pictures(self, piece: Piece) -> list[bytes]:
        if not self.model.images:
            return []
        content, numbers = read_original(self.document), {line.page for line in piece}
        shown = (page_in_file(self.document, page) for page in self.pages if page.number in numbers)
        return [
            encode_image(
                render_page(content, self.document.media_type, page, longest_side=PICTURE_SIDE)
            )
            for page in shown
        ]

    @cached_property
    def _examples(self) -> list[ConfirmedExample]:
        nearest = memory_of(self.document_type.pk).nearest(fingerprint(self.pages), EXAMPLES + 1)
        keys = [key for key, similarity in nearest if similarity >= LEAST_EXAMPLE_SIMILARITY]
        # A test set's own document, taught from another batch, would give the answer away.
        others = ConfirmedDocument.objects.exclude(document__sha256=self.document.sha256)
        entries = others.select_related("document", "values").in_bulk(keys)
        return [
            ConfirmedExample(
                load_pages(entry.document), load_fields(entry.values.fields, self.schema)
            )
            for key in keys
            if (entry := entries.get(key)) and entry.document and entry.values
        ][:EXAMPLES]


def _record_of(values: dict[str, Any], schema: Schema) -> Record:
    try:
        if not values:
            raise RecordError("It has none of the fields.")
        return read_fields(values, schema, strict=False)
    except RecordError:
        raise ModelFailed("its answer does not fit the type") from None


def _without_borrowed(
    values: Any, schema: Schema, examples: Sequence[ConfirmedExample], piece: Piece
) -> Any:
    """Empty what was copied from an example, such as another sender's bank account.

    Short values are left, since a currency's code may be right without being in print.
    """
    printed = letters_and_digits(" ".join(line.text for line in piece))
    theirs = {
        letters_and_digits(value.value)
        for example in examples
        for path, value in filled_values(example.record)
        if schema.paths[path].type in (FieldType.TEXT, FieldType.CODE)
    }
    borrowed = {key for key in theirs if len(key) > 4 and key not in printed}

    def cleaned(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: cleaned(each) for key, each in part.items()}
        if isinstance(part, list):
            return list(map(cleaned, part))
        return None if isinstance(part, str) and letters_and_digits(part) in borrowed else part

    return cleaned(values) if borrowed else values
