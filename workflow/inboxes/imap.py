"""One connection to a mailbox's folder. Nothing here deletes or expunges a message."""

import imaplib
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any

from imap_tools import AND, BaseMailBox, MailBox, MailBoxStartTls, MailBoxUnencrypted
from imap_tools.errors import MailboxFolderSelectError, MailboxLoginError
from imap_tools.errors import UnexpectedCommandStatusError as CommandRefused
from imap_tools.utils import encode_folder

from documents.errors import is_outage
from workflow.inboxes.arrivals import InboxFailed
from workflow.inboxes.oauth import PROVIDERS, access_token
from workflow.models import Mailbox

TIMEOUT_SECONDS = 15


class MailFolder:
    """The library's own `flag` and `move` expunge, which would purge what others marked deleted."""

    def __init__(self, box: BaseMailBox, mailbox: Mailbox) -> None:
        folder, move_to = (_on_server(box, each) for each in (mailbox.folder, mailbox.move_to))
        self._box, self._move_to = box, move_to if move_to != folder else ""
        try:
            box.folder.set(folder)
        except MailboxFolderSelectError as error:
            raise InboxFailed(f"The mailbox has no folder named “{mailbox.folder}”.") from error
        self.uid_validity = int(box.client.response("UIDVALIDITY")[1][-1])
        if self._move_to:
            # Servers list more capabilities once someone has signed in.
            if b"MOVE" not in box.client.capability()[1][-1].upper().split():
                raise InboxFailed("This server cannot move messages. Have them marked instead.")
            if not box.folder.exists(self._move_to):
                box.folder.create(self._move_to)

    def uids_after(self, last: int, since: date | None = None) -> list[int]:
        criteria = f"UID {last + 1}:* UNDELETED {AND(date_gte=since) if since else ''}"
        # "N:*" includes the newest message even where its number is below N.
        return sorted(uid for uid in map(int, self._box.uids(criteria.strip(), None)) if uid > last)

    def size_of(self, uid: int) -> int:
        answer = b" ".join(filter(None, self._command("FETCH", uid, "(RFC822.SIZE)")))
        found = re.search(rb"RFC822.SIZE (\d+)", answer)
        return int(found[1]) if found else 0

    def fetch(self, uid: int, section: str = "") -> bytes | None:
        """None if someone has moved the message meanwhile. It stays unread."""
        answer = self._command("FETCH", uid, f"(BODY.PEEK[{section}])")
        return next((part[1] for part in answer if isinstance(part, tuple)), None)

    def put_away(self, uid: int) -> None:
        if self._move_to:
            self._command("MOVE", uid, encode_folder(self._move_to))
        else:
            self._command("STORE", uid, "+FLAGS", r"(\Seen)")

    def _command(self, name: str, uid: int, *arguments: Any) -> list[Any]:
        status, answer = self._box.client.uid(name, str(uid), *arguments)
        if status == "OK":
            return answer
        self._box.client.noop()
        if self._box.uids(f"UID {uid}", None):
            raise InboxFailed(f"The server refused to {name.lower()} a message: {_said(answer)}")
        # A person or another worker has moved it.
        return []


@contextmanager
def open_folder(mailbox: Mailbox) -> Iterator[MailFolder]:
    """Raises InboxFailed for all that goes wrong with the server."""
    provider = PROVIDERS.get(mailbox.sign_in)
    host = provider.host if provider else mailbox.host
    box = None
    try:
        box = _connect(host, provider.port if provider else mailbox.port, mailbox.security)
        _sign_in(box, mailbox)
        yield MailFolder(box, mailbox)
    except ssl.SSLCertVerificationError as error:
        cause = f"The certificate of {host} is not trusted: {error.verify_message}."
        raise InboxFailed(cause) from error
    except ssl.SSLError as error:
        cause = f"{host} does not answer with TLS there ({error.reason}). Check Security and Port."
        raise InboxFailed(cause) from error
    except CommandRefused as error:
        raise InboxFailed(f"The server refused: {_said(error.command_result[1])}") from error
    except (OSError, UnicodeError, imaplib.IMAP4.error) as error:
        if is_outage(error):
            raise
        cause = getattr(error, "strerror", None) or str(error)[:200]
        raise InboxFailed(f"The connection to {host} failed: {cause}.") from error
    finally:
        if box:
            with suppress(OSError, imaplib.IMAP4.error):
                box.client.logout()


def _on_server(box: BaseMailBox, folder: str) -> str:
    """People put a slash before a subfolder, where many servers want a full stop."""
    if "/" not in folder:
        return folder
    marks = (each.delim for each in box.folder.list(search_args="INBOX") if len(each.delim) == 1)
    return folder.replace("/", next(marks, "/"))


def _connect(host: str, port: int | None, security: str) -> BaseMailBox:
    if security == Mailbox.Security.NONE:
        return MailBoxUnencrypted(host, port or 143, TIMEOUT_SECONDS)
    # With no context of ours, imaplib would check no certificate.
    context = ssl.create_default_context()
    if security == Mailbox.Security.STARTTLS:
        return MailBoxStartTls(host, port or 143, TIMEOUT_SECONDS, ssl_context=context)
    return MailBox(host, port or 993, TIMEOUT_SECONDS, ssl_context=context)


def _sign_in(box: BaseMailBox, mailbox: Mailbox) -> None:
    try:
        if mailbox.sign_in in PROVIDERS:
            box.xoauth2(mailbox.username, access_token(mailbox), None)
        elif not mailbox.password:
            raise InboxFailed("The password is not stored, or not under this secret key. Enter it.")
        elif (mailbox.username + mailbox.password).isascii():
            box.login(mailbox.username, mailbox.password, None)
        else:
            box.login_utf8(mailbox.username, mailbox.password, None)
    except imaplib.IMAP4.abort:
        raise
    except (MailboxLoginError, imaplib.IMAP4.error):
        Mailbox.objects.filter(pk=mailbox.pk).update(token_expires_at=None)
        # The server's words are left out, since some repeat what they were sent.
        raise InboxFailed(f"The server refused the sign-in as {mailbox.username}.") from None


def _said(answer: list[Any]) -> str:
    return repr(answer[-1])[2:-1][:200] if answer else ""
