"""Telling who sent a document from what a list knows, wherever on the page that is printed."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from lists.keys import spellings
from lists.matching import NAME, TAX_ID, active, has_name, named_entries
from lists.models import ListEntry, ReferenceList
from reading.pages import Page, Word
from scoring.parties import company_key, same_company, same_tax_id, tax_id_key
from scoring.records import E_INVOICE, Record, Value
from scoring.schema import FieldRole, Schema

LONGEST_TAX_ID, LONGEST_NAME = 6, 8
FEWEST_DIGITS = 7
MOST_KEYS = 5000
# Two signs from the list agree on it, but nothing on the page has labelled it.
SPOTTED = 0.9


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
        found = {NAME: _only_listed_name(target, ends, name, buyer)}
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


def _only_listed_name(
    target: ReferenceList, pages: Sequence[Page], name: Value | None, buyer: Value | None
) -> Value | None:
    """A phrase that stands alone and is a listed name, where the extractor had part of it or none.

    Banks, carriers and customers are listed and printed too, so a name that is read is kept.
    """
    read = company_key(name.value) if name else ""
    phrases = {
        key: _value(page, words, _text(words), 0.6)
        for page in pages
        for words in _phrases(page)
        if len(key := company_key(_text(words))) > 3
        and (read in key or key in read)
        and not (buyer and same_company(buyer.value, _text(words)))
    }
    listed = active(target).filter(name_key__in=list(phrases)[:MOST_KEYS])
    keys = set(listed.values_list("name_key", flat=True))
    return phrases[keys.pop()] if len(keys) == 1 else None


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
