"""Computed fields: a value that an expression of the rule language gives."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

from scoring.records import FORMULA, Record, Value
from scoring.rules.evaluation import Lookups, MissingColumn, RuleEvaluation
from scoring.rules.syntax import Node, RuleError, parse_formula
from scoring.schema import Field, FieldType, Schema, SchemaError

_PLACES = {FieldType.AMOUNT: Decimal("0.01"), FieldType.NUMBER: Decimal("0.000001")}


def check_formulas(schema: Schema) -> None:
    _formulas(schema)


def compute_fields(schema: Schema, record: Record, lookups: Lookups | None = None) -> None:
    """Set each computed field and cell of the record, whatever it held."""
    for path, tree in _formulas(schema):
        field, table = schema.paths[path], path.rpartition(".")[0]
        evaluation = RuleEvaluation(record, schema.locale, lookups)
        if not table:
            record.fields[path] = _computed(field, tree, evaluation, None)
        for at, row in enumerate(record.tables.get(table, ())):
            row.cells.pop(field.name, None)
            # An empty row stays empty, or a constant would turn it into a line.
            if row.cells and (value := _computed(field, tree, evaluation, at)):
                row.cells[field.name] = value


def _computed(
    field: Field, tree: Node, evaluation: RuleEvaluation, row: int | None
) -> Value | None:
    with suppress(MissingColumn, ArithmeticError):
        result = evaluation.value(tree, row)
        if result is not None and result != "":
            return Value(_written(result, field, tree), confidence=1.0, source=FORMULA)
    return None


def _written(result: Any, field: Field, tree: Node) -> str:
    if isinstance(result, bool):
        return str(result).lower()
    if not isinstance(result, Decimal):
        return str(result)
    if tree.name != "round":
        result = result.quantize(_PLACES[field.type], ROUND_HALF_UP)
        result = result.normalize() if field.type is FieldType.NUMBER else result
    return format(result or abs(result), "f")


@lru_cache(maxsize=128)
def _formulas(schema: Schema) -> tuple[tuple[str, Node], ...]:
    """Each after those that it uses."""
    trees = {}
    for path, field in schema.paths.items():
        if field.formula:
            try:
                trees[path] = parse_formula(field, schema.field(path.rpartition(".")[0]), schema)
            except RuleError as error:
                raise SchemaError(f"The formula of {path} cannot be used: {error}.") from error
    order = TopologicalSorter({path: set(_used(tree)) for path, tree in trees.items()})
    try:
        return tuple((path, trees[path]) for path in order.static_order() if path in trees)
    except CycleError as error:
        circle = ", ".join(error.args[1][1:])
        raise SchemaError(f"These formulas use one another in a circle: {circle}.") from error


def _used(node: Node) -> Iterator[str]:
    if node.field:
        yield node.path
    for argument in node.arguments:
        yield from _used(argument)
