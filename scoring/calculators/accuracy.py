"""`machine`, `machine_plus_human` and `paired`, for each evaluation asked for."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from scoring.measures.blocks import Block, accuracy_block, averages_block, share_block
from scoring.measures.intervals import Moments
from scoring.measures.outcomes import OUTCOMES, Evaluation, Tally, count_outcomes
from scoring.plugins import CountingCalculator, Document, Report

_Tallies = Counter[Tally]  # How many documents had each tally.
_Levels = dict[str, dict[str, _Tallies]]  # By level ("fields", "rows" ...), then by name.


class Accuracy(CountingCalculator):
    def count(self, document: Document) -> Sequence[Hashable]:
        keys: list[tuple[Any, ...]] = []
        for evaluation in self.settings.evaluations:
            keys += _tallies(document, evaluation, "machine")
            if document.final is not None:
                keys += _tallies(document, evaluation, "final")
                keys.append((evaluation, "paired", "all", "", document.compare(evaluation).tally))
        return keys

    def finish(self, total: Counter[Any]) -> Report:
        levels: dict[tuple[str, str], _Levels] = defaultdict(lambda: defaultdict(dict))
        for (evaluation, stage, level, name, tally), times in total.items():
            levels[evaluation, stage][level].setdefault(name, Counter())[tally] = times
        first, *others = self.settings.evaluations
        report = self._sides(first, levels)
        if others:
            report["evaluations"] = {str(other): self._sides(other, levels) for other in others}
        return report

    def _sides(self, evaluation: Evaluation, levels: dict[tuple[str, str], _Levels]) -> Report:
        final = self._block(levels[evaluation, "final"]["all"].get(""))
        beside = self._block(levels[evaluation, "paired"]["all"].get(""))
        sides: Report = {
            "machine": self._detailed(levels[evaluation, "machine"]),
            "machine_plus_human": self._detailed(levels[evaluation, "final"]),
            "paired": final and {"machine": beside, "machine_plus_human": final},
        }
        if evaluation is Evaluation.POSITION:
            if not (sides["machine"] and sides["machine"]["support"]):
                sides = dict.fromkeys(sides)  # With no true box, nothing could have been right.
            counts = levels[evaluation, "machine"]["left_out"].get("", Counter())
            sides["left_out"] = sum(tally.missed * times for tally, times in counts.items())
        return sides

    def _detailed(self, levels: _Levels) -> Block | None:
        block = self._block(levels["all"].get(""))
        if block is None:
            return None
        order = [*self.settings.fields, *(schema.name for schema in self.settings.schemas)]
        for level in ("fields", "rows", "tables", "types"):
            found = levels[level]
            blocks = {name: self._block(found[name]) for name in order if name in found}
            block[level] = {name: each for name, each in blocks.items() if each}
        flawed = sum(times for tally, times in levels["all"][""].items() if tally.edits)
        block["whole_documents"] = share_block(block["documents"] - flawed, block["documents"])
        block["averages"] = averages_block(block["fields"].values())
        return block

    def _block(self, tallies: _Tallies | None) -> Block | None:
        scored = {tally: times for tally, times in (tallies or {}).items() if any(tally)}
        moments = Moments.from_counts(OUTCOMES, scored)
        return accuracy_block(moments, self.settings.convention, self.settings.truth)


def _tallies(document: Document, evaluation: str, stage: str) -> list[tuple[Any, ...]]:
    compared = document.compare(evaluation, final=stage == "final")
    keys = [(evaluation, stage, "fields", *item) for item in compared.by_field.items()]
    keys.append((evaluation, stage, "all", "", compared.tally))
    for table, outcome in compared.tables.items():
        rows = count_outcomes([row.outcome for row in compared.rows if row.table == table])
        keys.append((evaluation, stage, "rows", table, rows))
        keys.append((evaluation, stage, "tables", table, count_outcomes([outcome])))
    if len(document.settings.schemas) > 1:
        keys.append((evaluation, stage, "types", document.schema.name, compared.tally))
    if compared.left_out:
        keys.append((evaluation, stage, "left_out", "", Tally(missed=compared.left_out)))
    return keys
