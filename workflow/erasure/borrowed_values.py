"""Taking an erased document's values out of the documents that memory carried them into.

A value that a remaining document was confirmed with is that document's own, and stays.
"""

import json

from django.db import transaction
from django.db.models import Q, TextField
from django.db.models.functions import Cast

from documents.jobs import schedule_once
from documents.leases import Lease
from documents.lifecycle import mark_changed
from documents.locks import lock_families
from documents.models import Document, Stage, ValueSet
from documents.pages import load_pages
from documents.search.index import index_documents
from extraction.models import RememberedValue, TrainingSample
from extraction.recognition import letterhead
from extraction.remembered import LONGEST, values_in, without_remembered
from verification.erasing import forget_value
from verification.models import Review, SecondApproval
from workflow.erasure.leftovers import purge_database_if_last


def follow_values(document: Document) -> None:
    """Call before the document's values are deleted."""
    confirmed = document.value_sets.exclude(stage=Stage.MACHINE).values_list("fields", flat=True)
    texts = {value["value"][:LONGEST] for fields in confirmed for value in values_in(fields)}
    namesakes = Document.objects.filter(layout=document.layout).exclude(pk=document.pk)
    if texts and document.layout and namesakes.exists():
        # A document that names no sender takes the name of a confirmed one that looks like it.
        RememberedValue.objects.get_or_create(text=document.layout)
        texts.add(document.layout)
    RememberedValue.documents.through.objects.filter(document=document).delete()
    for key in RememberedValue.objects.filter(text__in=texts).values_list("pk", flat=True):
        schedule_once("take_back_value", subject=str(key))


def take_back_value(lease: Lease) -> None:
    value = RememberedValue.objects.filter(pk=int(lease.job.subject)).first()
    if value and not _is_confirmed_elsewhere(value):
        for document in value.documents.all():
            _take_from(document, value.text)
            lease.progress()
        _rename_senders(value.text, lease)
        value.delete()
    purge_database_if_last(lease)


def _is_confirmed_elsewhere(value: RememberedValue) -> bool:
    holds_it = Q()
    # SQLite keeps JSON with escapes, and PostgreSQL without.
    for quoted in {json.dumps(value.text), json.dumps(value.text, ensure_ascii=False)}:
        holds_it |= Q(text__contains=quoted if len(value.text) < LONGEST else quoted[:-1])
    confirmed = ValueSet.objects.exclude(stage=Stage.MACHINE)
    holders = confirmed.annotate(text=Cast("fields", TextField())).filter(holds_it)
    # Nearly always one of those that took it has it, which spares reading all the others.
    return holders.filter(document__in=value.documents.all()).exists() or holders.exists()


@transaction.atomic
def _take_from(document: Document, text: str) -> None:
    lock_families([document])
    for rows, column in (
        (ValueSet.objects.filter(stage=Stage.MACHINE), "fields"),
        (Review.objects.exclude(fields=None), "fields"),
        (SecondApproval.objects.all(), "fields"),
        (TrainingSample.objects.exclude(extracted=None), "extracted"),
    ):
        for key, fields in rows.filter(document=document).values_list("pk", column):
            rows.filter(pk=key).update(**{column: without_remembered(fields, text)})
    forget_value(document, text)
    _refile(document)


def _rename_senders(name: str, lease: Lease) -> None:
    for document in Document.objects.filter(layout=name).order_by("-pk"):
        pages = load_pages(document)
        printed = " ".join(word.text for page in pages for word in page.words)
        if name in printed or name in document.sender:
            continue
        with transaction.atomic():
            lock_families([document])
            unchanged = Document.objects.filter(pk=document.pk, layout=name)
            unchanged.update(layout=letterhead(document, pages))
            _refile(document)
        lease.progress()


def _refile(document: Document) -> None:
    document.refresh_from_db()
    if not document.erased_at:
        index_documents([document])
        mark_changed(document)
