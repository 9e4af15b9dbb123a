"""Each process's own copy of the confirmed documents, kept in step with their log."""

from dataclasses import dataclass, field
from threading import Lock

from extraction.confirmed import summaries_of
from extraction.engine.memory import Memory
from extraction.models import ConfirmedDocument


def empty_memory() -> Memory:
    return Memory(summaries_of)


@dataclass
class _Copy:
    memory: Memory = field(default_factory=empty_memory)
    # The id and token of the last entry that it has read.
    last: tuple[int, int] | None = None


_copies: dict[int, _Copy] = {}
_lock = Lock()


def memory_of(document_type_id: int) -> Memory:
    """A type's memory, with every confirmation that has been committed."""
    with _lock:
        copy = _copies.get(document_type_id)
        if copy is None or not _catch_up(copy, document_type_id):
            copy = _copies[document_type_id] = _Copy()
            _catch_up(copy, document_type_id)
        return copy.memory


def _catch_up(copy: _Copy, document_type_id: int) -> bool:
    """False if the log is no longer the one that was read, as after a rollback or a restore."""
    log = ConfirmedDocument.objects.filter(document_type=document_type_id).order_by("pk")
    unread = log.filter(pk__gte=copy.last[0]) if copy.last else log
    entries = iter(unread.values_list("pk", "token", "fingerprint", "withdraws"))
    if copy.last and next(entries, ())[:2] != copy.last:
        return False
    for key, token, fingerprint, withdraws in entries:
        if withdraws:
            copy.memory.remove(withdraws)
        elif fingerprint:
            copy.memory.add(key, bytes(fingerprint))
        copy.last = key, token
    return True
