"""Runs documents that have a truth on the engine, on each model, and on both."""

import time
from collections.abc import Iterable, Sequence

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Refused
from documents.jobs import schedule
from documents.leases import Lease
from documents.locks import take_turns
from documents.models import Batch, Document, DocumentType, Job
from documents.pages import load_pages
from documents.visibility import visible_batches, visible_documents
from extraction.confirmed import known_values
from extraction.engine.sources import RecordSource
from extraction.language_models.answers import is_unsure
from extraction.language_models.asking import ask_about
from extraction.language_models.choices import ENGINE, ChoiceResult, Results
from extraction.language_models.clients import ModelFailed
from extraction.language_models.connections import up_to_date
from extraction.language_models.models import ChoiceComparison, ComparedDocument, LanguageModel
from extraction.language_models.prompts import askable
from extraction.memories import memory_of
from extraction.proposals import read_values
from extraction.versioning.versions import in_use
from scoring.comparison import Scope, compare_records
from scoring.records import Record


def comparable_batches(user: User) -> QuerySet[Batch]:
    return visible_batches(user).filter(is_test=True, rerun_of=None).order_by("-pk")


@transaction.atomic
def start_comparison(
    batch: Batch, models: Sequence[LanguageModel], *, author: User
) -> ChoiceComparison:
    """One that is still running for this batch is returned instead, as after a double click."""
    take_turns("language model comparisons")
    if running := ChoiceComparison.objects.filter(
        batch=batch, documents__in=waiting_documents()
    ).first():
        return running
    scored = visible_documents(author).filter(batch=batch, truth__isnull=False, erased_at=None)
    if not (documents := list(scored.filter(page_count__gt=0))):
        raise Refused(f"{batch} has no document that has been read and has gold.")
    comparison = ChoiceComparison.objects.create(batch=batch)
    comparison.language_models.set(models)
    for document in documents:
        entry = ComparedDocument.objects.create(comparison=comparison, document=document)
        schedule("compare_choices", document=document, subject=str(entry.pk))
    names = ", ".join(map(str, models))
    log_change(author, f"Sent the test set {batch.pk} to the language models {names}")
    return comparison


def waiting_documents() -> QuerySet[ComparedDocument]:
    return ComparedDocument.objects.filter(results__isnull=True, document__erased_at=None)


def results_of(comparison: ChoiceComparison, user: User) -> list[Results]:
    entries = comparison.documents.filter(document__in=visible_documents(user)).order_by("pk")
    stored = entries.values_list("results", flat=True)
    return [dict(msgspec.convert(each, list[tuple[str, ChoiceResult]])) for each in stored if each]


def compare_document(lease: Lease) -> None:
    """A job. Its subject is the ComparedDocument."""
    entry = ComparedDocument.objects.filter(pk=lease.job.subject)
    truth, results = lease.document.truth, {}
    if truth:
        kind = truth.definition.document_type
        models = LanguageModel.objects.filter(pk__in=entry.values("comparison__language_models"))
        results = score_choices(lease.document, kind, *known_values(truth, kind.schema), models)
    with lease.finishing():
        # As pairs, because PostgreSQL does not keep the order of keys.
        entry.update(results=msgspec.to_builtins(list(results.items())))


def give_up_document(job: Job, cause: str) -> None:
    ComparedDocument.objects.filter(pk=job.subject).update(results=[])


def score_choices(
    document: Document,
    kind: DocumentType,
    truth: Record,
    scope: Scope | None,
    models: Iterable[LanguageModel],
) -> dict[str, ChoiceResult]:
    """Where a model fails, it alone has missed every value, and the engine is left to itself."""
    schema, pages = kind.schema, load_pages(document)
    memory, trained = memory_of(kind.pk), in_use(kind.name)[1]

    def touches(record: Record | None) -> int:
        return compare_records(truth, record, askable(schema), scope=scope).tally.edits

    started = time.perf_counter()
    alone = read_values(schema, pages, memory, trained)
    engine = ChoiceResult(touches(alone), time.perf_counter() - started)
    results = {ENGINE: engine}
    for model in models:
        try:
            answer = ask_about(document, kind, pages, up_to_date(model))
        except ModelFailed:
            own = ChoiceResult(touches(None), 0, failed=True)
            both = msgspec.structs.replace(engine, failed=True)
        else:
            own = ChoiceResult(touches(answer.record), answer.seconds, float(answer.fee))
            sources = [RecordSource(model.source, answer.record)]
            together = read_values(schema, pages, memory, trained, sources=sources)
            both = ChoiceResult(touches(together), engine.seconds + own.seconds, own.fee)
        results[f"{model} alone"] = own
        results[f"The engine, and {model} always"] = both
        results[f"The engine, and {model} when unsure"] = (
            both if is_unsure(schema, alone) else engine
        )
    return results
