"""Taking a mailbox's new messages."""

import hashlib
import io
from collections.abc import Generator
from copy import copy

from django.conf import settings
from imap_tools import MailMessage

from documents.originals import Upload
from reading.limits import describe_size
from workflow.inboxes.arrivals import refuse, take
from workflow.inboxes.imap import MailFolder, open_folder
from workflow.models import Mailbox

# A server that is moved adds headers of its own, and leaves these.
_IDENTIFYING_HEADERS = ("message-id", "date", "from", "subject")


def take_mail(mailbox: Mailbox) -> Generator[None, None, None]:
    """Yields after each message, so that the caller may stop."""
    unchanged = Mailbox.objects.filter(pk=mailbox.pk, revision=mailbox.revision, is_active=True)
    with open_folder(mailbox) as folder:
        if folder.uid_validity != mailbox.uid_validity:
            _start_afresh(mailbox, folder)
            unchanged.update(
                uid_validity=folder.uid_validity, last_uid=0, first_new_uid=mailbox.first_new_uid
            )
        for uid in _waiting(mailbox, folder):
            _take_message(mailbox, folder, uid)
            if not unchanged.filter(uid_validity=folder.uid_validity).update(last_uid=uid):
                return
            yield


def count_waiting(mailbox: Mailbox) -> int:
    """Tests the connection, and takes nothing."""
    with open_folder(mailbox) as folder:
        if folder.uid_validity != mailbox.uid_validity:
            _start_afresh(mailbox, folder)
        return len(_waiting(mailbox, folder))


def _start_afresh(mailbox: Mailbox, folder: MailFolder) -> None:
    mailbox.last_uid, mailbox.first_new_uid = 0, max(folder.uids_after(0), default=0) + 1


def _waiting(mailbox: Mailbox, folder: MailFolder) -> list[int]:
    """An old message that someone drags into the folder gets a new number, and so is taken."""
    last_old = max(mailbox.last_uid, mailbox.first_new_uid - 1)
    recent = (
        folder.uids_after(mailbox.last_uid, mailbox.since) if mailbox.last_uid < last_old else []
    )
    return sorted({*recent, *folder.uids_after(last_old)})


def _take_message(mailbox: Mailbox, folder: MailFolder, uid: int) -> None:
    if not (head := folder.fetch(uid, "HEADER")):
        return
    headers = MailMessage.from_bytes(head)
    subject = " ".join(headers.subject.split())
    rule = next(
        (each for each in mailbox.rules.all() if each.matches(headers.from_, subject)), None
    )
    if rule and rule.ignore:
        return
    ruled = copy(mailbox)
    if rule:
        ruled.document_type_id = rule.document_type_id or mailbox.document_type_id
        ruled.priority = mailbox.priority if rule.priority is None else rule.priority
    name = f"Mail: {subject[:100].replace('/', ' ') or 'no subject'}.eml"
    if (size := folder.size_of(uid)) > settings.LIMITS.file_bytes:
        limit = describe_size(settings.LIMITS.file_bytes)
        cause = f"The message is over the size limit of {limit}. It stays in the mailbox."
        refuse(ruled, _key(mailbox, headers, str(size).encode()), name, cause)
    elif content := folder.fetch(uid):
        body = content.replace(b"\r\n", b"\n").partition(b"\n\n")[2].rstrip()
        take(ruled, _key(mailbox, headers, body), Upload(name, io.BytesIO(content)))
        folder.put_away(uid)


def _key(mailbox: Mailbox, headers: MailMessage, body: bytes) -> str:
    """A Message-ID alone will not do: some senders leave it out, and some reuse one."""
    values = ["".join(str(headers.obj.get(name, "")).split()) for name in _IDENTIFYING_HEADERS]
    return hashlib.sha256(ascii([mailbox.username.casefold(), values]).encode() + body).hexdigest()
