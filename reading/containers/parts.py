"""What a file that holds other files gives when it is opened."""

from typing import NamedTuple


class Attachment(NamedTuple):
    """`embedded` is true of a picture that is shown inside a message's text."""

    name: str
    content: bytes
    declared_type: str = ""
    embedded: bool = False


class Parcel(NamedTuple):
    """`note` is the text of the container itself, or None where it is a document regardless."""

    attachments: list[Attachment]
    note: str | None = None
    sender: str = ""
    subject: str = ""
