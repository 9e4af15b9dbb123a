"""Sorts the files in an email or a PDF into documents and what only comes with them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import PurePosixPath

from reading.containers import enclosures
from reading.containers.mail import EMAIL, open_email
from reading.containers.parts import Attachment, Parcel
from reading.containers.signed import is_signed, signed_content
from reading.einvoices.files import is_einvoice, number_and_total, shows_number, shows_total
from reading.limits import Limits
from reading.media import HEAD_BYTES, HTML, PDF, TEXT, format_of, identify
from reading.pages import UnreadableFile
from reading.pdf.attachments import open_pdf_attachments, skim_pdf

# Every PDF is compared with every e-invoice, so past this many pairs only namesakes are.
MOST_PAIRS = 400
# A shorter invoice number is in any PDF by chance.
SHORTEST_NUMBER = 4

_Pairs = dict[Attachment, Attachment]


class _Standing(Enum):
    DOCUMENT = auto()
    UNREADABLE = auto()
    SUPPORTING = auto()
    """Terms or a letter, which is a document only where it comes with no other."""
    INCIDENTAL = auto()


@dataclass
class SortedAttachments:
    container_is_document: bool
    opened: list[Attachment] = field(default_factory=list)
    """Documents, other containers, and files that will give their cause for being neither."""
    enclosed: list[Attachment] = field(default_factory=list)
    orphaned: list[Attachment] = field(default_factory=list)
    """Terms and letters that came with nothing that can be read."""
    twins: _Pairs = field(default_factory=dict)
    """For an invoice that was sent both as XML and as a PDF, the form that is not opened."""
    rivals: _Pairs = field(default_factory=dict)
    """For an e-invoice, a PDF with its name or number that is a document of its own as well."""


def sort_attachments(
    parcel: Parcel, media_type: str, limits: Limits, depth: int
) -> SortedAttachments:
    if media_type == PDF and _is_hybrid(parcel):
        return SortedAttachments(True, enclosed=parcel.attachments)
    parts: dict[_Standing, list[Attachment]] = {standing: [] for standing in _Standing}
    for each in parcel.attachments:
        parts[_standing(each, limits, depth)].append(each)
    documents, unreadable, supporting, incidental = parts.values()
    if not unreadable and _is_one_forwarded_text(documents + supporting, limits, depth):
        return SortedAttachments(True, enclosed=incidental)
    if parcel.note is None or not (documents or unreadable or supporting):
        is_document = True
    elif media_type == PDF:
        is_document = enclosures.has_amounts(parcel.note)
    elif not (documents or unreadable) and enclosures.has_amounts(parcel.note):
        is_document = True
    else:
        is_document = not (documents or enclosures.is_cover_note(parcel.note))
    if is_document or documents:
        twins, rivals = _pair_off(documents, limits)
        opened = [each for each in documents if each not in twins.values()] + unreadable
        return SortedAttachments(is_document, opened, supporting + incidental, [], twins, rivals)
    if unreadable:
        return SortedAttachments(False, unreadable, orphaned=supporting)
    return SortedAttachments(False, supporting, incidental)


def _standing(attachment: Attachment, limits: Limits, depth: int) -> _Standing:
    try:
        media_type = identify(attachment.content, attachment.name)
    except UnreadableFile:
        is_ornament = attachment.embedded and attachment.declared_type.startswith("image/")
        is_incidental = is_ornament or enclosures.is_routine(attachment)
        return _Standing.INCIDENTAL if is_incidental else _Standing.UNREADABLE
    if media_type.startswith("image/"):
        return _Standing.INCIDENTAL if enclosures.is_decoration(attachment) else _Standing.DOCUMENT
    if enclosures.is_routine(attachment) and media_type != PDF:
        return _Standing.INCIDENTAL
    # Where this fails, opening or reading the file gives the cause.
    with suppress(UnreadableFile):
        if _is_supporting(attachment, media_type, limits, depth):
            return _Standing.SUPPORTING
    return _Standing.DOCUMENT


def _is_supporting(attachment: Attachment, media_type: str, limits: Limits, depth: int) -> bool:
    kind = format_of(media_type)
    if kind.skim is None or depth >= limits.nesting:
        return False
    if kind.open and (parcel := kind.open(attachment.content, limits)):
        is_note = parcel.note is not None and not enclosures.has_amounts(parcel.note)
        return is_note and _is_text_alone(parcel, limits, depth)
    pages = kind.skim(attachment.content, limits)
    if media_type in (TEXT, HTML) and not enclosures.has_amounts(pages[0]):
        return True
    return enclosures.is_cover_letter(pages) or enclosures.is_terms(attachment.name, pages)


def _is_one_forwarded_text(files: list[Attachment], limits: Limits, depth: int) -> bool:
    """Whether they are one message, all of which is shown as part of the one that forwards it."""
    if [each.declared_type for each in files] != [EMAIL] or depth >= limits.nesting:
        return False
    with suppress(UnreadableFile):
        return _is_text_alone(open_email(files[0].content, limits), limits, depth)
    return False


def _is_text_alone(parcel: Parcel, limits: Limits, depth: int) -> bool:
    inside = (_standing(each, limits, depth + 1) for each in parcel.attachments)
    return all(standing is _Standing.INCIDENTAL for standing in inside)


def _is_hybrid(parcel: Parcel | None) -> bool:
    """Whether a PDF is the print of an e-invoice inside it, and no mere portfolio."""
    return bool(parcel and parcel.note is None and any(_einvoices(parcel.attachments)))


def _einvoices(files: Iterable[Attachment]) -> dict[Attachment, bytes]:
    found = {}
    for each in files:
        with suppress(UnreadableFile):
            xml = signed_content(each.content) if is_signed(each.content) else each.content
            if is_einvoice(xml[:HEAD_BYTES]):
                found[each] = xml
    return found


def _pair_off(documents: list[Attachment], limits: Limits) -> tuple[_Pairs, _Pairs]:
    """The twins and the rivals. Of twins the XML is kept, unless the PDF holds its values too."""
    einvoices = {file: number_and_total(xml) for file, xml in _einvoices(documents).items()}
    compares_all = len(einvoices) * len(documents) <= MOST_PAIRS
    twins: _Pairs = {}
    near: list[tuple[Attachment, Attachment]] = []
    for pdf in documents if einvoices else ():
        with suppress(UnreadableFile):
            pages = skim_pdf(pdf.content, limits)
            text = _ends(pages)
            for file, (number, total) in einvoices.items():
                is_namesake = are_namesakes(file.name, pdf.name)
                if not (is_namesake or compares_all):
                    continue
                has_number = shows_number(number, text)
                if (has_number and shows_total(total, text)) if text else is_namesake:
                    is_hybrid = _is_hybrid(open_pdf_attachments(pdf.content, limits))
                    twins.update({pdf: file} if is_hybrid else {file: pdf})
                    del einvoices[file]
                    break
                is_alike = is_namesake or (has_number and len(number) >= SHORTEST_NUMBER)
                if is_alike and not (has_number and shows_total(total, " ".join(pages))):
                    near.append((file, pdf))
    paired = {*twins, *twins.values()}
    return twins, {file: pdf for file, pdf in near if paired.isdisjoint((file, pdf))}


def _ends(pages: list[str]) -> str:
    """Text in which a total counts only on the last page of amounts, lest more invoices follow."""
    last = next((page for page in reversed(pages) if len(enclosures.AMOUNT.findall(page)) > 1), "")
    return f"{enclosures.AMOUNT.sub(' ', pages[0])} {last}" if last else " ".join(pages).strip()


def are_namesakes(*names: str) -> bool:
    return len({PurePosixPath(name.lower().removesuffix(".p7m")).stem for name in names}) == 1
