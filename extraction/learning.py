"""What the rest of the service tells extraction. Call these inside a transaction."""

from documents.jobs import schedule, schedule_once
from documents.models import BUILT_IN, Document, ValueSet
from extraction.confirmed import add_confirmed, withdraw
from extraction.models import ConfirmedDocument, ExtractionContext, TrainingSample
from extraction.recognition import context_of, named_sender
from scoring.records import Record


def learn_from(document: Document) -> None:
    """Learn the final values, if a person checked them and they are real work.

    Call it before the document is scored, since it may rename the document's sender.
    The pages are indexed later: by a worker, or by the first extraction that needs them.
    """
    final = document.final
    if final is None or final.source == "auto" or document.erased_at:
        return
    if not document.batch.is_real_work:
        return
    if document.proposed_cuts:
        schedule("learn_cuts", document=document)
    add_confirmed(
        document, final, context_of(document), was_corrected=_differ(document.machine, final)
    )
    if (sender := named_sender(final.schema, final.record)) and sender != document.layout:
        document.layout = sender
        document.save(update_fields=["layout"])
    schedule_once("index_confirmed", subject="")


def forget(document: Document) -> None:
    """Unlearn a document, and drop everything here that holds its words or values."""
    withdraw(ConfirmedDocument.objects.filter(document=document))
    TrainingSample.objects.filter(document=document).delete()
    ExtractionContext.objects.filter(document=document).delete()


def _differ(machine: ValueSet | None, final: ValueSet) -> bool:
    if machine is None or machine.source != BUILT_IN:
        return True
    if machine.definition_id != final.definition_id:
        return True
    return _plain(machine.record) != _plain(final.record)


def _plain(record: Record) -> tuple[dict[str, str], list[dict[str, str]]]:
    rows = (row for table in record.tables.values() for row in table)
    return (
        {name: value.value for name, value in record.fields.items() if value},
        [{name: cell.value for name, cell in row.cells.items()} for row in rows],
    )
