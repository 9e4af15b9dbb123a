"""Runs documents through the pipeline one by one, their gold standing in for the reviewer.

The installation is never given the gold. It learns a document's values as it would from a person:
by an approval, after the claim has fixed the machine's own values.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction
from msgspec.structs import replace

from accounts.models import Role, User
from documents import types
from documents.errors import Refused
from documents.lifecycle import advance
from documents.models import Batch, Definition, Document, DocumentType, Mode, Stage, State
from documents.originals import Upload
from documents.pages import store_pages
from extraction.language_models.choices import ChoiceResult
from extraction.language_models.comparing import score_choices
from extraction.language_models.connections import choose_use, connected_models
from extraction.language_models.models import LanguageModel
from reading.pages import Page
from scoring.comparison import mentioned_paths
from scoring.record_files import read_records
from scoring.records import Record, Row, dump_fields, load_fields
from scoring.schema import Schema
from verification.reviewing import queue, retyping, reviews
from verification.reviewing.drafts import Turn
from verification.reviewing.edits import with_row_ids_of
from workflow.intake import supplied
from workflow.intake.batches import create_batch
from workflow.replay.reading_ahead import read_ahead
from workflow.runner import run_next_job
from workflow.states import state_after_reading


@dataclass(frozen=True)
class Case:
    gold: Record
    path: Path | None


@dataclass(frozen=True)
class Replayed:
    """A document that failed has a `problem` and no values."""

    gold: Record
    machine: Record | None = None
    final: Record | None = None
    problem: str = ""
    is_duplicate: bool = False
    model_version: int | None = None
    # It broke a rule or raised another concern, and so needs a person however sure it is.
    has_concerns: bool = False
    # How the engine, a language model and both did on it.
    choices: dict[str, ChoiceResult] | None = None


def prepare(
    schemas: Sequence[Schema], gold: Path, folder: Path, language_model: str | None = None
) -> tuple[Batch, list[Case]]:
    """Give an empty installation these types, and find each record's file.

    The batch is not saved: it is the pattern of those that the files are sent in.
    """
    reviewer = User.objects.create(username="gold", role=Role.MANAGER)
    mentioned = mentioned_paths(read_records(gold, schemas, strict=True, name=str(gold)))
    # Documents are sorted among the given types alone.
    DocumentType.objects.update(current=None)
    Definition.objects.all().delete()
    DocumentType.objects.all().delete()
    kinds = [types.create_type(_narrowed(schema, mentioned), author=None) for schema in schemas]
    if language_model:
        if (model := connected_models().first()) is None:
            raise Refused("--language-model needs TOUCHPOINT_LLM_MODEL to be set.")
        for kind in kinds:
            choose_use(kind, model, language_model, author=None)
    only_type = kinds[0] if len(kinds) == 1 else None
    batch = Batch(created_by=reviewer, mode=Mode.REVIEW, document_type=only_type, split=False)
    return batch, _cases(batch, gold, folder)


def _narrowed(schema: Schema, mentioned: frozenset[str]) -> Schema:
    """Without what the gold never mentions, or approval would teach the machine its own guesses."""
    fields = []
    for field in schema.fields:
        columns = tuple(c for c in field.columns if f"{field.name}.{c.name}" in mentioned)
        if field.name in mentioned:
            fields.append(replace(field, columns=columns or field.columns))
    whole = tuple(fields) == schema.fields
    return schema if whole else replace(schema, fields=tuple(fields), rules=())


def _cases(batch: Batch, gold: Path, folder: Path) -> list[Case]:
    paths = {str(p.relative_to(folder)): p for p in sorted(folder.rglob("*")) if p.is_file()}
    files = [Document(name=name, sha256=name, pk=at) for at, name in enumerate(paths)]
    with gold.open("rb") as opened:
        entries = supplied.read(batch, Stage.TRUTH, Upload(gold.name, opened))
    found = {
        entry.file: paths[file.name] if file else None
        for entry, file in supplied.pairs(entries, files)
    }
    if not any(found.values()):
        raise Refused(f"None of the files that {gold} names is in {folder}.")
    return [
        Case(replace(load_fields(e.fields, e.definition.schema), file=e.file), found[e.file])
        for e in entries
    ]


def replay(batch: Batch, cases: Sequence[Case], *, readers: int = 0) -> Iterator[Replayed]:
    """`readers` processes read pages ahead. Everything else happens in order, so runs agree."""
    read = read_ahead([case.path for case in cases if case.path], readers)
    for case in cases:
        if case.path is None:
            yield Replayed(case.gold, problem="No single file in the folder has this name.")
        else:
            yield _replayed(_processed(batch, case.path, next(read)), case.gold)


def _processed(batch: Batch, path: Path, pages: Mapping[str, list[Page]]) -> Document:
    """Upload a file and wait for the machine. Of a file that holds several, the first counts."""
    with path.open("rb") as file:
        # A batch of its own, since adding to one takes longer the more it holds, up to a limit.
        document = create_batch(copy(batch), [Upload(path.name, file)]).documents.earliest("pk")
    if document.state == State.READING and document.sha256 in pages:
        with transaction.atomic():
            document.jobs.all().delete()
            store_pages(document, pages[document.sha256])
            advance(document, state_after_reading(document))
    while run_next_job():
        pass
    return Document.objects.get(pk=document.pk)


def _replayed(document: Document, gold: Record) -> Replayed:
    is_duplicate = document.duplicate_of is not None
    document = document.duplicate_of or document
    has_concerns, choices = False, None
    if document.state == State.REVIEW:
        # Before the review, or memory would know the document.
        if models := list(LanguageModel.objects.all()):
            kind = DocumentType.objects.get(name=gold.type)
            choices = score_choices(document, kind, gold, None, models)
        has_concerns = _review(document, gold)
        document = Document.objects.get(pk=document.pk)
    if document.machine is None or document.final is None:
        return Replayed(gold, problem=document.problem)
    machine = replace(
        document.machine.record, file=gold.file, type_confidence=document.type_confidence
    )
    final = replace(document.final.record, file=gold.file)
    return Replayed(
        gold,
        machine,
        final,
        "",
        is_duplicate,
        document.machine.model_version,
        has_concerns,
        choices,
    )


def _review(document: Document, gold: Record) -> bool:
    """True if the machine's values raised a concern."""
    reviewer = document.batch.created_by
    review = queue.claim(queue.load(reviewer, document.pk), reviewer)
    concerns = reviews.draft_type(review) and reviews.draft_concerns(
        review, reviews.draft_of(review)
    )
    kind = DocumentType.objects.get(name=gold.type)
    if kind != review.document.document_type:
        retyping.change_type(review, Turn(reviewer, review.version), kind)
    corrected = with_row_ids_of(reviews.draft_of(review), gold, kind.schema)
    for table in kind.schema.tables:
        # A cell that is left out of a submit keeps its value, so empty ones have to be named.
        corrected.tables[table.name] = [
            Row(row.cells, row.id, tuple(c.name for c in table.columns if c.name not in row.cells))
            for row in corrected.tables.get(table.name, [])
        ]
    turn = Turn(reviewer, review.version)
    reviews.approve(review, turn, dump_fields(corrected), reason="As in the gold.")
    return bool(concerns)
