"""Finding the entry that a document's values name. No match is better than a wrong one."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from lists.keys import cut_keys, has_account, is_cut_from, spellings
from lists.models import ChosenEntry, ListEntry, ReferenceList
from lists.senders import digest
from scoring.formats.common import name_key
from scoring.parsing.characters import letters_and_digits
from scoring.parties import (
    account_key,
    begins_legal_form,
    company_key,
    same_tax_id,
    tax_id_key,
)
from scoring.records import Record, Row, Value
from scoring.schema import Field, FieldRole, Schema
from scoring.values import NUMERIC, parse_value, same_value

MOST_CANDIDATES = 2000
RIVALS_OFFERED = 5
# Placeholders such as "0" and "N/A" are shorter than any tax ID or account.
SHORTEST_ID = 5
NAME, TAX_ID, ACCOUNT = FieldRole.SUPPLIER, FieldRole.SUPPLIER_TAX_ID, FieldRole.BANK_ACCOUNT
_PARTY_ROLES = {
    **dict.fromkeys((NAME, FieldRole.BUYER, FieldRole.DESCRIPTION), NAME),
    TAX_ID: TAX_ID,
    ACCOUNT: ACCOUNT,
}
_TITLES = {TAX_ID: "tax ID", ACCOUNT: "account", NAME: "name"}


class ListMatch(NamedTuple):
    """With no `entry`, `rivals` are those that fit in part or equally well."""

    entry: ListEntry | None
    confidence: float = 0.5
    why: str = ""
    rivals: tuple[ListEntry, ...] = ()


class ListQuery:
    """What one field, or one row's cell, asks of its list."""

    def __init__(self, target: ReferenceList, given: Iterable[tuple[Field, Value | None]]) -> None:
        self.target = target
        self.party: dict[FieldRole, str] = {}
        self.exact: dict[str, tuple[Field, str]] = {}
        self.confidence = 1.0
        free_keys = list(target.key_columns)
        for field, value in given:
            role = _PARTY_ROLES.get(field.role or FieldRole.NONE)
            column = None if role in target.party_columns else _column_of(field, target, free_keys)
            if value and column:
                self.exact[column] = field, value.value
            elif value and role and role in target.party_columns:
                self.party[role] = value.value
            if value and (column or role is NAME):
                self.confidence = min(self.confidence, value.confidence or 1.0)

    @cached_property
    def asked(self) -> str:
        """The same for a sender's next document. Its account may change, and so is left out."""
        party = (company_key(self.party.get(NAME, "")), tax_id_key(self.party.get(TAX_ID, "")))
        parts = [*party, *(letters_and_digits(text) for _, text in self.exact.values())]
        return digest(" ".join(parts)) if any(parts) else ""

    def agreements(self, entry: ListEntry) -> list[FieldRole]:
        name, tax_id, account = (self.party.get(role, "") for role in (NAME, TAX_ID, ACCOUNT))
        agrees = {
            TAX_ID: same_tax_id(tax_id, entry.party(TAX_ID)),
            ACCOUNT: has_account(entry.party(ACCOUNT), account),
            NAME: has_name(entry, name),
        }
        return [role for role, is_same in agrees.items() if is_same]

    def contradicts(self, entry: ListEntry) -> bool:
        """Two companies may have one name, and one bank account if they share a factor."""
        own, name = self.party.get(TAX_ID, ""), self.party.get(NAME, "")
        # A company has tax numbers of several kinds, and only two of one kind must be the same.
        is_alike = len(tax_id_key(own)) == len(entry.tax_key) >= SHORTEST_ID
        if is_alike and not same_tax_id(own, entry.party(TAX_ID)):
            return True
        return bool(name and entry.name_key) and self.agreements(entry) == [ACCOUNT]

    def why(self, entry: ListEntry) -> str:
        same = [_TITLES[role] for role in self.agreements(entry)]
        same += list(self.exact) if self.fits(entry) else []
        return f"Same {', '.join(same[:-1])}{' and ' * (len(same) > 1)}{same[-1]}" if same else ""

    def fits(self, entry: ListEntry) -> bool:
        return all(
            _is_same(field, text, entry.cells.get(column, ""))
            for column, (field, text) in self.exact.items()
        )


def lists_for(schema: Schema) -> dict[str, ReferenceList]:
    """By path, the list of each field or column that has one with entries."""
    named = {path: field.list_name for path, field in schema.paths.items() if field.list_name}
    if not named:
        return {}
    # Each claim and each edit asks several times, and there are few lists.
    stored = ReferenceList.objects.raw("SELECT * FROM lists_referencelist WHERE size > 0")
    found = {each.name: each for each in stored}
    return {path: found[name] for path, name in named.items() if name in found}


def query_for(
    target: ReferenceList, schema: Schema, path: str, record: Record, row: Row | None = None
) -> ListQuery:
    def value(other: str) -> Value | None:
        table, _, column = other.partition(".")
        return row.cells.get(column) if row and column else record.fields.get(table)

    paths = schema.paths[path].match_on or (path,)
    return ListQuery(target, ((schema.paths[other], value(other)) for other in paths))


def match(query: ListQuery) -> ListMatch:
    """What a reviewer chose for these very values, or else what the list itself says."""
    chosen = ChosenEntry.objects.filter(list=query.target, asked=query.asked)
    if query.asked and (key := chosen.values_list("key", flat=True).first()) is not None:
        entry = active(query.target).filter(key=key).first()
        if entry or not key:
            return ListMatch(entry, 0.98, "A reviewer chose this before")
    return match_by_list(query)


def match_by_list(query: ListQuery) -> ListMatch:
    found = {entry.pk: entry for entry in _candidates(query) if query.fits(entry)}
    agreed = {pk: set(query.agreements(entry)) for pk, entry in found.items()}
    if query.party and not query.exact:
        found = {pk: entry for pk, entry in found.items() if agreed[pk]}
    possible = [entry for entry in found.values() if not query.contradicts(entry)]
    # The best must have all that any other has: a tax ID of one and a name of another is no match.
    best = [it for it in possible if all(agreed[it.pk] >= agreed[other.pk] for other in possible)]
    if len(best) != 1:
        return ListMatch(None, rivals=tuple(found.values())[:RIVALS_OFFERED])
    entry, grounds = best[0], agreed[best[0].pk]
    if len(grounds) > 1:
        confidence = 0.999
    elif grounds & {TAX_ID, ACCOUNT}:
        # It may be the buyer's own tax ID, if the name is another.
        confidence = 0.8 if NAME in query.party and entry.name_key else 0.97
    elif TAX_ID in query.party and entry.tax_key:
        confidence = min(query.confidence, 0.8)
    else:
        confidence = min(query.confidence, 0.99 if query.exact else 0.97)
    return ListMatch(entry, confidence, query.why(entry))


def listed_entries(schema: Schema, record: Record) -> dict[str, dict[str, ListEntry]]:
    """By path and then by value, the entries that the record names, retired ones included."""
    found = {}
    for path, target in lists_for(schema).items():
        keys = {value.value for value in values_at(record, path)}
        found[path] = {it.key: it for it in target.entries.filter(key__in=keys)} if keys else {}
    return found


def values_at(record: Record, path: str) -> list[Value]:
    table, _, column = path.partition(".")
    cells = (row.cells.get(column) for row in record.tables.get(table, []))
    return list(filter(None, cells if column else [record.fields.get(path)]))


def active(target: ReferenceList) -> QuerySet[ListEntry]:
    return target.entries.filter(is_retired=False)


def named_entries(target: ReferenceList, name: str) -> list[ListEntry]:
    """Those that may have this name, whole or cut short. Each lookup has an index of its own."""
    entries, names = active(target), spellings(name)
    keys = {company_key(each) for each in names} - {""}
    starts = cut_keys(name)
    lookups: list[Mapping[str, object]] = [{"name_key__in": keys}, {"cut_name_key__in": starts}]
    for key in keys:
        # The rest of a name that was cut after its last word is the start of a legal form.
        longer = entries.filter(cut_name_key__range=(key, key + "zzzz"))
        cut = longer.values_list("cut_name_key", flat=True)[:MOST_CANDIDATES]
        if in_a_form := [it for it in cut if begins_legal_form(it[len(key) :])]:
            lookups.append({"cut_name_key__in": in_a_form})
    found = (it for lookup in lookups for it in entries.filter(**lookup)[:MOST_CANDIDATES])
    return [entry for entry in found if has_name(entry, name)]


def _candidates(query: ListQuery) -> list[ListEntry]:
    entries, lead = active(query.target), query.target.key_columns[0]
    if lead in query.exact:
        by_key = entries.filter(lead_key=letters_and_digits(query.exact[lead][1]))
        return list(by_key[:MOST_CANDIDATES])
    if query.exact and not query.party:
        longest = max((letters_and_digits(text) for _, text in query.exact.values()), key=len)
        return list(entries.filter(search_text__contains=longest)[:MOST_CANDIDATES])
    keys = {
        "tax_key": tax_id_key(query.party.get(TAX_ID, "")),
        "account_key": account_key(query.party.get(ACCOUNT, "")),
    }
    found = named_entries(query.target, query.party[NAME]) if NAME in query.party else []
    for column, key in keys.items():
        if len(key) >= SHORTEST_ID:
            found += entries.filter(**{column: key})[:MOST_CANDIDATES]
    return found


def _column_of(field: Field, target: ReferenceList, free_keys: list[str]) -> str | None:
    """The column with the field's name or label, or else the first key column not yet taken."""
    names = {name_key(field.name), name_key(field.title)}
    column = next((each for each in target.columns if name_key(each) in names), None)
    if column is None and field.role not in (TAX_ID, ACCOUNT):
        column = next(iter(free_keys), None)
    if column in free_keys:
        free_keys.remove(column)
    return column


def _is_same(field: Field, value: str, cell: str) -> bool:
    if field.type in NUMERIC:
        return same_value(field, value, parse_value(field, cell, "en_US"))
    return letters_and_digits(value) == letters_and_digits(cell)


def has_name(entry: ListEntry, name: str) -> bool:
    return any(
        company_key(each) == entry.name_key != "" or is_cut_from(entry.cut_name_key, each)
        for each in spellings(name)
    )
