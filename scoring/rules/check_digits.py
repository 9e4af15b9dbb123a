"""Check digits of bank accounts and tax numbers."""

import re

from stdnum import iban, vatin
from stdnum.util import get_cc_module

_PREFIXED = re.compile(r"[A-Z]{2,4}[0-9]")
# Greece and Northern Ireland put other letters than their ISO code before a VAT number.
_COUNTRY_OF_PREFIX = {"EL": "GR", "XI": "GB"}
_LONGEST = 64


def valid_iban(text: str) -> bool:
    return len(text) <= _LONGEST and iban.is_valid("".join(text.split()))


def knows_vat_of(country: str) -> bool:
    code = _COUNTRY_OF_PREFIX.get(country.upper(), country.upper())
    return bool(re.fullmatch("[A-Z]{2}", code) and get_cc_module(code, "vat"))


def valid_vat(text: str, country: str | None) -> bool | None:
    """None where neither the number nor the rule names a country whose check is known."""
    number = re.sub(r"[\W_]", "", text).upper()
    if not (_PREFIXED.match(number) and knows_vat_of(number[:2])):
        if country is None:
            return None
        number = country + number
    return len(number) <= _LONGEST and vatin.is_valid(number)
