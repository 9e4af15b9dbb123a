"""What many confirmed tables teach, whoever sent them."""

import msgspec


class Implied(msgspec.Struct, frozen=True, array_like=True):
    """The value that people usually enter where nothing is read, such as a quantity of 1.

    `printed` is for tables that do seem to print the column.
    """

    column: str
    value: str
    printed: bool


class TableModel(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`headings` maps a printed heading to its column; `left_out` holds labels of non-rows."""

    headings: dict[str, str] = {}
    left_out: tuple[str, ...] = ()
    implied: tuple[Implied, ...] = ()
    cell_weights: dict[str, float] = {}
    rows_weights: dict[str, float] = {}
