"""The built-in calculator, which gives every block of the standard report."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from scoring.comparison import strict_points
from scoring.measures.document import FINAL, MACHINE, DocumentOutcome
from scoring.measures.outcomes import Evaluation
from scoring.measures.summary import Figures, details, sides
from scoring.measures.totals import OutcomeTotals
from scoring.measures.touches import count_touches
from scoring.plugins import Calculator, Document, Report
from scoring.record_input import find_schema


@dataclass
class _Result:
    """The documents without final values and those with them, and each field's largest error."""

    unchecked: OutcomeTotals
    checked: OutcomeTotals
    largest: dict[str, float] = field(default_factory=dict)

    def note_error(self, path: str, gap: float) -> None:
        self.largest[path] = max(gap, self.largest.get(path, 0))


class StandardReport(Calculator[_Result]):
    def measure(self, document: Document) -> _Result:
        return self.measure_all([document])

    def measure_all(self, documents: Sequence[Document]) -> _Result:
        outcomes = [(each.final is not None, self._outcome(each)) for each in documents]
        unchecked, checked = (
            OutcomeTotals.of(
                entry for kind, own in outcomes if kind == wanted for entry in own.entries()
            )
            for wanted in (False, True)
        )
        result = _Result(unchecked, checked)
        for value in (value for _, own in outcomes for value in own.values):
            if value.gap is not None:
                result.note_error(value.path, value.gap)
        return result

    def merge(self, total: _Result, part: _Result) -> _Result:
        total.unchecked.add(part.unchecked)
        total.checked.add(part.checked)
        for path, gap in part.largest.items():
            total.note_error(path, gap)
        return total

    def finish(self, total: _Result) -> Report:
        settings = self.settings
        scored = Figures(
            total.unchecked.add(total.checked),
            settings.truth,
            settings.convention,
            fields=settings.fields,
            types={schema.name: schema.name for schema in settings.schemas},
        )
        blocks: dict[str, Report] = {}
        for evaluation in map(str, settings.evaluations):
            own = replace(scored, evaluation=evaluation)
            blocks[evaluation] = {**sides(own, replace(own, totals=total.checked))}
            if evaluation == Evaluation.POSITION:
                blocks[evaluation]["left_out"] = own.without_box()
        report: Report = blocks.pop(settings.evaluations[0])
        report["efficiency"] = scored.efficiency()
        report |= details(scored, total.largest.__getitem__)
        if report["confidence"]:
            by_field = ((path, scored.confidence(path)) for path in settings.fields)
            report["confidence"]["fields"] = {path: own for path, own in by_field if own}
        return report | ({"evaluations": blocks} if blocks else {})

    def _outcome(self, document: Document) -> DocumentOutcome:
        settings, schema = self.settings, document.schema
        machine, final = document.prediction, document.final
        outcome = DocumentOutcome(schema.name)
        for evaluation in dict.fromkeys((Evaluation.VALUE, *settings.evaluations)):
            outcome.count(document.compare(evaluation), MACHINE, evaluation)
            if final is not None:
                outcome.count(document.compare(evaluation, final=True), FINAL, evaluation)
        compared = document.compare()
        strict = strict_points(compared, document.gold, machine, schema, settings.scope)
        outcome.explain(compared, machine, schema, strict)
        if final is not None and not final.auto_approved:
            final_schema = find_schema(final.type, settings.schemas) or schema
            outcome.review(
                count_touches(machine, final, final_schema, follow_ids=settings.follow_ids)
            )
        if document.labels:
            outcome.classified = document.labels[1], machine.type_confidence if machine else None
        return outcome
