"""`expected_efficiency`, and with final values the observed `efficiency`."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from scoring.comparison import strict_points
from scoring.measures.blocks import POINTS, efficiency_block
from scoring.measures.intervals import Moments
from scoring.measures.outcomes import Points
from scoring.measures.touches import count_touches
from scoring.plugins import CountingCalculator, Document, Report
from scoring.record_input import find_schema


class Efficiency(CountingCalculator):
    def count(self, document: Document) -> Sequence[Hashable]:
        settings, compared, final = self.settings, document.compare(), document.final
        strict = strict_points(
            compared, document.gold, document.prediction, document.schema, settings.scope
        )
        keys = []
        if compared.cells:
            keys += [("expected", compared.tally.points), ("expected strict", strict)]
            keys.append(("expected weighted", compared.weighted_points))
        if final is not None and not final.auto_approved:
            schema = find_schema(final.type, settings.schemas) or document.schema
            touches = count_touches(
                document.prediction, final, schema, follow_ids=settings.follow_ids
            )
            keys += [("observed", touches.points), ("observed weighted", touches.weighted_points)]
        return keys

    def finish(self, total: Counter[Any]) -> Report:
        counts: dict[str, dict[Points, int]] = defaultdict(dict)
        for (kind, points), times in total.items():
            counts[kind][points] = times

        def moments(kind: str) -> Moments:
            return Moments.from_counts(POINTS, counts[kind])

        return {
            "efficiency": efficiency_block(
                moments("observed"), "reviewers", weighted=moments("observed weighted")
            ),
            "expected_efficiency": efficiency_block(
                moments("expected"),
                self.settings.truth,
                weighted=moments("expected weighted"),
                strict=moments("expected strict"),
            ),
        }
