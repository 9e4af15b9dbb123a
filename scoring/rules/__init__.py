"""A document type's rules: checked when the type is saved, evaluated as a record is edited."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import msgspec

from scoring.records import Record
from scoring.rules.evaluation import Lookups, MissingColumn, RuleEvaluation
from scoring.rules.formulas import check_formulas
from scoring.rules.syntax import Node, RuleError, parse_rule
from scoring.rules.wording import explain
from scoring.schema import Schema, SchemaError

MAX_RULES = 100


class RuleCell(NamedTuple):
    table: str
    row: int
    """The row's position in the record, from 0."""
    column: str


class Failure(msgspec.Struct, frozen=True):
    """A rule that a record breaks. `fields` names scalar fields only; `cells` the table cells."""

    rule: str
    message: str
    fields: tuple[str, ...] = ()
    cells: tuple[RuleCell, ...] = ()


def check_rules(schema: Schema) -> None:
    """Raise SchemaError for the first rule or formula that cannot be evaluated."""
    _parsed(schema)
    check_formulas(schema)


def failed_rules(schema: Schema, record: Record, lookups: Lookups | None = None) -> list[Failure]:
    """The rules that the record breaks. A rule about rows fails once for each row that does."""
    evaluation = RuleEvaluation(record, schema.locale, lookups)
    failures = []
    for rule, tree in _parsed(schema):
        try:
            failures += [
                _failure(rule, evaluation.culprit(tree, row), row, evaluation)
                for row in evaluation.rows(tree)
                if evaluation.value(tree, row) is False
            ]
        except MissingColumn as error:
            failures.append(Failure(rule, f"The rule `{rule}` cannot be checked. {error}"))
    return failures


def check_condition(text: str, schema: Schema) -> None:
    """Raise SchemaError unless the text can be evaluated as a rule of this type."""
    _tree(text, schema)


def condition_holds(
    text: str, schema: Schema, record: Record, lookups: Lookups | None = None
) -> bool | None:
    """True if it holds for the record or any of its rows, and None if that cannot be known."""
    tree, evaluation = _tree(text, schema), RuleEvaluation(record, schema.locale, lookups)
    try:
        results = {evaluation.value(tree, row) for row in evaluation.rows(tree)}
    except MissingColumn:
        return None
    return True if True in results else None if None in results else False


@lru_cache(maxsize=128)
def _parsed(schema: Schema) -> tuple[tuple[str, Node], ...]:
    if len(schema.rules) > MAX_RULES:
        raise SchemaError(f"There are {len(schema.rules)} rules; the limit is {MAX_RULES}.")
    return tuple((rule, _tree(rule, schema)) for rule in schema.rules)


@lru_cache(maxsize=512)
def _tree(rule: str, schema: Schema) -> Node:
    try:
        return parse_rule(rule, schema)
    except RuleError as error:
        shown = rule if len(rule) <= 120 else rule[:117] + "..."
        raise SchemaError(f"The rule `{shown}` cannot be used: {error}.") from error


def _failure(rule: str, node: Node, row: int | None, evaluation: RuleEvaluation) -> Failure:
    places = dict.fromkeys(_places(node, row, evaluation))
    return Failure(
        rule=rule,
        message=explain(node, row, evaluation),
        fields=tuple(place for place in places if isinstance(place, str)),
        cells=tuple(place for place in places if isinstance(place, RuleCell)),
    )


def _places(node: Node, row: int | None, evaluation: RuleEvaluation) -> Iterator[str | RuleCell]:
    if node.field and not node.field.is_table:
        if node.table and row is not None:
            yield RuleCell(node.table.name, row, node.field.name)
        else:
            yield node.field.name
    for argument in node.arguments:
        if not node.is_aggregate:
            yield from _places(argument, row, evaluation)
        elif row is None:
            # A rule about one row points at that row, not at the whole column for each row.
            for each in evaluation.rows(argument):
                yield from _places(argument, each, evaluation)
