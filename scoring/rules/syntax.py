"""Parses a rule into a typed tree. Nothing that a user writes is ever run as Python."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from enum import StrEnum
from typing import Any

import re2

from scoring.rules.check_digits import knows_vat_of
from scoring.schema import Field, FieldType, Schema

MAX_LENGTH = 500
MAX_DEPTH = 40
MAX_PATTERN_BYTES = 4 << 20


class RuleError(ValueError):
    """The cause, as a clause that follows the rule's text."""


class Kind(StrEnum):
    NUMBER = "a number"
    DATE = "a date"
    TEXT = "text"
    CONDITION = "a condition"
    TABLE = "a table"


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """An operator or function with its arguments, a "field", a "constant" or an "entry".

    An entry is a cell of the list entry that its argument names, and `constant` is its column.
    `table` is set where the node has a value for each row of that table.
    """

    name: str
    kind: Kind
    arguments: tuple["Node", ...] = ()
    table: Field | None = None
    field: Field | None = None
    constant: Any = None
    depth: int = 1

    @property
    def path(self) -> str:
        assert self.field
        return f"{self.table.name}.{self.field.name}" if self.table else self.field.name

    @property
    def is_aggregate(self) -> bool:
        return self.name in AGGREGATES


NUMBER, DATE, TEXT, CONDITION, TABLE = Kind
KINDS = {FieldType.AMOUNT: NUMBER, FieldType.NUMBER: NUMBER, FieldType.DATE: DATE}
AGGREGATES = ("sum", "min", "max", "count")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
PRECEDENCE = {"or": 1, "and": 2, "not": 3, "in": 4, "+": 5, "-": 5, "*": 6, "/": 6, "negate": 7}
PRECEDENCE |= dict.fromkeys(COMPARISONS, 4)

Signatures = dict[tuple[Kind, ...], Kind]
_ORDERED: Signatures = {(NUMBER, NUMBER): CONDITION, (DATE, DATE): CONDITION}
OPERATORS: dict[str, Signatures] = {
    "+": {(NUMBER, NUMBER): NUMBER, (DATE, NUMBER): DATE},
    "-": {(NUMBER, NUMBER): NUMBER, (DATE, NUMBER): DATE, (DATE, DATE): NUMBER},
    "*": {(NUMBER, NUMBER): NUMBER},
    "/": {(NUMBER, NUMBER): NUMBER},
    "negate": {(NUMBER,): NUMBER},
    **dict.fromkeys(("<", "<=", ">", ">="), _ORDERED),
    **{name: {**_ORDERED, (TEXT, TEXT): CONDITION} for name in ("==", "!=")},
    **{name: {(CONDITION, CONDITION): CONDITION} for name in ("and", "or")},
    "not": {(CONDITION,): CONDITION},
}
FUNCTIONS: dict[str, Signatures] = {
    "sum": {(NUMBER,): NUMBER},
    "min": {(NUMBER,): NUMBER, (DATE,): DATE},
    "max": {(NUMBER,): NUMBER, (DATE,): DATE},
    "count": {(kind,): NUMBER for kind in (TABLE, NUMBER, DATE, TEXT)},
    "abs": {(NUMBER,): NUMBER},
    "round": {(NUMBER,): NUMBER, (NUMBER, NUMBER): NUMBER},
    "near": {(NUMBER, NUMBER, NUMBER): CONDITION},
    "default": {(NUMBER, NUMBER): NUMBER, (DATE, DATE): DATE, (TEXT, TEXT): TEXT},
    "filled": {(kind,): CONDITION for kind in (NUMBER, DATE, TEXT)},
    "if": {(CONDITION, kind, kind): kind for kind in (TEXT, NUMBER, DATE)},
    "join": {(TEXT,) * count: TEXT for count in (2, 3, 4, 5)},
    "listed": {(TEXT,): CONDITION},
    "earlier": {(NUMBER, TEXT): NUMBER},
    "len": {(TEXT,): NUMBER},
    "today": {(): DATE},
    "matches": {(TEXT, TEXT): CONDITION},
    "iban": {(TEXT,): CONDITION},
    "vat": {(TEXT,): CONDITION, (TEXT, TEXT): CONDITION},
}

_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_STRING = re.compile(r"\"[^\"]*\"|'[^']*'|“[^”]*”")
_HYPHENATED = re.compile(r"[^\W\d][\w-]*")
_WORD = re.compile(r"\w+")
_OPERATOR = re.compile(r"==|!=|<=|>=|[-+*/<>=]|(?:and|or|in)\b", re.IGNORECASE)
_NOT = re.compile(r"not\b", re.IGNORECASE)
_CALL = re.compile(r"([^\W\d]\w*)\s*\(")


def parse_rule(rule: str, schema: Schema) -> Node:
    tree = _parse(rule, schema)
    if tree.kind is not CONDITION:
        raise RuleError(f"it gives {tree.kind}, and a rule must compare or check something")
    return tree


def parse_formula(field: Field, table: Field | None, schema: Schema) -> Node:
    """The formula of a field, or of a column of `table`."""
    wanted = CONDITION if field.type is FieldType.FLAG else KINDS.get(field.type, TEXT)
    tree = _as(_parse(field.formula, schema), wanted)
    if tree.kind is not wanted:
        raise RuleError(f"it gives {tree.kind}, and the field holds {wanted}")
    if tree.table and tree.table != table:
        raise RuleError(f"it has a value for each row of {tree.table.name}: put it inside sum()")
    return tree


def _parse(text: str, schema: Schema) -> Node:
    if len(text) > MAX_LENGTH:
        raise RuleError(f"it has {len(text)} characters, and the limit is {MAX_LENGTH}")
    parser = _Parser(text, schema)
    tree = parser.expression(0, depth=0)
    if parser.rest:
        raise parser.expected("an operator")
    return tree


class _Parser:
    def __init__(self, rule: str, schema: Schema) -> None:
        self.rest = rule.strip()
        self.schema = schema

    def expression(self, floor: int, *, depth: int) -> Node:
        _check_depth(depth)
        left = self.operand(depth + 1)
        while found := _OPERATOR.match(self.rest):
            name = "==" if found[0] == "=" else found[0].lower()
            if PRECEDENCE[name] <= floor:
                break
            self.advance(found.end())
            if name == "in":
                left = _membership(left, self.bracketed(depth + 1))
            else:
                left = _apply(name, left, self.expression(PRECEDENCE[name], depth=depth + 1))
        return left

    def operand(self, depth: int) -> Node:
        if found := self.take(_DAY):
            return _day(found[0])
        if found := self.take(_NUMBER):
            return Node("constant", NUMBER, constant=Decimal(found[0]))
        if found := self.take(_STRING):
            return Node("constant", TEXT, constant=found[0][1:-1])
        if self.skip("-"):
            return _apply("negate", self.expression(PRECEDENCE["negate"], depth=depth))
        if self.take(_NOT):
            return _apply("not", self.expression(PRECEDENCE["not"], depth=depth))
        if self.skip("("):
            inner = self.expression(0, depth=depth)
            self.require(")")
            return inner
        if found := self.take(_CALL):
            return _call(found[1].lower(), self.listed(")", depth))
        node = self.reference()
        return self.entry(node) if self.skip(".") else node

    def entry(self, key: Node) -> Node:
        assert key.field
        if not key.field.list_name:
            raise RuleError(f"{key.field.name} has no list, so nothing can follow its name")
        if not (column := self.take(_STRING) or self.take(_WORD)):
            raise self.expected(f"a column of the list {key.field.list_name}")
        return _node("entry", TEXT, (key,), column[0].strip("\"'“”"))

    def reference(self) -> Node:
        field = self.name(self.schema.fields, "field", self.schema.tables)
        if not field.is_table:
            return Node("field", KINDS.get(field.type, TEXT), field=field)
        if not self.skip("."):
            return Node("field", TABLE, table=field, field=field)
        column = self.name(field.columns, f"column of {field.name}")
        return Node("field", KINDS.get(column.type, TEXT), table=field, field=column)

    def name(self, fields: tuple[Field, ...], what: str, tables: tuple[Field, ...] = ()) -> Field:
        """The longest name that fits, since a hyphen is a minus and may also be in a name."""
        found = _HYPHENATED.match(self.rest)
        if not found:
            raise self.expected("a value")
        known = {field.name.casefold(): field for field in fields}
        word = found[0]
        while word.casefold() not in known:
            if "-" not in word:
                columns = {
                    c.name.casefold(): f"{t.name}.{c.name}" for t in tables[::-1] for c in t.columns
                }
                hint = _hint(word, columns | {name: name for name in known})
                raise RuleError(f"there is no {what} called {word!r}{hint}")
            word = word.rpartition("-")[0]
        self.advance(len(word))
        return known[word.casefold()]

    def bracketed(self, depth: int) -> list[Node]:
        if self.skip("("):
            return self.listed(")", depth)
        self.require("[")
        return self.listed("]", depth)

    def listed(self, closing: str, depth: int) -> list[Node]:
        nodes: list[Node] = []
        while not self.skip(closing):
            if nodes and not self.skip(","):
                raise self.expected(f"a comma or {closing!r}")
            nodes.append(self.expression(0, depth=depth))
        return nodes

    def advance(self, count: int) -> None:
        self.rest = self.rest[count:].lstrip()

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.rest):
            self.advance(found.end())
        return found

    def skip(self, mark: str) -> bool:
        if present := self.rest.startswith(mark):
            self.advance(len(mark))
        return present

    def require(self, mark: str) -> None:
        if not self.skip(mark):
            raise self.expected(repr(mark))

    def expected(self, what: str) -> RuleError:
        where = f"at {self.rest[:20]!r}" if self.rest else "at the end"
        return RuleError(f"{what} is expected {where}")


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise RuleError(f"it is nested more than {MAX_DEPTH} levels deep")


def _hint(word: str, known: dict[str, str]) -> str:
    """`known` gives what to write for each name."""
    close = get_close_matches(word.casefold(), known, n=1)
    return f" (did you mean {known[close[0]]!r}?)" if close else ""


def _day(text: str) -> Node:
    try:
        return Node("constant", DATE, constant=date.fromisoformat(text))
    except ValueError as error:
        raise RuleError(f"{text} is not a date") from error


def _node(name: str, kind: Kind, arguments: tuple[Node, ...], constant: Any = None) -> Node:
    tables = {node.table.name: node.table for node in arguments if node.table}
    if len(tables) > 1:
        raise RuleError(f"it mixes the rows of {' and '.join(tables)}")
    if name in AGGREGATES and not tables:
        raise RuleError(f"{name} needs a table's column, as in {name}(items.amount)")
    depth = 1 + max((node.depth for node in arguments), default=0)
    _check_depth(depth)
    table = None if name in AGGREGATES else next(iter(tables.values()), None)
    return Node(name, kind, arguments, table=table, constant=constant, depth=depth)


def _apply(name: str, *arguments: Node, constant: Any = None) -> Node:
    signatures = OPERATORS.get(name) or FUNCTIONS[name]
    given = tuple(node.kind for node in arguments)
    for kinds in () if given in signatures else signatures:
        fitted = tuple(map(_as, arguments, kinds))
        if len(kinds) == len(arguments) and tuple(node.kind for node in fitted) == kinds:
            return _node(name, signatures[kinds], fitted, constant)
    if given not in signatures:
        takes = ", or ".join(" and ".join(kinds) or "nothing" for kinds in signatures)
        shown = "-" if name == "negate" else name
        raise RuleError(f"`{shown}` takes {takes}, but has {' and '.join(given) or 'nothing'}")
    return _node(name, signatures[given], arguments, constant)


def _as(node: Node, kind: Kind) -> Node:
    """A list's cells are text, and are read as a number or a date where one belongs."""
    return replace(node, kind=kind) if node.name == "entry" and kind in (NUMBER, DATE) else node


def _membership(left: Node, options: list[Node]) -> Node:
    if not options:
        raise RuleError("the list after `in` is empty")
    left = _as(left, options[0].kind)
    if left.kind in (CONDITION, TABLE) or any(node.kind is not left.kind for node in options):
        raise RuleError("`in` takes a value and a list of values of the same kind")
    return _node("in", CONDITION, (left, *options))


def _call(name: str, arguments: list[Node]) -> Node:
    if name not in FUNCTIONS:
        hint = _hint(name, {each: each for each in FUNCTIONS})
        raise RuleError(f"there is no function called {name!r}{hint}")
    node = _apply(name, *arguments)
    if name in ("filled", "default") and not (arguments[0].field or arguments[0].name == "entry"):
        raise RuleError(f"{name} takes a field or a column first")
    key = arguments[-1].field if arguments else None
    if name in ("listed", "earlier") and not (key and key.list_name):
        raise RuleError(f"{name} must end with a field or a column that has a list")
    if name == "earlier" and not (
        all(each.field for each in arguments) and arguments[0].table == arguments[1].table
    ):
        raise RuleError("earlier takes two fields, or two columns of one table")
    if name not in ("matches", "vat") or len(arguments) == 1:
        return node
    if arguments[1].name != "constant":
        raise RuleError(f"the second argument of {name} must be written in quotes")
    prepare = _pattern if name == "matches" else _country
    return _apply(name, *arguments, constant=prepare(arguments[1].constant))


def _pattern(text: str) -> Any:
    """RE2 matches in time proportional to the text, whatever the pattern."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = MAX_PATTERN_BYTES
    try:
        return re2.compile(text, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise RuleError(f"the pattern is not valid ({cause})") from error


def _country(code: str) -> str:
    if not knows_vat_of(code):
        raise RuleError(f"no VAT check is known for the country {code!r}")
    return code.upper()
