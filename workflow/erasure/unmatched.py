"""Gold and predictions that matched no file. A mistyped one may be an erased document's."""

from collections.abc import Sequence

from django.db.models import Q

from documents.models import Batch, Document, Stage, State, SuppliedRecord
from documents.pages import load_pages
from scoring.parsing.characters import letters_and_digits
from scoring.records import filled_values, load_fields
from scoring.schema import FieldRole
from workflow.intake.supplied import could_name

# Anything shorter is found inside other words by chance, and so must be a word of its own.
SHORTEST_PART = 5
_STAND_FOR_OTHERS = (State.SPLIT, State.JOINED, State.DUPLICATE)


def drop_unmatched(doomed: Sequence[Document]) -> None:
    """A record stays only if it is shown to be another file's. Call it before they are emptied."""
    ids = {each.batch_id for each in doomed}
    firsts = Batch.objects.filter(Q(pk__in=ids) | Q(reruns__in=ids))
    batches = Batch.objects.filter(Q(pk__in=firsts) | Q(rerun_of__in=firsts))
    batches.update(notes=[])
    if records := list(
        SuppliedRecord.objects.filter(batch__in=batches).prefetch_related("definition")
    ):
        erased = _Erased(doomed)
        theirs = [record.pk for record in records if erased.may_own(record)]
        SuppliedRecord.objects.filter(pk__in=theirs).delete()


class _Erased:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        pages = (page for each in documents for page in load_pages(each))
        printed = [letters_and_digits(word.text) for page in pages for word in page.words]
        sets = (it for each in documents for it in (each.machine, each.final, each.truth) if it)
        values = (value.value for each in sets for _, value in filled_values(each.record))
        self.text, self.words = "".join(printed), {*printed, *map(letters_and_digits, values)}

    def may_own(self, record: SuppliedRecord) -> bool:
        schema = record.definition.schema
        given = load_fields(record.fields, schema).fields
        number, total = (
            letters_and_digits(value.value) if field and (value := given.get(field.name)) else ""
            for field in map(schema.field_with, (FieldRole.DOCUMENT_NUMBER, FieldRole.TOTAL))
        )
        if self._shows(number) or any(could_name(record, each) for each in self.documents):
            return True
        if self._has_its_own(record):
            return False
        return self._shows(total) or not (self.text and (number or total))

    def _shows(self, key: str) -> bool:
        return bool(key) and (key in self.words or (len(key) >= SHORTEST_PART and key in self.text))

    def _has_its_own(self, record: SuppliedRecord) -> bool:
        given = [
            each.truth if record.stage == Stage.TRUTH else each.machine
            for each in self.documents
            if each.batch_id == record.batch_id and each.state not in _STAND_FOR_OTHERS
        ]
        return bool(given) and all(each and each.source == record.source for each in given)
