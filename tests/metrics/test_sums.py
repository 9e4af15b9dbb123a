"""Whatever has happened to some documents, their reports add up and equal a rebuild."""

import random
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise

import pytest
from django.core.management import CommandError, call_command

from documents.lifecycle import advance, mark_changed
from documents.models import Batch, Document, Stage, State
from metrics.catalogue import PAGES
from metrics.models import Outcome, OutcomeSum
from metrics.outcomes import bring_up_to_date, rebuild, sums
from tests.metrics.flows import (
    approve,
    arrive,
    audit,
    auto_approve,
    batch,
    give,
    person,
    report,
)
from tests.metrics.test_by_field import assert_holds, made_up
from workflow.erasure.erasing import erase

FIRST_DAY, DAYS = date(2026, 1, 20), 80
PRICES = {"monthly_running_cost": 100, "hourly_cost": 31, "error_cost": 7, "escaped_per_100": 3}
MONEY = ("documents", "cost", "saving", "hours_saved", "review_seconds", "audit_seconds", "fees")


def live_through(seed, after_each=lambda: None):
    chance = random.Random(seed)
    batches = [batch(), batch(), batch("note"), batch(is_test=True), batch(is_test=True)]
    for number in range(50):
        day = datetime(2026, 1, 20, 12, tzinfo=UTC) + timedelta(chance.randrange(DAYS))
        into = chance.choice(batches)
        more = {"created_at": day, "layout": chance.choice("xyz"), "fee": chance.choice("01")}
        if into.is_test:
            more |= {"gold": made_up(chance), "name": f"{number % 4}.pdf", "sha256": "ab"}
        document = arrive(into, made_up(chance), model_version=chance.choice([1, 2]), **more)
        for step in _steps(document, day, chance):
            step()
            after_each()


def _steps(document, day, chance):
    by, seconds = chance.choice(["rita", "omar"]), chance.choice([None, 10, 25.5, 61])
    way = chance.choice(["approve", "approve", "approve", "auto", "reject", "wait"])
    if way == "reject":
        reviewer = {"reviewer": person(by), "review_seconds": seconds, "finished_at": day}
        yield lambda: advance(document, State.REJECTED, **reviewer)
    if way in ("reject", "wait"):
        return
    if way == "auto":
        yield lambda: advance(auto_approve(document), State.AUTO_APPROVED, finished_at=day)
    else:
        yield lambda: approve(document, made_up(chance), by=by, seconds=seconds, finished_at=day)
    if not document.batch.is_test and chance.random() < 0.4:
        truth, keying = chance.choice([None, made_up(chance)]), chance.choice([None, 140])
        yield lambda: audit(document, truth, seconds=keying, rate=chance.choice([0.1, 0.5]))
    if chance.random() < 0.15:
        yield lambda: (give(document, Stage.FINAL, {}, "correction"), mark_changed(document))
    if not document.batch.is_test and chance.random() < 0.1:
        yield lambda: erase(document)


@pytest.mark.parametrize("seed", range(3))
def test_any_partition_sums_to_the_whole(manager, seed, monkeypatch):
    monkeypatch.setattr(sums, "MOST_UNSUMMED", [1000, 0, 12][seed])
    live_through(seed)
    cuts = [0, *sorted(random.Random(seed).sample(range(1, DAYS), 3)), DAYS]
    partitions = [
        [
            {"from": FIRST_DAY + timedelta(a), "to": FIRST_DAY + timedelta(b - 1)}
            for a, b in pairwise(cuts)
        ],
        [{"document_type": name} for name in ("bill", "note")],
        [{"batch": pk} for pk in Batch.objects.values_list("pk", flat=True)],
        [{"model": number} for number in (1, 2)],
    ]

    whole = report(manager, "roi", **PRICES)

    assert whole["running_cost"] == pytest.approx(100 * months_of_service())
    for queries in partitions:
        parts = [report(manager, "roi", **PRICES, **query) for query in queries]
        for name in MONEY:
            assert sum(part[name] for part in parts) == pytest.approx(whole[name]), (name, queries)
    for step in whole["trend"]:
        alone = report(manager, "roi", **PRICES, **{key: step[key] for key in ("from", "to")})
        assert alone["saving"] == pytest.approx(step["saving"])
    # Nobody reviewed the auto-approved documents, so they are the part that is left over.
    people = [report(manager, "roi", **PRICES, reviewer=name) for name in ("rita", "omar")]
    automatic = Outcome.objects.filter(state=State.AUTO_APPROVED, real_work=True)
    Document.objects.filter(pk__in=automatic.values("pk")).update(reviewer=person("nobody"))
    automatic.update(reviewer=person("nobody"))
    sums.forget_sums()
    people.append(report(manager, "roi", **PRICES, reviewer="nobody"))
    for name in MONEY:
        assert sum(part[name] for part in people) == pytest.approx(whole[name]), name


def months_of_service():
    """From the first document's day to the end of the last month with a delivery."""
    first = Document.objects.filter(batch__is_test=False).earliest("created_at").created_at.date()
    last = Outcome.objects.filter(real_work=True, state__endswith="approved").latest("at").at
    return (32 - first.day) / 31 + last.month - 1


def test_sums_that_followed_every_change_give_what_the_outcomes_do(manager, monkeypatch):
    def reports():
        queries = ({}, {"from": "2026-01-25", "to": "2026-03-10"}, {"reviewer": "rita"})
        queries += ({"batch": Batch.objects.earliest("pk").pk}, {"model": 1, "evaluation": "text"})
        found = [
            report(manager, name, **query) for name in (*PAGES, "summary") for query in queries
        ]
        for each in found:
            each.pop("backlog", None)
            for key in ("confidence", "values"):
                (each.get(key) or {}).pop("binned", None)
        return found

    monkeypatch.setattr(sums, "MOST_UNSUMMED", 0)
    live_through(7, bring_up_to_date)
    from_sums = reports()
    assert not Outcome.objects.filter(summed=False).exists()
    call_command("rebuild_outcomes", "--check")

    monkeypatch.setattr(sums, "MOST_UNSUMMED", 1000)
    rebuild()

    assert not OutcomeSum.objects.exists()
    assert_holds(from_sums, reports())


def test_a_check_notices_a_sum_that_is_wrong(installation, monkeypatch):
    monkeypatch.setattr(sums, "MOST_UNSUMMED", 0)
    approve(arrive(batch()))
    bring_up_to_date()
    OutcomeSum.objects.filter(monthly=True).update(field="{}")

    with pytest.raises(CommandError, match="sums"):
        call_command("rebuild_outcomes", "--check")


def test_the_learning_curve_of_a_long_history_is_made_of_days(manager, monkeypatch):
    live_through(1)
    singly = report(manager, "learning")
    monkeypatch.setattr("metrics.reports.learning.MOST_READ_SINGLY", 0)

    by_day = report(manager, "learning")

    for key in ("spp", "htp", "documents"):
        assert sum(step["efficiency"][key] for step in by_day["curve"]) == singly["efficiency"][key]
