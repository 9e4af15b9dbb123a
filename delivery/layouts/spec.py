"""What a layout says, and whether it can be used."""

import re
from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from typing import Annotated, Any, Literal

import msgspec
from babel.dates import format_datetime

from documents.errors import Refused
from scoring.schema import FieldRole, Schema

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
ABOUT_A_DOCUMENT = (
    "file",
    "document",
    "batch",
    "reference",
    "revision",
    "change",
    "change_suffix",
    "row",
    "row_total",
    "row_net",
)
ABOUT_A_FILE = ("now", "first_date", "last_date")
MOST_COLUMNS = 200


class Sign(StrEnum):
    """All but PRINTED make a credit note negative, however it is printed."""

    SIGNED = "signed"
    NEGATED = "negated"
    ABSOLUTE = "absolute"
    PRINTED = "printed"


class LayoutColumn(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`value` is text in which `{a|b}` stands for the first of those names that is filled."""

    name: Annotated[str, msgspec.Meta(max_length=200)] = ""
    value: Annotated[str, msgspec.Meta(max_length=500)] = ""
    sign: Sign = Sign.SIGNED
    # What to write in place of an amount that is positive, and one that is negative.
    marks: tuple[str, str] | None = None
    date_format: str = ""
    max_length: Annotated[int, msgspec.Meta(ge=0)] = 0
    # If set, only ASCII letters, digits and these characters are kept.
    only: str | None = None
    quoted: bool = False
    required: bool = False


Columns = Annotated[tuple[LayoutColumn, ...], msgspec.Meta(max_length=MOST_COLUMNS)]


class LayoutSpec(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    columns: Columns
    # The name or role of the table that gives a row each. Empty: a row for each document.
    rows: str = ""
    first_line: Columns = ()
    header: bool = True
    delimiter: Literal[",", ";", "\t", "|"] = ","
    encoding: Literal["utf-8", "utf-8-sig", "cp1252", "utf-16"] = "utf-8-sig"
    decimal_mark: Literal[".", ","] = "."
    date_format: str = "yyyy-MM-dd"
    # For packages whose dates have no year.
    one_year: bool = False
    file_prefix: Annotated[str, msgspec.Meta(pattern=r"^[\w-]{0,30}$")] = ""


def parse_spec(data: Any, schemas: Iterable[Schema]) -> LayoutSpec:
    try:
        spec = msgspec.convert(data, LayoutSpec)
    except msgspec.ValidationError as error:
        raise Refused(str(error).replace("`$.", "`")) from error
    if not spec.columns:
        raise Refused("A layout needs at least one column.")
    fields = {
        name
        for schema in schemas
        for path in schema.paths
        for name in (path, path.rpartition(".")[2])
    }
    known = {*fields, *FieldRole, *ABOUT_A_DOCUMENT}
    if spec.rows and spec.rows not in known:
        raise Refused(f"There is no table {spec.rows!r} to take rows from.")
    for columns, names in ((spec.columns, known), (spec.first_line, set(ABOUT_A_FILE))):
        for at, column in enumerate(columns, 1):
            place = column.name or f"Column {at}"
            for options in PLACEHOLDER.findall(column.value):
                # Others may be missing, so that one layout serves types with and without a field.
                if not any(name in names or is_constant(name) for name in options.split("|")):
                    raise Refused(f"{place}: no type has a field or role {options!r}.")
            _check_date_format(column.date_format or spec.date_format, place)
    return spec


def is_constant(option: str) -> bool:
    """In `{account|'400'}`, the last resort."""
    return len(option) > 1 and option[0] == option[-1] == "'"


def _check_date_format(pattern: str, place: str) -> None:
    # To Unicode's patterns these are the day of the year and the year of the week.
    if not pattern or re.search("[DY%]", pattern) or ("m" in pattern and "H" not in pattern):
        raise Refused(
            f"{place}: write the date format like dd/MM/yyyy, with a capital only for the month."
        )
    try:
        format_datetime(date.today(), pattern, locale="en")
    except (KeyError, ValueError, NotImplementedError) as error:
        raise Refused(
            f"{place}: {pattern!r} is no date format. Write it like dd/MM/yyyy."
        ) from error
