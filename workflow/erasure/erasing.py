"""Removing all that a document said. Its row and its outcome stay, as anonymous counts."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Conflict
from documents.families import lock_rows, parts_of, present_documents, sent_file, wholes_of
from documents.jobs import schedule
from documents.lifecycle import FINISHED, advance, mark_changed
from documents.locks import lock_family, take_turns
from documents.models import Document, SearchEntry, State
from documents.originals import own_file
from documents.reservations import Reservation, reserved
from documents.visibility import visible_documents
from extraction.language_models.answers import erase_answers
from extraction.learning import forget
from extraction.models import ConfirmedCuts
from extraction.versioning.renewal import replace_versions_taught_by
from metrics.outcomes import rescore
from reading.pages import UnreadableFile
from verification.erasing import erase_review_data
from workflow.erasure.borrowed_values import follow_values
from workflow.erasure.unmatched import drop_unmatched

TEXT_COLUMNS = ("name", "sent_as", "reference", "sender", "subject", "problem", "sha256")

Pieces = dict[int, dict[str, object]]
"""By a part's id, the columns that name a new file with its own pages alone."""


def erased_with(document: Document) -> list[Document]:
    """The document and all else that holds its pages: parts, test runs and linked duplicates."""
    file = sent_file(document)
    same_file = Q(pk=file.pk) | Q(file=file.file, split_from=None) if file.file else Q(pk=file.pk)
    wholes = list(Document.objects.filter(same_file))
    family = [*wholes, *parts_of(wholes), *Document.objects.filter(duplicate_of__in=wholes)]
    spared = _spared_by(document)
    if spared:
        spared += wholes_of(document)
    return [each for each in dict.fromkeys(family) if not each.erased_at and each not in spared]


def sent_separately(document: Document) -> QuerySet[Document]:
    """Other uploads of the same bytes, which stay unless they are asked for too."""
    file = sent_file(document)
    same = Document.objects.filter(sha256=file.sha256, split_from=None).exclude(sha256="")
    return same.exclude(pk__in=[each.pk for each in (file, *erased_with(document))])


def erase_on_request(document: Document, *, author: User, with_copies: bool = False) -> None:
    if document.state == State.JOINED:
        raise Conflict(
            f"The pages of {document.name} are in document {document.split_from_id} again. "
            "Delete that one."
        )
    with reserved() as files:
        pieces = _cut_out_spared(document, files)
        with transaction.atomic():
            take_turns("intake")
            files.renew()
            lock_family(document)
            copies = sent_separately(document) & visible_documents(author) if with_copies else ()
            doomed = [each for one in (document, *copies) for each in erased_with(one)]
            sorted_ids = {each.pk for each in doomed if each.document_type_id}
            if visible_documents(author).filter(pk__in=sorted_ids).count() < len(sorted_ids):
                raise Conflict("This file also holds documents of a type that you may not see.")
            spared = _spared_by(document)
            wholes = wholes_of(document) if spared else []
            lock_rows([*doomed, *spared, *wholes])
            _hand_out(pieces, spared, wholes)
            for each in doomed:
                replace_versions_taught_by(each)
            drop_unmatched(doomed)
            _erase_all(list(dict.fromkeys(doomed)), emptied=wholes)
            for each in (document, *copies):
                log_change(author, f"Deleted document {each.pk} of batch {each.batch_id}")


def erase(document: Document) -> None:
    """Erase a whole file, as retention does. Call it inside a transaction."""
    take_turns("intake")
    lock_family(document)
    doomed = erased_with(sent_file(document))
    lock_rows(doomed)
    _erase_all(doomed, by_retention=True)


def _spared_by(document: Document) -> list[Document]:
    """The parts of its file that share no page with it. With none, the whole file goes."""
    if not document.split_from_id:
        return []
    file = sent_file(document)
    touched = {document, *parts_of([document]), *wholes_of(document)}
    if all(each in touched or each.erased_at for each in present_documents(file)):
        return []
    others = (each for each in parts_of([file]) if each not in touched)
    return [each for each in others if not each.erased_at and each.state != State.JOINED]


def _cut_out_spared(document: Document, files: Reservation) -> Pieces:
    """Slow, so it comes before the transaction."""
    shared, pieces = {whole.file for whole in wholes_of(document)} - {""}, {}
    for part in _spared_by(document):
        if part.file in shared:
            try:
                content, media_type = own_file(part)
            except (UnreadableFile, FileNotFoundError) as error:
                raise Conflict(
                    f"The pages of {part.name} could not be cut out of the file. "
                    "Try again, or delete the whole file."
                ) from error
            pieces[part.pk] = {
                "file": files.save(content),
                "media_type": media_type,
                "size": len(content),
                "stored_from_page": part.first_page,
            }
    return pieces


def _hand_out(pieces: Pieces, spared: Sequence[Document], wholes: Sequence[Document]) -> None:
    shared = {whole.file for whole in wholes} - {""}
    for part in spared:
        if part.file in shared:
            if part.pk not in pieces:
                raise Conflict("This file has just been split again. Try again.", cause="stale")
            Document.objects.filter(pk=part.pk).update(**pieces[part.pk])
        # A cover note speaks of every part.
        _delete_enclosures(part)


def _erase_all(
    doomed: Sequence[Document], *, emptied: Sequence[Document] = (), by_retention: bool = False
) -> None:
    """`emptied` are the wholes of a part. They lose their pages, and stay to name the others."""
    for document in doomed:
        if document.state not in FINISHED:
            advance(document, State.REJECTED)
        rescore(document)
    for document in (*doomed, *emptied):
        _empty(document, by_retention=by_retention)
    for whole in emptied:
        mark_changed(whole)
    gone = Document.objects.filter(pk__in=[each.pk for each in doomed])
    gone.update(erased_at=timezone.now(), **dict.fromkeys(TEXT_COLUMNS, ""))


def _empty(document: Document, *, by_retention: bool) -> None:
    document.jobs.exclude(step="delete_files").delete()
    forget(document)
    follow_values(document)
    erase_review_data(document, by_retention=by_retention)
    erase_answers(document)
    ConfirmedCuts.objects.filter(file=document).delete()
    SearchEntry.objects.filter(document=document).delete()
    _delete_enclosures(document)
    document.stored_pages.all().delete()
    document.value_sets.all().delete()
    schedule("delete_files", document=document, subject=document.file)
    Document.objects.filter(pk=document.pk).update(file="", layout="")


def _delete_enclosures(document: Document) -> None:
    for file in document.enclosures.values_list("file", flat=True):
        schedule("delete_files", document=document, subject=file)
    document.enclosures.all().delete()
