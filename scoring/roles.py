"""Which fields may have which role, and the one guess of a role from a field's name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from msgspec.structs import replace

from scoring.languages import phrases, section
from scoring.parsing.characters import letters_and_digits
from scoring.schema import Field, FieldRole, FieldType, Schema, SchemaError

_NAME = (FieldType.TEXT, FieldType.CHOICE)
_CODE = (FieldType.CODE, FieldType.TEXT)
_NUMERIC = (FieldType.AMOUNT, FieldType.NUMBER)

Roles = Mapping[FieldRole, tuple[FieldType, ...]]
"""Roles, each with the types of field that can have it."""

FIELD_ROLES: Roles = {
    FieldRole.SUPPLIER: _NAME,
    FieldRole.SUPPLIER_TAX_ID: _CODE,
    FieldRole.SUPPLIER_ID: _CODE,
    FieldRole.BUYER: _NAME,
    FieldRole.DOCUMENT_KIND: (FieldType.CHOICE,),
    FieldRole.DOCUMENT_NUMBER: (*_CODE, FieldType.NUMBER),
    FieldRole.ISSUE_DATE: (FieldType.DATE,),
    FieldRole.DUE_DATE: (FieldType.DATE,),
    FieldRole.ORDER_NUMBER: (*_CODE, FieldType.NUMBER),
    FieldRole.BANK_ACCOUNT: _CODE,
    FieldRole.PAYMENT_REFERENCE: _CODE,
    FieldRole.CURRENCY: (*_CODE, FieldType.CHOICE),
    FieldRole.SUBTOTAL: _NUMERIC,
    FieldRole.TAX: _NUMERIC,
    FieldRole.TOTAL: _NUMERIC,
    FieldRole.AMOUNT_DUE: _NUMERIC,
    FieldRole.LINE_ITEMS: (FieldType.TABLE,),
    FieldRole.TAX_LINES: (FieldType.TABLE,),
}
_TAX_COLUMNS: Roles = dict.fromkeys(
    (FieldRole.TAX_RATE, FieldRole.TAX_BASE, FieldRole.TAX_AMOUNT), _NUMERIC
)
COLUMN_ROLES: Roles = {
    FieldRole.DESCRIPTION: (FieldType.TEXT,),
    FieldRole.ITEM_CODE: _CODE,
    FieldRole.QUANTITY: _NUMERIC,
    FieldRole.UNIT_PRICE: _NUMERIC,
    FieldRole.LINE_AMOUNT: _NUMERIC,
    **_TAX_COLUMNS,
}
# What belongs to the supplier may say so in its name, as in `vendor_iban`.
_SUPPLIERS_OWN = (FieldRole.SUPPLIER_TAX_ID, FieldRole.BANK_ACCOUNT)
# In a table of taxes, the headings that elsewhere mean an item's price and amount.
_IN_TAX_LINES = {
    FieldRole.TAX_RATE: FieldRole.UNIT_PRICE,
    FieldRole.TAX_AMOUNT: FieldRole.LINE_AMOUNT,
}
_ONLY_OF_ITS_TYPE = {
    FieldType.TEXT: FieldRole.DESCRIPTION,
    FieldType.AMOUNT: FieldRole.LINE_AMOUNT,
}
_MONEY = {role for role, types in {**FIELD_ROLES, **COLUMN_ROLES}.items() if types is _NUMERIC}
_MONEY -= {FieldRole.QUANTITY, FieldRole.TAX_RATE}
# Printed, these may label a tax ID. As a field's name they mean an ERP's key for a rate.
_RATE_KEYS = ("taxcode", "vatcode")
_COUNTED = {FieldRole.QUANTITY, FieldRole.LINE_AMOUNT}
_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")

_Fit = tuple[int, int]
"""How far a name is from saying a role outright, and the rank of the phrase that it matched."""


def with_roles(schema: Schema, earlier: Schema | None = None) -> Schema:
    """The type with a role for each field and column: as given, as in `earlier`, or guessed."""
    owners = _spellings((*phrases("field_names.owners"), schema.name, schema.label))
    fields = _assign(schema.fields, earlier.fields if earlier else (), FIELD_ROLES, owners)
    done = []
    for field in fields:
        if field.is_table:
            before = earlier.field(field.name) if earlier else None
            field = _with_column_roles(field, before.columns if before else ())
        done.append(field)
    return replace(schema, fields=_settled(_with_line_items(done)))


def with_amounts(schema: Schema) -> Schema:
    """For a JSON Schema, which cannot say so: a number whose role is money becomes an amount."""

    def typed(field: Field) -> Field:
        kind = FieldType.AMOUNT if field.role in _MONEY else field.type
        return replace(field, type=kind, columns=tuple(map(typed, field.columns)))

    return replace(schema, fields=tuple(map(typed, schema.fields)))


def _with_column_roles(table: Field, earlier: tuple[Field, ...]) -> Field:
    roles = _TAX_COLUMNS if table.role is FieldRole.TAX_LINES else COLUMN_ROLES
    owners = _spellings(("item", "line", "product", table.name))
    columns = _assign(table.columns, earlier, COLUMN_ROLES, owners, guessed=roles)
    if table.role is FieldRole.LINE_ITEMS:
        for kind, role in _ONLY_OF_ITS_TYPE.items():
            left = [c for c in columns if c.type is kind and c.role is None]
            if len(left) == 1 and all(column.role is not role for column in columns):
                columns[columns.index(left[0])] = replace(left[0], role=role)
    return replace(table, columns=_settled(columns))


def _with_line_items(fields: list[Field]) -> list[Field]:
    """A table of described things with prices is the line items, whatever it is called."""
    if all(field.role is not FieldRole.LINE_ITEMS for field in fields):
        for at, field in enumerate(fields):
            roles = {column.role for column in field.columns}
            is_priced = FieldRole.UNIT_PRICE in roles or roles >= _COUNTED
            if field.role is None and FieldRole.DESCRIPTION in roles and is_priced:
                return [*fields[:at], replace(field, role=FieldRole.LINE_ITEMS), *fields[at + 1 :]]
    return fields


def _settled(fields: Iterable[Field]) -> tuple[Field, ...]:
    return tuple(replace(field, role=field.role or FieldRole.NONE) for field in fields)


def _assign(
    fields: tuple[Field, ...],
    earlier: tuple[Field, ...],
    allowed: Roles,
    owners: Mapping[str, int],
    guessed: Roles | None = None,
) -> list[Field]:
    """Each role goes to one field at most, the best fit first. The rest keep None."""
    _check(fields, allowed)
    roles = {field.name: field.role for field in fields if field.role}
    kept = {(field.name, field.type): field.role for field in earlier}
    for field in fields:
        role = kept.get((field.name, field.type))
        if role and not field.role and (role is FieldRole.NONE or role not in roles.values()):
            roles[field.name] = role
    fits = [
        (fit, at, field.name, role)
        for at, field in enumerate(fields)
        if field.name not in roles
        for role, types in (guessed or allowed).items()
        if field.type in types and _may_be_guessed(field, role)
        for fit in _fits(field, role, owners, in_tax_lines=guessed is _TAX_COLUMNS)
    ]
    for _, _, name, role in sorted(fits):
        if name not in roles and role not in roles.values():
            roles[name] = role
    return [replace(field, role=roles.get(field.name)) for field in fields]


def _check(fields: tuple[Field, ...], allowed: Roles) -> None:
    taken: dict[FieldRole, str] = {}
    for field in fields:
        if field.role in (None, FieldRole.NONE):
            continue
        assert field.role is not None
        if field.type not in allowed.get(field.role, ()):
            fitting = [role for role, types in allowed.items() if field.type in types]
            raise SchemaError(
                f"The {field.type} {field.name!r} cannot have the role {field.role}. "
                f"It can have: {', '.join((FieldRole.NONE, *fitting))}."
            )
        if taken.setdefault(field.role, field.name) != field.name:
            raise SchemaError(
                f"Both {taken[field.role]!r} and {field.name!r} have the role {field.role}. "
                "Give it to one of them."
            )


def _may_be_guessed(field: Field, role: FieldRole) -> bool:
    if role is FieldRole.DOCUMENT_KIND:
        return any(letters_and_digits(choice) in _credit_notes() for choice in field.choices)
    return True


def _fits(
    field: Field, role: FieldRole, owners: Mapping[str, int], *, in_tax_lines: bool
) -> Iterator[_Fit]:
    known = _names_of(role)
    if in_tax_lines and role in _IN_TAX_LINES:
        known = {**_names_of(_IN_TAX_LINES[role]), **known}
    if role in _SUPPLIERS_OWN:
        owners = {**owners, **_names_of(FieldRole.SUPPLIER)}
    endings = _endings(is_name=role in (FieldRole.SUPPLIER, FieldRole.BUYER))
    for name in filter(None, (field.name, field.label)):
        words = [letters_and_digits(word) for word in _BETWEEN_WORDS.split(name) if word]
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                before, core, after = map("".join, (words[:start], words[start:end], words[end:]))
                if core in known and (not before or before in owners) and after in endings:
                    yield bool(before) + bool(after) + 2 * (core in _vague_names()), known[core]
    for hint in map(letters_and_digits, field.hints):
        if hint in known and hint not in _weak_labels():
            yield 5, known[hint]


@cache
def _names_of(role: FieldRole) -> dict[str, int]:
    printed = section("columns" if role in COLUMN_ROLES else "labels").get(role, ())
    called = section("field_names").get(role, ())
    if role is FieldRole.SUPPLIER:  # A field called `from` is as often a place.
        printed = tuple(each for each in printed if each not in phrases("words.weak_labels"))
    known = _spellings((role, *printed, *called))
    return {name: rank for name, rank in known.items() if name not in _RATE_KEYS}


@cache
def _vague_names() -> dict[str, int]:
    return _spellings(phrases("field_names.vague"))


@cache
def _endings(*, is_name: bool) -> frozenset[str]:
    """What may follow: `vendor_name` is the vendor, but `vendor_code` is not."""
    key = "field_names.name_endings" if is_name else "field_names.endings"
    return frozenset(("", *_spellings(phrases(key))))


@cache
def _weak_labels() -> dict[str, int]:
    return _spellings(phrases("words.weak_labels"))


@cache
def _credit_notes() -> dict[str, int]:
    return _spellings(("credit", *phrases("words.credit_note")))


def _spellings(names: Iterable[str]) -> dict[str, int]:
    folded = dict.fromkeys(filter(None, map(letters_and_digits, names)))
    return {name: rank for rank, name in enumerate(folded)}
