"""Telling who sent a document from what a list knows, wherever on the page that is printed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter

from msgspec.structs import replace

from lists.keys import has_legal_form, name_keys, spellings
from lists.matching import NAME, TAX_ID, active, has_name, named_entries
from lists.models import ListEntry, ReferenceList
from reading.pages import Page, Word
from scoring.parties import (
    account_key,
    company_key,
    same_company,
    same_tax_id,
    tax_id_key,
)
from scoring.records import E_INVOICE, Record, Value
from scoring.schema import FieldRole, Schema

LONGEST_TAX_ID, LONGEST_NAME, LONGEST_ACCOUNT = 6, 8, 9
FEWEST_DIGITS = 7
MOST_KEYS, MOST_PHRASES = 5000, 1000
# Two signs from the list agree on it, but nothing on the page has labelled it.
SPOTTED = 0.9
# The list has the name, and that is the only sign.
UNLABELLED = 0.6
# A name with no legal form that is less sure than this may be a heading or a slogan.
DOUBTED = 0.8


def spot_sender(
    target: ReferenceList,
    schema: Schema,
    record: Record,
    pages: Sequence[Page],
    own_tax_ids: Collection[str],
) -> None:
    """Mend the record's supplier and tax ID, in place, where one listed company is in print."""
    fields = {role: schema.field_with(role) for role in (NAME, TAX_ID, FieldRole.BUYER)}
    name, tax_id, buyer = (record.fields.get(it.name) if it else None for it in fields.values())
    if any(value and value.source == E_INVOICE for value in (name, tax_id)):
        return
    if name and buyer and same_company(name.value, buyer.value):
        buyer = None
    ends = [*pages[:1], *pages[1:][-1:]]
    spotted = {
        entry: printed
        for entry, printed in _listed_tax_ids(target, ends)
        if not (buyer and has_name(entry, buyer.value))
        and not any(same_tax_id(own, printed.value) for own in own_tax_ids)
    }
    by_name = named_entries(target, name.value) if name else []
    if by_name:
        # The name is a listed one, so another company's tax ID is a customer's or an agent's.
        spotted = {entry: printed for entry, printed in spotted.items() if entry in by_name}
    names = {entry: _printed_name(entry, ends) for entry in spotted}
    # Digits alone may be a telephone number that happens to be someone's tax ID.
    sure = [it for it in spotted if names[it] or not spotted[it].value[:2].isdigit()]
    if len(sure) == 1:
        (entry,) = sure
        found = {
            TAX_ID: None
            if tax_id and same_tax_id(tax_id.value, spotted[entry].value)
            else spotted[entry],
            NAME: None if by_name else names[entry],
        }
    elif not sure and not by_name:
        found = {NAME: _likely_name(target, ends, name, buyer)}
    else:
        return
    for role, value in found.items():
        if value and (field := fields[role]):
            record.fields[field.name] = value
            record.empty_confidence.pop(field.name, None)


def _listed_tax_ids(
    target: ReferenceList, pages: Sequence[Page]
) -> Iterator[tuple[ListEntry, Value]]:
    printed: dict[str, Value] = {}
    for page, words in _runs(pages, LONGEST_TAX_ID):
        text = " ".join(word.text for word in words).rpartition(":")[2].strip(" .,;()")
        if (
            len(text) < 25
            and (text[:1] + text[-1:]).isalnum()
            and sum(map(str.isdigit, text)) >= FEWEST_DIGITS
        ):
            key = tax_id_key(text)
            # The longest spelling has the country's letters.
            if key not in printed or len(text) > len(printed[key].value):
                printed[key] = _value(page, words, text, SPOTTED)
    for entry in active(target).filter(tax_key__in=list(printed)[:MOST_KEYS]):
        if same_tax_id(printed[entry.tax_key].value, entry.party(TAX_ID)):
            yield entry, printed[entry.tax_key]


def _printed_name(entry: ListEntry, pages: Sequence[Page]) -> Value | None:
    """Its longest spelling in print, which has the legal form."""
    start = entry.name_key[:3]
    found = [
        _value(page, words, text, SPOTTED)
        for page, words in _runs(pages, LONGEST_NAME)
        if any(start.startswith(company_key(it)[:3] or "-") for it in spellings(words[0].text))
        and has_name(entry, text := _text(words))
        and (not entry.cut_name_key or same_company(text, _text(_phrase_at(page, words))))
    ]
    return max(found, key=lambda value: len(value.value), default=None)


def _likely_name(
    target: ReferenceList, pages: Sequence[Page], name: Value | None, buyer: Value | None
) -> Value | None:
    """The one listed name in print that the strongest sign points to.

    Banks, factors, carriers and customers are listed and printed too. So a name that was read
    gives way only to a longer or shorter form of itself, unless it may be no company's at all.
    """
    read = company_key(name.value) if name else ""
    is_bare = name and not has_legal_form(name.value)
    is_doubted = not name or (is_bare and (name.confidence or 1) < DOUBTED)
    phrases = (
        _value(page, words, _text(words), UNLABELLED) for page in pages for words in _phrases(page)
    )
    runners_up = [
        replace(each, confidence=UNLABELLED)
        for each in (name.alternatives if name else ())
        if each.box
    ]
    # A trading name is often the start of the legal one, which stands in a footer's running text.
    longer = (
        _value(page, words, _text(words), UNLABELLED)
        for page, words in (_runs(pages, LONGEST_NAME) if is_bare else ())
        if read.startswith(company_key(words[0].text) or "-") and has_legal_form(_text(words))
    )
    printed = [*runners_up, *longer, *phrases]

    def overlaps(value: Value) -> bool:
        return len(key := company_key(value.value)) > 3 and (read in key or key in read)

    signs = (
        (_with_listed_accounts(target, pages), not is_doubted),
        (_with_listed_names(target, filter(overlaps, printed)), False),
        (_with_listed_names(target, runners_up if is_doubted else ()), False),
    )
    for sign, must_overlap in signs:
        found = {
            entry.name_key: value
            for entry, value in sign
            if not (buyer and has_name(entry, buyer.value))
            and (overlaps(value) or not must_overlap)
        }
        if found:
            return found.popitem()[1] if len(found) == 1 else None
    return None


def _with_listed_accounts(
    target: ReferenceList, pages: Sequence[Page]
) -> Iterator[tuple[ListEntry, Value]]:
    """The name of each company whose account is in print too. The account's field is left alone."""
    texts = (
        _text(words).rpartition(":")[2]
        for _, words in _runs(pages, LONGEST_ACCOUNT)
        if _has_digits(words[0].text) and _has_digits(words[-1].text)
    )
    keys = {account_key(text) for text in texts if sum(map(str.isdigit, text)) >= FEWEST_DIGITS}
    for entry in active(target).filter(account_key__in=list(keys)[:MOST_KEYS]):
        if name := _printed_name(entry, pages):
            yield entry, name


def _with_listed_names(
    target: ReferenceList, values: Iterable[Value]
) -> Iterator[tuple[ListEntry, Value]]:
    by_text = {value.value: value for value in islice(values, MOST_PHRASES)}
    keys = {key: text for text in by_text for key in name_keys(text)}
    entries = active(target)
    for column in ("name_key", "cut_name_key"):
        for entry in entries.filter(**{f"{column}__in": list(keys)[:MOST_KEYS]}):
            if has_name(entry, text := keys[getattr(entry, column)]):
                yield entry, by_text[text]


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _phrases(page: Page) -> Iterator[list[Word]]:
    """The words of a line, parted at each wide gap and each mark that separates."""
    for _, line in groupby(page.words, attrgetter("line")):
        phrase: list[Word] = []
        for word in line:
            is_mark = not any(map(str.isalnum, word.text)) and word.text not in "&+"
            height = (word.box[3] - word.box[1]) * page.height / page.width
            if phrase and (is_mark or word.box[0] - phrase[-1].box[2] > 1.5 * height):
                yield phrase
                phrase = []
            phrase += [] if is_mark else [word]
        if phrase:
            yield phrase


def _phrase_at(page: Page, words: Sequence[Word]) -> list[Word]:
    return next((phrase for phrase in _phrases(page) if words[0] in phrase), [])


def _runs(pages: Sequence[Page], longest: int) -> Iterator[tuple[Page, Sequence[Word]]]:
    for page in pages:
        for _, grouped in groupby(page.words, attrgetter("line")):
            line = list(grouped)
            for start in range(len(line)):
                for end in range(start + 1, min(start + longest, len(line)) + 1):
                    yield page, line[start:end]


def _text(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words).strip(" ,;:|·•-")


def _value(page: Page, words: Sequence[Word], text: str, confidence: float) -> Value:
    left, top, right, bottom = zip(*(word.box for word in words), strict=True)
    box = (min(left), min(top), max(right), max(bottom))
    return Value(text, text, confidence, page.number, box)
