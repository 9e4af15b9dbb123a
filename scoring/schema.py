"""Document types: which fields a document has, and what kind of value each holds."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Any, Literal

import msgspec
from babel import Locale, UnknownLocaleError

NAME = re.compile(r"[^\W\d_][\w-]{0,63}")
MAX_FIELDS = 500


class SchemaError(ValueError):
    """A document type that cannot be used. The message names the place and the cause."""


class FieldType(StrEnum):
    TEXT = "text"
    CODE = "code"
    DATE = "date"
    AMOUNT = "amount"
    NUMBER = "number"
    CHOICE = "choice"
    FLAG = "flag"
    TABLE = "table"


class FieldRole(StrEnum):
    """What a field or column means, whatever its name. `NONE` says that it is none of these."""

    NONE = "none"
    SUPPLIER = "supplier"
    SUPPLIER_TAX_ID = "supplier_tax_id"
    SUPPLIER_ID = "supplier_id"
    BUYER = "buyer"
    DOCUMENT_KIND = "document_kind"
    DOCUMENT_NUMBER = "document_number"
    ISSUE_DATE = "issue_date"
    DUE_DATE = "due_date"
    ORDER_NUMBER = "order_number"
    BANK_ACCOUNT = "bank_account"
    PAYMENT_REFERENCE = "payment_reference"
    CURRENCY = "currency"
    SUBTOTAL = "subtotal"
    TAX = "tax"
    TOTAL = "total"
    AMOUNT_DUE = "amount_due"
    LINE_ITEMS = "line_items"
    TAX_LINES = "tax_lines"
    # Columns
    ITEM_CODE = "item_code"
    DESCRIPTION = "description"
    QUANTITY = "quantity"
    UNIT_PRICE = "unit_price"
    LINE_AMOUNT = "line_amount"
    TAX_RATE = "tax_rate"
    TAX_BASE = "tax_base"
    TAX_AMOUNT = "tax_amount"


class Field(
    msgspec.Struct, frozen=True, cache_hash=True, omit_defaults=True, forbid_unknown_fields=True
):
    """A field of a document, or a column of a table."""

    name: str
    type: FieldType
    label: str = ""
    required: bool = False
    weight: Annotated[float, msgspec.Meta(ge=0, le=1_000_000)] = 1
    hints: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    compare: Literal["value", "exact", "loose"] = "value"
    columns: tuple["Field", ...] = ()
    description: str = ""
    role: FieldRole | None = None
    formerly: tuple[str, ...] | None = None
    # Its value is the key of an entry of this list, found by the values at the paths `match_on`.
    list_name: str = msgspec.field(default="", name="list")
    match_on: tuple[str, ...] = ()
    # Its value is computed by this expression of the rule language, and nobody enters it.
    formula: str = ""

    def column_with(self, role: FieldRole) -> "Field | None":
        return next((column for column in self.columns if column.role is role), None)

    @property
    def title(self) -> str:
        return self.label or _title(self.name)

    @property
    def names(self) -> tuple[str, ...]:
        """Its present name, and then each that it has had."""
        return (self.name, *(self.formerly or ()))

    @property
    def options(self) -> tuple[str, ...]:
        """The only values that it can hold, if it is a choice or a flag."""
        return ("true", "false") if self.type is FieldType.FLAG else self.choices

    @property
    def is_table(self) -> bool:
        return self.type is FieldType.TABLE


class Schema(
    msgspec.Struct, frozen=True, cache_hash=True, omit_defaults=True, forbid_unknown_fields=True
):
    """A document type. With no fields it is a class and nothing more."""

    name: str
    label: str = ""
    locale: str = "en_US"
    hints: tuple[str, ...] = ()
    fields: tuple[Field, ...] = ()
    rules: tuple[str, ...] = ()
    description: str = ""

    @property
    def title(self) -> str:
        return self.label or _title(self.name)

    @property
    def scalars(self) -> tuple[Field, ...]:
        return tuple(field for field in self.fields if not field.is_table)

    @property
    def tables(self) -> tuple[Field, ...]:
        return tuple(field for field in self.fields if field.is_table)

    @property
    def paths(self) -> Mapping[str, Field]:
        """Every field and column, as `total`, `items` and `items.amount`."""
        return _paths(self)

    def field(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)

    def field_with(self, role: FieldRole) -> Field | None:
        return next((field for field in self.fields if field.role is role), None)


def parse_schema(data: Any, earlier: Schema | None = None, *, name: str = "") -> Schema:
    """Check decoded JSON and return the document type that it describes, with its roles.

    A field that names no role keeps the one that it has in `earlier`, or has one guessed. The
    data may be a JSON Schema, which is given `name` if it has none.
    """
    # These build on this module.
    from scoring.json_schemas import from_json_schema, is_json_schema
    from scoring.roles import with_amounts, with_roles
    from scoring.type_changes import with_former_names

    if is_json_schema(data):
        described = from_json_schema(data, earlier.name if earlier else name)
        if earlier:
            described = {"locale": earlier.locale} | described | {"name": earlier.name}
        return with_amounts(parse_schema(described, earlier))
    if isinstance(data, dict):
        data = {key: data[key] for key in data if key != "version"}  # The service adds it.
    try:
        schema = msgspec.convert(data, Schema)
    except msgspec.ValidationError as error:
        raise SchemaError(_explain(error)) from error
    _check_name(schema.name)
    _check_fields(schema.fields, inside=None)
    schema = with_roles(
        msgspec.structs.replace(schema, locale=_known_locale(schema.locale)), earlier
    )
    schema = with_former_names(schema, earlier or Schema(""))
    _check_sources(schema)
    return schema


def dump_schema(schema: Schema) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(schema))


@lru_cache(maxsize=512)
def _paths(schema: Schema) -> Mapping[str, Field]:
    paths = {}
    for field in schema.fields:
        paths[field.name] = field
        paths |= {f"{field.name}.{column.name}": column for column in field.columns}
    return paths


def _explain(error: msgspec.ValidationError) -> str:
    """The library's message, with what may stand in that place."""
    message = str(error).replace("`$.", "`")
    if "unknown field" in message:
        keys = Field.__struct_encode_fields__ if " - at " in message else Schema.__struct_fields__
        return f"{message}. The keys are: {', '.join(keys)}."
    if message.endswith(".type`"):
        return f"{message}. The types are: {', '.join(FieldType)}."
    if message.endswith(".role`"):
        return f"{message}. The roles are: {', '.join(FieldRole)}."
    return message


def _title(name: str) -> str:
    words = name.replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]


def _check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise SchemaError(
            f"The name {name!r} must start with a letter and hold at most 64 letters, "
            "digits, hyphens and underscores."
        )


def _check_fields(fields: tuple[Field, ...], *, inside: Field | None) -> None:
    if len(fields) > MAX_FIELDS:
        raise SchemaError(f"There are {len(fields)} fields; the limit is {MAX_FIELDS}.")
    for name in _repeated(field.name.casefold() for field in fields):
        raise SchemaError(f"The field {name!r} is defined twice.")
    for field in fields:
        _check_name(field.name)
        if field.is_table and inside:
            raise SchemaError(f"The table {inside.name!r} cannot hold the table {field.name!r}.")
        if field.is_table != bool(field.columns):
            need = "needs columns" if field.is_table else "has columns but is not a table"
            raise SchemaError(f"The field {field.name!r} {need}.")
        if (field.type is FieldType.CHOICE) != bool(field.choices):
            need = "has choices but is not a choice" if field.choices else "needs choices"
            raise SchemaError(f"The field {field.name!r} {need}.")
        _check_fields(field.columns, inside=field)


def _check_sources(schema: Schema) -> None:
    for path, field in schema.paths.items():
        if field.is_table and (field.list_name or field.formula):
            raise SchemaError(f"The table {path!r} cannot have a list or a formula. A column can.")
        if field.list_name and field.formula:
            raise SchemaError(f"The field {path!r} has both a list and a formula.")
        if field.match_on and not field.list_name:
            raise SchemaError(f"The field {path!r} has match_on but no list.")
        for other in field.match_on:
            found = schema.paths.get(other)
            if (
                not found
                or found.is_table
                or other.rpartition(".")[0] not in ("", path.rpartition(".")[0])
            ):
                raise SchemaError(
                    f"The field {path!r} is matched on {other!r}, which is neither a field "
                    "nor a column of the same table."
                )


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def _known_locale(name: str) -> str:
    try:
        return str(Locale.parse(name.replace("-", "_")))
    except (ValueError, UnknownLocaleError) as error:
        raise SchemaError(f"The locale {name!r} is not known. Write it like en_GB.") from error
