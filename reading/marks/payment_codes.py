"""Swiss QR-bills and EPC payment codes: what they ask to be paid, checked against the print.

The lines of each are as in SIX's Swiss Implementation Guidelines and in EPC069-12.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace
from stdnum import iban, iso11649
from stdnum.ch import esr

from reading.pages import Fact, Page, Word
from scoring.records import Box, Notice
from scoring.schema import FieldRole

NAMES = {
    FieldRole.BANK_ACCOUNT: "account",
    FieldRole.AMOUNT_DUE: "amount",
    FieldRole.CURRENCY: "currency",
    FieldRole.PAYMENT_REFERENCE: "reference",
}
CURRENCIES = {"CHF": "CHF", "EUR": "EUR", "€": "EUR", "USD": "USD", "GBP": "GBP", "£": "GBP"}
# An account is printed in groups of four, and its label may be joined to the first.
MOST_WORDS = 9
# A code is compared with the first page and those around it, since a file may hold many bills.
NEAR_PAGES = 3
_AMOUNT = re.compile(r"(?<![\d.,'’])(\d{1,3}(?:[ .,'’]\d{3})+|\d+)(?:[.,](\d\d|[-–]))?(?![.,]?\d)")


class _Printed(NamedTuple):
    value: str
    box: Box


def with_payment_codes(pages: list[Page]) -> list[Page]:
    """The pages, with what their payment codes say, and a notice wherever the print differs."""
    return [
        _checked(page, [pages[0], *pages[max(0, n - NEAR_PAGES) : n + NEAR_PAGES + 1]])
        for n, page in enumerate(pages)
    ]


def payment_in(text: str) -> dict[FieldRole, str]:
    """Empty for any other text, and for a code whose account fails its check digits."""
    lines = [line.strip() for line in text.splitlines()] + [""] * 30
    if lines[0] == "SPC":
        account, amount, currency, reference = lines[3], lines[18], lines[19], lines[28]
    elif lines[0] == "BCD" and lines[3] in ("SCT", "INST"):
        account, amount, currency = lines[6], lines[7][3:], lines[7][:3]
        reference = lines[9] or lines[10]
    else:
        return {}
    if not iban.is_valid(account, check_country=False):
        return {}
    is_amount = re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,2})?", amount) and Decimal(amount)
    values = {
        FieldRole.BANK_ACCOUNT: iban.compact(account),
        FieldRole.AMOUNT_DUE: f"{Decimal(amount):.2f}" if is_amount else "",
        FieldRole.CURRENCY: currency if re.fullmatch("[A-Z]{3}", currency) else "",
        FieldRole.PAYMENT_REFERENCE: _reference(reference) or reference,
    }
    return {role: value for role, value in values.items() if value}


def _checked(page: Page, pages: Sequence[Page]) -> Page:
    facts, notices = list(page.facts), list(page.notices)
    for code in (fact for fact in page.facts if fact.source == "barcode"):
        for role, value in payment_in(code.value).items():
            here = list(_printed(role, page))
            box = next((each.box for each in here if each.value == value), code.box)
            facts.append(Fact("payment-code", value, role, box=box))
            # A payment slip is often a page of its own.
            printed = [e.value for e in here or (e for p in pages for e in _printed(role, p))]
            if role is FieldRole.AMOUNT_DUE:
                printed = [each.value for other in pages for each in _printed(role, other)]
            is_comparable = role is not FieldRole.PAYMENT_REFERENCE or _reference(value)
            if printed and is_comparable and value not in printed:
                notices.append(_difference(role, value, printed, pages))
    return replace(page, facts=tuple(facts), notices=tuple(dict.fromkeys(notices)))


def _difference(role: FieldRole, value: str, printed: list[str], pages: Sequence[Page]) -> Notice:
    shown = f"the page shows {' and '.join(list(dict.fromkeys(printed))[:3])}"
    if role is FieldRole.AMOUNT_DUE:
        with_cents = [each.value for page in pages for each in _amounts(page, whole=False)]
        shown = f"the largest amount printed is {max(with_cents or printed, key=Decimal)}"
    return Notice("payment_code", f"The payment code gives the {NAMES[role]} {value}, but {shown}.")


def _printed(role: FieldRole, page: Page) -> Iterator[_Printed]:
    if role is FieldRole.AMOUNT_DUE:
        return _amounts(page, whole=True)
    if role is FieldRole.CURRENCY:
        signs = ((s, w) for w in page.words for s in re.findall("[A-Z]+|[€£]", w.text))
        return (_Printed(CURRENCIES[sign], word.box) for sign, word in signs if sign in CURRENCIES)
    return _runs(page, _account if role is FieldRole.BANK_ACCOUNT else _reference)


def _amounts(page: Page, *, whole: bool) -> Iterator[_Printed]:
    """With `whole`, also numbers that have no decimals."""

    def amount(text: str) -> str:
        match = _AMOUNT.fullmatch(re.sub(r"^[^\d]+|[^\d–-]+$", "", text))
        if not match or not (whole or match[2]):
            return ""
        cents = match[2] if (match[2] or "").isdigit() else "00"
        return f"{int(re.sub(r'[^0-9]', '', match[1]) or 0)}.{cents}"

    return _runs(page, amount)


def _account(text: str) -> str:
    compact = text.rpartition(":")[2].replace(" ", "").upper().strip(".,;()")
    is_shaped = re.fullmatch(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}", compact)
    return compact if is_shaped and iban.is_valid(compact, check_country=False) else ""


def _reference(text: str) -> str:
    """A reference with check digits: Swiss, or ISO 11649."""
    compact = text.rpartition(":")[2].replace(" ", "").upper()
    is_swiss = len(compact) == 27 and compact.isdecimal() and esr.is_valid(compact)
    is_iso = re.fullmatch(r"RF[0-9]{2}[A-Z0-9]+", compact) and iso11649.is_valid(compact)
    return compact if is_swiss or is_iso else ""


def _runs(page: Page, parse: Callable[[str], str]) -> Iterator[_Printed]:
    """What `parse` makes of each run of a line's words that it accepts."""
    for _, group in groupby(page.words, lambda word: word.line):
        words: list[Word] = list(group)
        for first in range(len(words)):
            for stop in range(first + 1, min(first + MOST_WORDS, len(words)) + 1):
                run = words[first:stop]
                has_figures = any(map(str.isdigit, run[0].text)) and any(
                    map(str.isalnum, run[-1].text)
                )
                if has_figures and (value := parse(" ".join(word.text for word in run))):
                    left, top, right, bottom = zip(*(word.box for word in run), strict=True)
                    yield _Printed(value, (min(left), min(top), max(right), max(bottom)))
