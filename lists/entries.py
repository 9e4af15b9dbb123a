"""Changing a list's entries: what an import or a program would do to it, and doing that."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from django.db import transaction
from django.utils import timezone

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Forbidden, Refused
from lists.access import may_change, visible_lists
from lists.keys import ACCOUNT_SEPARATOR, index_keys
from lists.models import ListEntry, ReferenceList
from lists.reading import ListRow, column_for, text_of
from scoring.formats.common import name_key
from scoring.records import RecordError
from scoring.schema import NAME, FieldRole

MOST_ENTRIES = 1_000_000
LONGEST_KEY, LONGEST_CELL = 200, 1000
PROBLEMS_NAMED = 100
# Between transactions of this size, other writes get their turn.
WRITTEN_AT_ONCE = 1000
KEY_SEPARATOR = "/"
ROWS_SAMPLED = 1000
PARTY_OPTIONS = {
    "name_column": FieldRole.SUPPLIER,
    "tax_id_column": FieldRole.SUPPLIER_TAX_ID,
    "account_column": FieldRole.BANK_ACCOUNT,
}
_CODE_ROLES = (FieldRole.SUPPLIER_TAX_ID, FieldRole.BANK_ACCOUNT)

Cells = dict[str, str]
_Item = TypeVar("_Item")


@dataclass
class ListChanges:
    """`changed` has each entry's new cells, and `before` its old ones."""

    list: ReferenceList
    added: dict[str, Cells] = field(default_factory=dict)
    changed: dict[str, Cells] = field(default_factory=dict)
    before: dict[str, Cells] = field(default_factory=dict)
    retired: dict[str, Cells] = field(default_factory=dict)
    unchanged: int = 0

    @property
    def counts(self) -> dict[str, int]:
        counted = {name: len(getattr(self, name)) for name in ("added", "changed", "retired")}
        return counted | {"unchanged": self.unchanged}

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in self.counts.items())


def open_for_change(name: str, author: User) -> ReferenceList:
    """The list of this name, or a new one that is not stored yet."""
    if not NAME.fullmatch(name):
        raise Refused(
            "A list's name starts with a letter and holds at most 64 letters, digits, hyphens "
            "and underscores."
        )
    found = visible_lists(author).filter(name=name).first()
    is_hidden = not found and ReferenceList.objects.filter(name=name).exists()
    if is_hidden or not may_change(author, name):
        raise Forbidden("This list is for a document type that you may not see.")
    return found or ReferenceList(name=name, created_by=author)


def plan_import(
    target: ReferenceList,
    columns: Sequence[str],
    rows: Sequence[ListRow],
    *,
    key: str = "",
    chosen: Mapping[str, str] = {},
    retire_missing: bool = True,
) -> ListChanges:
    """Nothing is stored. With `retire_missing` the rows are the whole list, columns and all.

    `chosen` names columns by the keys of PARTY_OPTIONS, with "" for none.
    """
    if retire_missing and not rows:
        raise Refused("There are no rows under the headings.")
    stored_columns = (target.key_columns, target.party_columns)
    old = target.columns if target.size else []
    spelled = _set_columns(target, columns, keep=not retire_missing)
    samples = {
        column: [str(row.cells.get(heading) or "").strip() for row in rows[:ROWS_SAMPLED]]
        for heading, column in spelled.items()
    }
    _set_key(target, key, samples)
    gained = [column for column in target.columns if column not in old]
    _set_party_columns(target, chosen, gained, [it for it in samples if any(samples[it])])
    is_rekeyed = target.size and stored_columns != (target.key_columns, target.party_columns)
    if is_rekeyed and not retire_missing:
        raise Refused("To change a list's key, name, tax ID or account column, import it whole.")
    given, changes = _checked(target, rows, spelled), ListChanges(target)
    for stored, cells, is_retired in _stored(target, None if retire_missing else list(given)):
        if (new := given.pop(stored, None)) is None:
            if not is_retired:
                changes.retired[stored] = cells
            continue
        new = _without_blanks(new if retire_missing else cells | new)
        if is_retired:
            changes.added[stored] = new
        elif new != cells or is_rekeyed:
            changes.changed[stored], changes.before[stored] = new, cells
        else:
            changes.unchanged += 1
    changes.added |= {key: _without_blanks(cells) for key, cells in given.items()}
    if target.size + len(changes.added) - len(changes.retired) > MOST_ENTRIES:
        raise Refused(f"A list can hold at most {MOST_ENTRIES:,} entries.")
    return changes


def plan_retiring(changes: ListChanges, keys: Sequence[str]) -> None:
    """A key that the list does not have is retired already."""
    stored = _stored(changes.list, keys)
    changes.retired |= {key: cells for key, cells, is_retired in stored if not is_retired}


def apply_changes(changes: ListChanges, author: User) -> None:
    """If it is interrupted, doing the same import again completes it."""
    target = changes.list
    shape = ("columns", "key_columns", "party_columns")
    target.pk = ReferenceList.objects.update_or_create(
        name=target.name,
        defaults={name: getattr(target, name) for name in shape},
        create_defaults={name: getattr(target, name) for name in (*shape, "created_by")},
    )[0].pk
    for chunk in _chunks([*changes.added.items(), *changes.changed.items()]):
        keys = [index_keys(target, cells) for _, cells in chunk]
        ListEntry.objects.bulk_create(
            [
                ListEntry(list_id=target.pk, key=key, cells=cells, **own)
                for (key, cells), own in zip(chunk, keys, strict=True)
            ],
            update_conflicts=True,
            unique_fields=["list", "key"],
            update_fields=["cells", "is_retired", *keys[0]],
        )
    entries = ListEntry.objects.filter(list=target.pk)
    for retired in _chunks(list(changes.retired)):
        entries.filter(key__in=retired).update(is_retired=True)
    size = entries.filter(is_retired=False).count()
    with transaction.atomic():
        ReferenceList.objects.filter(pk=target.pk).update(size=size, changed_at=timezone.now())
        if changes.added or changes.changed or changes.retired:
            log_change(author, f"Changed the list {target.name}: {changes}")


@transaction.atomic
def delete_list(target: ReferenceList, author: User) -> None:
    log_change(author, f"Deleted the list {target.name}")
    target.delete()


def _set_columns(target: ReferenceList, columns: Sequence[str], *, keep: bool) -> dict[str, str]:
    """A column that the list has keeps its spelling. Returns that of each one given."""
    known = {name_key(column): column for column in target.columns}
    spelled = {column: known.get(name_key(column), column) for column in columns}
    target.columns = list(dict.fromkeys([*(target.columns if keep else ()), *spelled.values()]))
    return spelled


def _column_named(target: ReferenceList, name: str) -> str:
    for column in target.columns:
        if name_key(column) == name_key(name):
            return column
    raise Refused(f"There is no column {name!r}. There are: {', '.join(target.columns)}.")


def _set_key(target: ReferenceList, key: str, samples: dict[str, list[str]]) -> None:
    if named := [column.strip() for column in key.split(",") if column.strip()]:
        target.key_columns = [_column_named(target, column) for column in named]
    elif not target.key_columns or set(target.key_columns) - set(target.columns):
        if target.size:
            raise Refused(
                f"The list is keyed by {' and '.join(target.key_columns)}, which this lacks. "
                "Add that column, or name the new key."
            )
        # Of "Vendor no" and "Account no", the one further left names the entry.
        ids = [it for it in samples if any(samples[it]) and column_for(FieldRole.SUPPLIER_ID, [it])]
        # An export may begin with a column that never differs, such as a company code.
        varied = [it for it in samples if len(set(samples[it])) > 1]
        target.key_columns = (ids or varied or target.columns)[:1]


def _set_party_columns(
    target: ReferenceList, chosen: Mapping[str, str], new: Sequence[str], filled: Collection[str]
) -> None:
    """What a person chose, or else what the list had, or else a new column by its heading."""
    columns = {}
    for option, role in PARTY_OPTIONS.items():
        stored = target.party_columns.get(role) if target.size else None
        if option in chosen:
            column = _column_named(target, chosen[option]) if chosen[option] else None
        else:
            column = stored if stored in target.columns else _guessed(target, role, new, filled)
        if column:
            columns[role.value] = column
    target.party_columns = columns


def _guessed(
    target: ReferenceList, role: FieldRole, columns: Sequence[str], filled: Collection[str]
) -> str | None:
    """A column that holds something is better than an empty one, and another than the key."""
    others = [column for column in columns if column not in target.key_columns]
    roles = (role, FieldRole.DESCRIPTION) if role is FieldRole.SUPPLIER else (role,)
    tiers = [[it for it in others if it in filled], others]
    found = (column_for(each, tier) for tier in tiers for each in roles)
    return next(filter(None, found), None) or column_for(role, columns)


def _checked(
    target: ReferenceList, rows: Sequence[ListRow], spelled: dict[str, str]
) -> dict[str, Cells]:
    """The cells by key. Every bad row is named at once, and then nothing is imported."""
    given: dict[str, Cells] = {}
    places: dict[str, str] = {}
    problems = []
    for row in rows:
        try:
            key, cells = _entry_in(target, row, spelled)
            if key in given:
                cells = _with_both_accounts(target, given[key], cells, f"{key} ({places[key]})")
            given[key] = cells
            places.setdefault(key, row.place.lower())
        except RecordError as error:
            problems.append({"row": row.place, "reason": str(error)})
    if problems:
        first = problems[0]
        more = f" {len(problems) - 1:,} more cannot be used." if problems[1:] else ""
        message = f"Nothing was changed. {first['row']}: {first['reason']}{more}"
        raise Refused(message, problems=problems[:PROBLEMS_NAMED])
    return given


def _entry_in(target: ReferenceList, row: ListRow, spelled: dict[str, str]) -> tuple[str, Cells]:
    cells = {}
    codes = [*target.key_columns, *map(target.party_columns.get, _CODE_ROLES)]
    for heading, cell in row.cells.items():
        if not heading:
            raise RecordError("It has more cells than there are headings.")
        column = spelled[heading]
        try:
            cells[column] = text_of(cell, is_code=column in codes)
        except RecordError as error:
            raise RecordError(f"{column}: {error}") from error
        if len(cells[column]) > LONGEST_CELL or "\0" in cells[column]:
            raise RecordError(f"{column} is not text of at most {LONGEST_CELL:,} characters.")
    for column in target.key_columns:
        if not cells.get(column):
            raise RecordError(f"{column} is empty.")
    key = KEY_SEPARATOR.join(cells[column] for column in target.key_columns)
    if len(key) > LONGEST_KEY:
        raise RecordError(f"Its key has over {LONGEST_KEY} characters.")
    return key, cells


def _with_both_accounts(target: ReferenceList, first: Cells, second: Cells, named: str) -> Cells:
    """An ERP repeats a supplier's row for each of its bank accounts."""
    column = target.party_columns.get(FieldRole.BANK_ACCOUNT, "")
    if _without_blanks(first | {column: ""}) != _without_blanks(second | {column: ""}):
        raise RecordError(f"It has the same key as {named}, with other values.")
    accounts = [*first.get(column, "").split(ACCOUNT_SEPARATOR), second.get(column, "")]
    return first | {column: ACCOUNT_SEPARATOR.join(filter(None, dict.fromkeys(accounts)))}


def _stored(target: ReferenceList, keys: Sequence[str] | None) -> Iterator[tuple[str, Cells, bool]]:
    entries = ListEntry.objects.filter(list=target.pk or 0)
    rows = entries.values_list("key", "cells", "is_retired")
    if keys is None:
        yield from rows.iterator()
    for chunk in _chunks(keys or ()):
        yield from rows.filter(key__in=chunk)


def _without_blanks(cells: Cells) -> Cells:
    return {column: text for column, text in cells.items() if text}


def _chunks(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    return (items[at : at + WRITTEN_AT_ONCE] for at in range(0, len(items), WRITTEN_AT_ONCE))
