"""How often the whole-flow intervals cover the truth, where only unsure documents are reviewed.

python -m benchmarks.report_coverage [--runs 2000]

Each run makes a flow with known error rates and hands it to the code behind the reports.
"""

import argparse
import os
import tempfile
from datetime import date
from typing import NamedTuple

import django
import numpy as np

# Documents are sure or unsure. Each has its own error rate, so its errors come together.
SURE_SHARE = 0.6
ERROR_RATES = {"sure": 0.01, "unsure": 0.15}
SPREAD = 8


class Scenario(NamedTuple):
    documents: int = 4000
    # In the first and the second half of the flow.
    audit_rates: tuple[float, float] = (0.05, 0.05)
    reviewers_miss: float = 0.1
    disputes_settled: float = 1


SCENARIOS = {
    "4,000 documents, 5% audited": Scenario(),
    "1,500 documents, 5% audited": Scenario(documents=1500),
    "20,000 documents, 5% audited": Scenario(documents=20_000),
    "Perfect reviewers": Scenario(reviewers_miss=0),
    "Audit rate cut from 20% to 3% half way": Scenario(audit_rates=(0.2, 0.03)),
    "Half of the disputes unsettled": Scenario(documents=8000, disputes_settled=0.5),
}


def coverage(scenario: Scenario, runs: int) -> dict[str, float]:
    """The share of runs in which each interval held the true share of values that are right."""
    from metrics.analysis.flow import estimate

    sure, unsure = SURE_SHARE * ERROR_RATES["sure"], (1 - SURE_SHARE) * ERROR_RATES["unsure"]
    true = {
        "machine": 1 - sure - unsure,
        "machine_plus_human": 1 - sure - unsure * scenario.reviewers_miss,
    }
    covered = dict.fromkeys(true, 0)
    for seed in range(runs):
        found = estimate(_flow(scenario, np.random.default_rng(seed)), "standard", "value")
        for side, share in true.items():
            low, high = found[side]["intervals"]["precision"]
            covered[side] += low <= share <= high
    return {side: times / runs for side, times in covered.items()}


def _flow(scenario: Scenario, chance: np.random.Generator):
    from metrics.analysis.selection import OutcomeSelection, Part
    from metrics.models import Outcome
    from metrics.outcomes.sums import Category
    from scoring.measures.document import tallies

    count = scenario.documents
    sure = chance.random(count) < SURE_SHARE
    mean = np.where(sure, ERROR_RATES["sure"], ERROR_RATES["unsure"])
    values = chance.integers(6, 30, count)
    errors = chance.binomial(values, chance.beta(mean * SPREAD, (1 - mean) * SPREAD))
    left = np.where(sure, errors, chance.binomial(errors, scenario.reviewers_miss))
    rates = np.where(np.arange(count) < count / 2, *scenario.audit_rates)
    drawn = chance.random(count) < rates
    settled = drawn & ((left == 0) | (chance.random(count) < scenario.disputes_settled))
    # Without an audit, the only errors that anyone knows of are those that the reviewer mended.
    known = np.where(settled, errors, errors - left)
    audits = np.select([~drawn, ~settled, left > 0], ["", "unsettled", "settled"], "agreed")
    parts = []
    for automatic, audit, rate in set(
        zip(sure.tolist(), audits.tolist(), rates.tolist(), strict=True)
    ):
        alike = (sure == automatic) & (audits == audit) & (rates == rate)
        checked = audit in ("agreed", "settled")
        outcome = Outcome(
            real_work=True,
            automatic=automatic,
            state="auto_approved" if automatic else "approved",
            truth="audit" if checked else "" if automatic else "review",
            final_checked=checked,
            audit=audit,
            audit_rate=rate,
        )
        parts.append(part := Part(Category.of(outcome), date.min, int(alike.sum()), 0))
        for stage, wrong in (("machine", known[alike]), ("final", left[alike])):
            pairs = zip((values[alike] - wrong).tolist(), wrong.tolist(), strict=True)
            part.entries[tallies(stage, "value")] = [(1, (*pair, 0, 0, 0)) for pair in pairs]
    return OutcomeSelection(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(TOUCHPOINT_DATA=folder, DJANGO_SETTINGS_MODULE="touchpoint.settings")
        django.setup()
        for name, scenario in SCENARIOS.items():
            shares = coverage(scenario, runs)
            print(name, *(f"{side} {share:.1%}" for side, share in shares.items()), sep=" | ")


if __name__ == "__main__":
    main()
