"""How much goes straight through under the default settings, and whether the target holds.

    python -m benchmarks.auto_approval [--runs 200] [WORLD ...]

It runs the product's own statistics over a simulated extractor and simulated reviewers.
"""

import argparse
import statistics
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from typing import NamedTuple

import numpy as np

from scoring.measures.auto_approval import CheckedDocument, audit_chance, shows_target_missed, weigh

INVOICES, SENDERS = 3000, 60
TARGET, AUDIT_RATE = 0.99, 0.05
# Rules, sums and duplicates stop this share, whatever its confidence.
HARD_STOPS = 0.02
# One of a sender's invoices in this many begins a new layout.
LAYOUT_LASTS = 150


class World(NamedTuple):
    """The chance that a value is wrong is `settled` + `unknown` / 10 / the layout's reviews.

    Before the layout's first review it is `unknown`. A fifth of senders send scans, which settle
    at five times `settled`. No confidence shows `hidden` errors, nor a version's own quality.
    """

    unknown: float = 0.2
    settled: float = 0.002
    hidden: float = 0.0005
    overlooked: float = 0.1
    overlooked_when_sure: float = 0.1
    # The share of model versions that get 3% of values wrong, and are as sure as ever.
    bad_versions: float = 0.0


WORLDS = {
    "ordinary": World(),
    "accurate extractor": World(settled=0.001, hidden=0.0002),
    "weak extractor": World(settled=0.01),
    "overconfident": World(hidden=0.009),
    "careless reviewers": World(hidden=0.009, overlooked=0.6, overlooked_when_sure=0.6),
    "trusting reviewers": World(hidden=0.009, overlooked_when_sure=0.5),
    "blindly trusting reviewers": World(hidden=0.009, overlooked_when_sure=1),
    "bad versions": World(bad_versions=0.3),
}


class SimulatedRun(NamedTuple):
    straight_through: float
    right: float | None
    first_passed: int | None
    switched_off: bool
    audits: int


def simulate(seed: int, world: World, reweigh_after: int = 25) -> SimulatedRun:
    random = np.random.default_rng(seed)
    volume = 1 / np.arange(1, SENDERS + 1)
    # Half of the senders are there from the start, and the others arrive along the way.
    arrives = random.integers(0, INVOICES * 0.9, SENDERS) * (random.random(SENDERS) < 0.5)
    arrives[arrives.argmin()] = 0
    settled = world.settled * np.where(random.random(SENDERS) < 0.2, 5, 1)
    layout_reviews, is_confirmed = np.zeros(SENDERS), np.zeros(SENDERS, bool)
    evidence, passed, audits, first_passed, drawn = [], [], [], None, Counter()
    version, quality, hidden, reviews, trains_at, due, is_on = 0, 1.0, world.hidden, 0, 5, 0, True

    for number in range(INVOICES):
        if reviews >= trains_at:
            # As the service retrains: after half as many again, and past 500 after a tenth.
            trains_at = reviews + max(10, reviews // (2 if reviews < 500 else 10))
            version, quality, due = version + 1, random.lognormal(0, 0.2), 0
            hidden = 0.03 if random.random() < world.bad_versions else world.hidden
        if number >= due:
            choice, records = weigh(evidence, TARGET, version)
            due = number + (5 if choice.on_probation else reweigh_after)
        shares = np.cumsum(volume * (arrives <= number))
        sender = int(np.searchsorted(shares, random.random() * shares[-1], "right"))
        if random.random() < 1 / LAYOUT_LASTS:
            layout_reviews[sender] = 0
        seen = layout_reviews[sender]
        chance = settled[sender] + world.unknown / 10 / seen if seen else world.unknown
        values, errors, confidence = _extract(random, chance, quality, hidden)

        is_sure = records.credited(sender, confidence) >= (choice.threshold or 2)
        is_stopped = not is_confirmed[sender] or random.random() < HARD_STOPS
        draw = random.random()
        document = CheckedDocument(values, errors, confidence, False, sender, version)
        if is_on and is_sure and not is_stopped:
            passed.append(document)
            first_passed = first_passed or number + 1
            if draw >= AUDIT_RATE:
                continue
            audits.append(document)
            latest = (audits, audits[-20:]) if errors else ()
            is_on = not any(shows_target_missed(each, TARGET) for each in latest)
        else:
            overlooked = world.overlooked_when_sure if confidence > 0.9 else world.overlooked
            missed = int(random.binomial(errors, overlooked))
            chance = audit_chance(AUDIT_RATE, confidence, drawn)
            is_audited = draw < chance
            drawn[chance] += is_audited
            by_review = document._replace(errors=errors - missed, by_review=True)
            document = document._replace(missed=missed) if is_audited else by_review
            reviews, is_confirmed[sender] = reviews + 1, True
            layout_reviews[sender] += 1
        evidence.append(document)
        records.note(document)

    values = sum(each.values for each in passed)
    right = 1 - sum(each.errors for each in passed) / values if passed else None
    return SimulatedRun(
        len(passed) / INVOICES, right, first_passed, not is_on, len(audits) + drawn.total()
    )


def _extract(random, chance: float, quality: float, hidden: float) -> tuple[int, int, float]:
    """A document's values, errors and lowest confidence. Its errors come together."""
    values = 8 + 4 * int(random.integers(1, 6))
    chance = min(0.9, chance * random.lognormal(-0.5, 1))
    # Most values are easy, and a few carry the doubt. Confidences are out by a factor of about 2.
    doubts = random.beta(0.1, 0.1 * (1 - chance) / chance, values)
    errors = int((random.random(values) < doubts * quality + hidden).sum())
    stated = (doubts * random.lognormal(0, 0.7, values)).max()
    return values, errors, 1 - min(float(stated), 0.99)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("worlds", nargs="*", default=list(WORLDS), metavar="WORLD")
    arguments = parser.parse_args()
    for name in arguments.worlds:
        with ProcessPoolExecutor() as pool:
            runs = list(pool.map(simulate, range(arguments.runs), repeat(WORLDS[name])))
        shares = [run.straight_through for run in runs]
        on = [run for run in runs if run.first_passed]
        print(
            f"{name}: straight through {statistics.mean(shares):.1%} on average, "
            f"median {statistics.median(shares):.1%}, least {min(shares):.1%}; "
            f"{statistics.mean(run.audits for run in runs):.0f} audits; "
            f"turned on in {len(on)} of {len(runs)}, "
            f"switched off in {sum(run.switched_off for run in runs)}, "
            f"missed the target in {sum(run.right < TARGET for run in on)}"
        )
        if on:
            print(
                f"  first at invoice {statistics.median(run.first_passed for run in on):.0f}, "
                f"values right {statistics.median(run.right for run in on):.2%} (medians), "
                f"at worst {min(run.right for run in on):.2%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
