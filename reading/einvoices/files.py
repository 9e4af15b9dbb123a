"""An e-invoice as a file of its own, or inside the PDF that prints it."""

import io
import re
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Generator, Iterator, Sequence
from copy import deepcopy
from decimal import Decimal
from itertools import product
from typing import TYPE_CHECKING

from lxml import etree
from msgspec.structs import replace
from PIL.Image import Image

from reading.containers import archives
from reading.einvoices import cii, fatturapa, ubl
from reading.einvoices.elements import Element, local_name, parse_xml, total_of
from reading.einvoices.invoice import (
    PRO_FORMA_CODE,
    EInvoice,
    EmbeddedFile,
    canonical,
    column_total,
)
from reading.einvoices.printout import facts_of, printed_pages
from reading.limits import Limits
from reading.pages import Page, UnreadableFile
from reading.typesetting import draw_page, typeset
from scoring.parsing.characters import fold_accents, letters_and_digits
from scoring.records import E_INVOICE, Notice
from scoring.schema import FieldRole

if TYPE_CHECKING:
    from reading.media import FileFormat

MAX_ATTACHMENTS = 50
_CENT = Decimal("0.01")
_ZERO = Decimal(0)

_READERS: dict[str, Callable[[Element], EInvoice]] = {
    **dict.fromkeys(ubl.ROOTS, ubl.read_ubl),
    **dict.fromkeys(cii.ROOTS, cii.read_cii),
    **dict.fromkeys(fatturapa.ROOTS, fatturapa.read_fatturapa),
}
_ROOT = re.compile(rf"<(?:[\w.-]+:)?({'|'.join(_READERS)})[\s>]")
_UBL = "urn:oasis:names:specification:ubl"
# What the standards for hybrid PDFs call the embedded file.
_STANDARD_NAMES = ("factur-x.xml", "zugferd-invoice.xml", "xrechnung.xml")


def is_einvoice(head: bytes) -> bool:
    """Whether a file starts like one, alone or in an envelope such as Peppol's."""
    is_wide = head.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    text = head.decode("utf-16" if is_wide else "utf-8-sig", "replace").lstrip()
    roots = _ROOT.findall(text) if text.startswith("<") else []
    return any(root not in ubl.ROOTS or _UBL in text for root in roots)


def split_invoices(content: bytes, limits: Limits) -> list[bytes]:
    """A file for each invoice in it. A file of one invoice stays as it is, signature and all."""
    roots = _roots(content, limits)
    counts = [max(len(root.findall(f"{{*}}{fatturapa.BODY}")), 1) for root in roots]
    if sum(counts) == 1:
        return [content]
    limits.check_files(sum(counts))
    files, size = [], 0
    for alone in (each for root in roots for each in _one_by_one(root)):
        files.append(etree.tostring(alone, encoding="UTF-8", xml_declaration=True, with_tail=False))
        size += len(files[-1])
        limits.check_size(size)
    return files


def read_einvoice(
    content: bytes, limits: Limits
) -> Generator[tuple[Page, Image | None], None, None]:
    """The invoice set out on pages, and then the pages of the files that it embeds."""
    invoice, notices = _read(content, limits)
    first, *others = printed_pages(invoice, limits)
    yield replace(first, notices=notices), None
    yield from ((page, None) for page in others)
    number = 1 + len(others)
    for index, attachment in enumerate(invoice.attachments[:MAX_ATTACHMENTS]):
        for page, picture in _attached_pages(attachment, limits):
            number += 1
            limits.check_pages(number)
            facts = tuple(fact for fact in page.facts if fact.source != E_INVOICE)
            yield (
                replace(page, number=number, attachment=(index, page.number), facts=facts),
                picture,
            )


def draw_einvoice_page(content: bytes, page: Page, longest_side: int) -> Image:
    if page.attachment is None or page.source == "typeset":
        return draw_page(content, page, longest_side)
    index, number = page.attachment
    # It was within the limits when it was read, whatever they are now.
    limits = Limits(file_bytes=sys.maxsize)
    attachment = _unzipped(_read(content, limits)[0].attachments[index], limits)
    inside = replace(page, number=number, attachment=None)
    return _format_of(attachment).draw(attachment.content, inside, longest_side)


def with_einvoice(
    pages: list[Page], attached: Sequence[tuple[str, bytes]], limits: Limits
) -> list[Page]:
    """A PDF's pages, the first with the facts of the e-invoice among its embedded files."""
    named = [content for name, content in attached if name.lower() in _STANDARD_NAMES]
    found = named or [content for _, content in attached if is_einvoice(content[:65_536])]
    if not found or not pages:
        return pages
    first = pages[0]
    try:
        invoice, notices = _read(found[0], limits)
        first = replace(first, facts=(*first.facts, *facts_of(invoice)))
    except UnreadableFile as error:
        notices = (_notice(f"The PDF's e-invoice cannot be used, so its print was read. {error}"),)
    return [replace(first, notices=first.notices + notices), *pages[1:]]


def number_and_total(xml: bytes) -> tuple[str, Decimal | None]:
    try:
        values = _read(xml, Limits())[0].values
    except UnreadableFile:
        return "", None
    number, total = values[FieldRole.DOCUMENT_NUMBER], values[FieldRole.TOTAL]
    return canonical(number), total if isinstance(total, Decimal) else None


def shows_number(number: str, text: str) -> bool:
    key = letters_and_digits(number)
    return bool(key and re.search(r"(?<!\d)" + r"[\W_]*".join(key) + r"(?!\d)", fold_accents(text)))


def shows_total(total: Decimal | None, text: str) -> bool:
    if total is None:
        return False
    whole, _, cents = f"{abs(total):,.2f}".partition(".")
    ending = r"(?:[.,]00)?" if cents == "00" else f"[.,]{cents}"
    amount = r"(?<![\d.,])" + whole.replace(",", r"[\s.,'’]?") + ending + r"(?![.,]?\d)"
    return bool(re.search(amount, text))


def _roots(content: bytes, limits: Limits) -> list[etree._Element]:
    tree = parse_xml(content, limits)
    candidates = (
        [tree]
        if local_name(tree) in _READERS
        else tree.iter(*(f"{{*}}{name}" for name in _READERS))
    )
    roots = [each for each in candidates if local_name(each) not in ubl.ROOTS or _UBL in each.tag]
    if not roots:
        raise UnreadableFile("The XML is not an invoice in UBL, CII, ZUGFeRD or FatturaPA.")
    return roots


def _one_by_one(root: etree._Element) -> Iterator[etree._Element]:
    bodies = root.findall(f"{{*}}{fatturapa.BODY}")
    if len(bodies) < 2:
        yield root
        return
    # The signature is of the whole file, and would be false for a part.
    for each in (*bodies, *root.findall("{*}Signature")):
        root.remove(each)
    for body in bodies:
        alone = deepcopy(root)
        alone.append(body)
        yield alone


def _read(content: bytes, limits: Limits) -> tuple[EInvoice, tuple[Notice, ...]]:
    first, *others = _roots(content, limits)
    root = Element(first, [])
    try:
        invoice = _READERS[root.name](root)
    except ArithmeticError as error:
        raise UnreadableFile("The e-invoice has a number that is too large to be one.") from error
    number, total = (invoice.values[role] for role in (FieldRole.DOCUMENT_NUMBER, FieldRole.TOTAL))
    if not number and total is None:
        raise UnreadableFile(f"The {invoice.syntax} e-invoice has neither a number nor a total.")
    remarks = [f"The e-invoice is faulty. {fault}" for fault in dict.fromkeys(root.faults)][:5]
    is_negative = isinstance(total, Decimal) and total < 0
    if is_negative and invoice.is_credit_note and invoice.type_code:
        remarks.append(
            "The e-invoice is a credit note with a negative total, which by its standard is a "
            "charge. Some senders mean a credit, and it is exported as one unless you change it."
        )
    invoice.is_credit_note |= is_negative
    if invoice.type_code == PRO_FORMA_CODE:
        remarks.append("The e-invoice says that it is a pro forma invoice, which is not booked.")
    if others or len(root.all(fatturapa.BODY)) > 1:
        remarks.append("The XML holds several invoices, and only the first was read.")
    remarks += [*_failed_lines(invoice), *_failed_totals(invoice)]
    if len(invoice.lines) > limits.table_rows:
        remarks.append(
            f"Only the first {limits.table_rows:,} of the e-invoice's {len(invoice.lines):,} lines "
            "were read, which is the limit."
        )
        del invoice.lines[limits.table_rows :]
    if len(invoice.attachments) > MAX_ATTACHMENTS:
        remarks.append(f"Attachments past the limit of {MAX_ATTACHMENTS} were not read.")
    return invoice, tuple(map(_notice, remarks))


def _failed_lines(invoice: EInvoice) -> Iterator[str]:
    """Checked here, since a document type has no fields for the charges and discounts."""
    lines, net = (
        column_total(invoice.lines, FieldRole.LINE_AMOUNT),
        invoice.values[FieldRole.SUBTOTAL],
    )
    if lines is not None and isinstance(net, Decimal):
        added = lines + (total_of(amount for _, amount in invoice.adjustments) or 0)
        if abs(added - net) > _CENT * (len(invoice.lines) + 1):
            yield (
                f"The e-invoice's lines, charges and discounts add up to {added:f}, "
                f"but its net amount is {net:f}."
            )


def _failed_totals(invoice: EInvoice) -> Iterator[str]:
    """Data names all its amounts, so no other figure explains a gap, as one in print may."""
    roles = FieldRole.SUBTOTAL, FieldRole.TAX, FieldRole.TOTAL, FieldRole.AMOUNT_DUE
    net, tax, total, due = (column_total([invoice.values], role) for role in roles)
    if total is None:
        return
    gaps = [sum(each, _ZERO) for each in product(*({0, it or 0} for it in invoice.extras))]
    rounding = _CENT * (len(invoice.taxes) + 1)
    added = total if net is None or tax is None else net + tax
    if all(abs(added + gap - total) > rounding for gap in gaps):
        yield f"The e-invoice's net {net:f} and tax {tax:f} are not its total of {total:f}."
    # Less may be due, since not every profile can say what was paid.
    most = max(total + max(gaps) - min(invoice.paid or _ZERO, _ZERO), _ZERO)
    if due is not None and due > most + rounding:
        yield f"The e-invoice asks for {due:f}, which is more than its total of {total:f}."


def _unzipped(attachment: EmbeddedFile, limits: Limits) -> EmbeddedFile:
    """FatturaPA lets each attachment be packed."""
    from reading.media import ZIP, identify  # Its table of formats imports this module.

    if attachment.content.startswith(b"PK") and identify(attachment.content) == ZIP:
        archive = archives.open_archive(io.BytesIO(attachment.content), limits)
        if len(members := archives.members(archive)) == 1:
            name, entry = members[0]
            limits.check_size(entry.file_size)
            return EmbeddedFile(name, archives.read_member(archive, entry))
    return attachment


def _attached_pages(
    attachment: EmbeddedFile, limits: Limits
) -> Iterator[tuple[Page, Image | None]]:
    """A file that cannot be read takes a page that says so. The invoice holds without it."""
    try:
        file = _unzipped(attachment, limits)
        yield from _format_of(file).read(file.content, limits)
    except UnreadableFile as error:
        message = f"The e-invoice's attachment {attachment.name!r} cannot be shown. {error}"
        yield typeset([message, _notice(message)], limits).pages[0], None


def _format_of(attachment: EmbeddedFile) -> "FileFormat":
    from reading.media import format_of, identify  # Its table of formats imports this module.

    # The standards allow CSV, which shows well enough as plain text.
    return format_of(identify(attachment.content, f"{attachment.name}.txt"))


def _notice(message: str) -> Notice:
    return Notice(E_INVOICE, message)
