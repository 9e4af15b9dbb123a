"""Says in plain words, with the numbers, why a rule failed."""

from decimal import Decimal
from typing import Any

from scoring.rules.evaluation import RuleEvaluation
from scoring.rules.syntax import PRECEDENCE, Kind, Node

_LONGEST_TEXT = 60
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_DATE_CLAIMS = {
    "<": "be before {1}",
    "<=": "be on or before {1}",
    ">": "be after {1}",
    ">=": "be on or after {1}",
}
_CLAIMS = {
    "==": "equal {1}",
    "!=": "differ from {1}",
    "<": "be less than {1}",
    "<=": "be at most {1}",
    ">": "be more than {1}",
    ">=": "be at least {1}",
    "near": "be within {2} of {1}",
    "filled": "be filled in",
    "listed": "be in its list",
    "matches": "match the pattern {1}",
    "iban": "be a valid IBAN",
    "vat": "be a valid VAT number",
}
_TERMS = {
    "sum": "the sum of {0}",
    "min": "the lowest {0}",
    "max": "the highest {0}",
    "count": "the count of {0}",
    "abs": "the size of {0}",
    "round": "{0} rounded",
    "default": "{0}",
    "len": "the length of {0}",
    "negate": "−{0}",
    "earlier": "the {0} of earlier documents with this {1}",
    "today": "today",
}


def explain(node: Node, row: int | None, evaluation: RuleEvaluation) -> str:
    sentence = _claim(node, row, evaluation, wanted=True)
    if node.name == "==" and node.arguments[0].kind is Kind.NUMBER:
        left, right = (evaluation.value(side, row) for side in node.arguments)
        sentence += f"; they differ by {_shown(abs(left - right))}"
    place = f"{node.table.title}, row {row + 1}: " if node.table and row is not None else ""
    return f"{place}{sentence[:1].upper()}{sentence[1:]}."


def _claim(node: Node, row: int | None, evaluation: RuleEvaluation, *, wanted: bool) -> str:
    if node.name == "not":
        return _claim(node.arguments[0], row, evaluation, wanted=not wanted)
    if node.name in ("and", "or"):
        joint = " and " if (node.name == "and") == wanted else ", or "
        return joint.join(_claim(side, row, evaluation, wanted=wanted) for side in node.arguments)
    terms = [_with_value(argument, row, evaluation) for argument in node.arguments]
    if node.name == "in":
        claim = "be one of " + ", ".join(terms[1:])
    else:
        claims = _CLAIMS | _DATE_CLAIMS if node.arguments[0].kind is Kind.DATE else _CLAIMS
        claim = claims[node.name].format(*terms)
    return f"{terms[0]} should {'' if wanted else 'not '}{claim}"


def _with_value(node: Node, row: int | None, evaluation: RuleEvaluation) -> str:
    value = evaluation.value(node, row)
    if value is None or node.name == "constant":
        return _term(node)
    if node.name in _SIGNS:
        return f"{_term(node)} ({_working(node, row, evaluation)} = {_shown(value)})"
    return f"{_term(node)} ({_shown(value)})"


def _term(node: Node) -> str:
    if node.name == "constant":
        return f"“{node.constant}”" if node.kind is Kind.TEXT else _shown(node.constant)
    if node.field:
        return node.field.title
    if node.name == "entry":
        return f"the listed {node.constant} of {_term(node.arguments[0])}"
    if node.name == "if":
        return " or ".join(map(_term, node.arguments[1:]))
    parts = [_grouped(node, part, _term(part)) for part in node.arguments]
    if node.name == "join":
        return " followed by ".join(parts)
    if node.name in _SIGNS:
        return f" {_SIGNS[node.name]} ".join(parts)
    inner = node.arguments[0] if node.is_aggregate else None
    where = f" in {inner.table.title}" if inner and inner.table and inner.kind != Kind.TABLE else ""
    return _TERMS[node.name].format(*parts) + where


def _working(node: Node, row: int | None, evaluation: RuleEvaluation) -> str:
    if node.name not in _SIGNS:
        return _shown(evaluation.value(node, row))
    parts = (_grouped(node, part, _working(part, row, evaluation)) for part in node.arguments)
    return f" {_SIGNS[node.name]} ".join(parts)


def _grouped(parent: Node, part: Node, text: str) -> str:
    if part.name not in _SIGNS:
        return text
    inner, outer = PRECEDENCE[part.name], PRECEDENCE.get(parent.name, PRECEDENCE["negate"])
    return (
        text if inner > outer or (inner == outer and part is parent.arguments[0]) else f"({text})"
    )


def _shown(value: Any) -> str:
    if isinstance(value, Decimal):
        return f"{value:.6f}" if -int(value.as_tuple().exponent) > 6 else f"{value:f}"
    text = str(value)
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
