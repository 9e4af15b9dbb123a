"""The type's rules as evidence: where the values break one, one of them is probably wrong.

Each explanation of a broken rule has odds against "all these values are right". An alternative
that would mend the rule has its own odds, a value that was never found has what doubt is left, and
the document itself may break the rule. A rule that holds changes nothing.
"""

from dataclasses import dataclass

from msgspec.structs import replace

from scoring.records import E_INVOICE, Record, Value
from scoring.rules import Failure, failed_rules
from scoring.schema import Schema

# How often a document that was read right breaks a rule.
_REALLY_BROKEN = 0.03
# How often the right value, where it is not among the alternatives, would mend the rule.
_UNSEEN_MENDS = 0.5
_MOST_RULES = 10


@dataclass(frozen=True)
class _Suspect:
    """A field, with the odds that it is to blame, and those of each alternative."""

    name: str
    value: Value
    unseen: float
    alternatives: list[float]

    @property
    def odds(self) -> float:
        return self.unseen + sum(self.alternatives)


def obey_rules(schema: Schema, record: Record) -> None:
    """Revise the fields of broken rules: a likely alternative takes over, or confidence falls."""
    failures = failed_rules(schema, record)
    for rule in list(dict.fromkeys(each.rule for each in failures if each.fields))[:_MOST_RULES]:
        if failure := next((each for each in failures if each.rule == rule), None):
            _revise(schema, record, failure, {each.rule for each in failures} - {rule})
            failures = failed_rules(schema, record)


def _revise(schema: Schema, record: Record, failure: Failure, others: set[str]) -> None:
    def mends(name: str, alternative: Value) -> bool:
        changed = replace(record, fields=record.fields | {name: alternative})
        return all(each.rule in others for each in failed_rules(schema, changed))

    suspects = []
    for name in failure.fields:
        if (value := record.fields.get(name)) and value.confidence and value.source != E_INVOICE:
            chances = [other.confidence or 0 for other in value.alternatives]
            odds = [
                chance / value.confidence * (1 if mends(name, other) else _REALLY_BROKEN)
                for chance, other in zip(chances, value.alternatives, strict=True)
            ]
            suspects.append(_Suspect(name, value, _unseen(value, sum(chances)), odds))
    cells = (record.tables[table][row].cells.get(column) for table, row, column in failure.cells)
    total = (
        _REALLY_BROKEN
        + sum(each.odds for each in suspects)
        + sum(map(_unseen, filter(None, cells)))
    )
    for suspect in suspects:
        record.fields[suspect.name] = _likeliest(suspect, total)


def _unseen(value: Value, offered: float = 0) -> float:
    confidence = value.confidence or 1
    return _UNSEEN_MENDS * max(1 - confidence - offered, 0) / confidence


def _likeliest(suspect: _Suspect, total: float) -> Value:
    value = suspect.value
    # Blame that goes to another field must not make this one surer than it was.
    kept = min(1 - suspect.odds / total, value.confidence or 1)
    chances = [kept, *(odds / total for odds in suspect.alternatives)]
    values = [
        replace(each, confidence=round(chance, 4), alternatives=())
        for each, chance in zip((value, *value.alternatives), chances, strict=True)
    ]
    # A confirmed text that the print contradicts is only ever offered.
    best = max(
        values, key=lambda each: (each.confidence or 0) * (each is values[0] or not each.source)
    )
    rest = sorted((each for each in values if each is not best), key=lambda v: -(v.confidence or 0))
    return replace(best, alternatives=tuple(rest))
