"""Which of the machine's steps a document needs next."""

from documents.models import Document, Mode, State
from reading.media import format_of


def state_after_reading(document: Document) -> State:
    if document.batch.mode == Mode.TEACH:
        return State.TEACHING
    is_settled = document.split_from_id or document.machine_cuts or document.machine_id
    may_be_several = document.page_count > 1 and format_of(document.media_type).cut
    # Gold speaks for a whole file.
    if document.batch.split and may_be_several and not (is_settled or document.truth_id):
        return State.SPLITTING
    return state_after_splitting(document)


def state_after_splitting(document: Document) -> State:
    if document.machine_id:
        return State.ROUTING
    return State.EXTRACTING if document.document_type_id else State.CLASSIFYING
