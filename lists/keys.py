"""The forms in which a list's cells and a document's values are compared."""

import re

from lists.models import ReferenceList
from scoring.parsing.characters import letters_and_digits
from scoring.parties import account_key, begins_legal_form, company_key, name_words, tax_id_key
from scoring.schema import FieldRole

ACCOUNT_SEPARATOR = "; "
# The widths of ERPs' name columns. A name may end a character short, where it was cut at a space.
_CUT_LENGTHS = {width - short for width in (30, 35, 40, 50) for short in (0, 1)}
SHORTEST_CUT_KEY = 18
SHORTEST_ACCOUNT = 6
_LONGEST = 200
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})


def index_keys(target: ReferenceList, cells: dict[str, str]) -> dict[str, str]:
    roles = (FieldRole.SUPPLIER, FieldRole.SUPPLIER_TAX_ID, FieldRole.BANK_ACCOUNT)
    name, tax_id, accounts = (cells.get(target.party_columns.get(role), "") for role in roles)
    keys = {
        "lead_key": letters_and_digits(cells[target.key_columns[0]]),
        "name_key": company_key(name),
        "cut_name_key": "".join(name_words(name)) if len(name) in _CUT_LENGTHS else "",
        "tax_key": tax_id_key(tax_id),
        "account_key": next(iter(accounts_of(accounts)), ""),
    }
    shortened = {column: key[:_LONGEST] for column, key in keys.items()}
    return shortened | {"search_text": " ".join(map(letters_and_digits, cells.values()))}


def accounts_of(cell: str) -> list[str]:
    return list(filter(None, map(account_key, re.split("[;,\n]", cell))))


def has_account(cell: str, account: str) -> bool:
    """Either side may have the domestic number with which the other's IBAN ends."""
    pairs = (sorted((each, account_key(account)), key=len) for each in accounts_of(cell))
    return any(
        short == long
        or (len(short) >= SHORTEST_ACCOUNT and long[:2].isalpha() and long.endswith(short))
        for short, long in pairs
    )


def spellings(name: str) -> set[str]:
    """An ERP that has no umlauts writes them out."""
    return {name, name.lower().translate(_UMLAUTS)}


def has_legal_form(name: str) -> bool:
    return company_key(name) != "".join(name_words(name))


def name_keys(name: str) -> set[str]:
    """What a list may hold this name under: whole, or cut short."""
    whole = {company_key(each) for each in spellings(name)} - {""}
    return whole | cut_keys(name)


def cut_keys(name: str) -> set[str]:
    letters = ["".join(name_words(each))[: max(_CUT_LENGTHS)] for each in spellings(name)]
    return {each[:end] for each in letters for end in range(SHORTEST_CUT_KEY, len(each) + 1)}


def is_cut_from(cut_key: str, name: str) -> bool:
    """Whether a listed name that fills its column is this one, cut short in any legal form."""
    key = company_key(name)
    if len(cut_key) < SHORTEST_CUT_KEY:
        return False
    in_its_form = cut_key.startswith(key) and begins_legal_form(cut_key[len(key) :])
    return in_its_form or "".join(name_words(name)).startswith(cut_key)
