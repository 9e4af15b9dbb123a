from collections import Counter

import numpy as np
import pytest
from scipy.stats import beta

from benchmarks.auto_approval import WORLDS, simulate
from scoring.measures.auto_approval import (
    CheckedDocument,
    SenderRecords,
    Target,
    audit_chance,
    choose_threshold,
    replay_auto_approval,
    shows_target_missed,
    weigh,
)


def perfect(count, confidence=0.99, **options):
    return [CheckedDocument(8, 0, confidence, **options)] * count


def test_299_flawless_documents_show_99_percent_and_298_do_not():
    assert choose_threshold(perfect(299), 0.99).threshold == 0.99
    assert choose_threshold(perfect(298), 0.99).threshold is None


def test_with_one_value_a_document_the_bound_is_clopper_pearsons():
    choice = choose_threshold([CheckedDocument(1, 0)] * 195 + [CheckedDocument(1, 1)] * 5, 0.9)

    assert choice.lower_bound == pytest.approx(1 - beta.ppf(0.95, 6, 195))


def test_it_says_about_how_much_more_evidence_it_needs():
    assert choose_threshold([], 0.99).more_needed == 299
    assert 199 <= choose_threshold(perfect(100), 0.99).more_needed <= 210
    assert choose_threshold([CheckedDocument(8, 1, 0.99)] * 500, 0.99).more_needed is None


def test_fields_empty_on_both_sides_are_no_evidence():
    assert choose_threshold([CheckedDocument(0, 0, 1.0)] * 1000, 0.99).threshold is None


def test_the_threshold_stops_above_the_documents_that_are_wrong():
    evidence = perfect(400) + perfect(100, 0.9) + [CheckedDocument(8, 4, 0.6)] * 100

    choice = choose_threshold(evidence, 0.99)

    assert (choice.threshold, choice.documents, choice.share) == (0.9, 500, 500 / 600)


def test_reviews_count_only_as_far_as_audits_show_reviewers_to_catch_errors():
    reviews = perfect(420, by_review=True) + perfect(80, missed=0)

    def audits(missed):
        return [CheckedDocument(8, 2, 0.5, missed=missed)] * 20

    assert choose_threshold(reviews, 0.99).threshold is None
    assert choose_threshold(reviews + perfect(100, missed=0), 0.99).threshold is None
    assert choose_threshold(reviews + audits(0), 0.99).threshold == 0.99
    assert choose_threshold(reviews + audits(1), 0.99).threshold is None
    assert choose_threshold(reviews + audits(2), 0.99).catch_rate is None


def test_a_clean_record_divides_the_doubt_until_an_error_or_a_changed_layout():
    records = SenderRecords()
    for document in perfect(9, 0.9, sender="acme"):
        records.note(document)

    assert records.credited("acme", 0.9) == pytest.approx(0.99)
    assert records.credited("stranger", 0.9) == 0.9
    assert records.credited("acme", 0.7) == 0.7
    records.note(CheckedDocument(8, 1, 0.9, sender="acme"))
    assert records.credited("acme", 0.9) == 0.9


def test_evidence_carries_to_a_version_whose_own_sure_documents_bear_it_out():
    earlier, wrong = perfect(2000, version=1), [CheckedDocument(8, 1, 0.99, version=2)] * 2

    def choice(own):
        return weigh(earlier + own, 0.99, version=2)[0]

    assert (choice([]).threshold, choice([]).more_needed) == (None, 20)
    assert choice(perfect(19, version=2) + perfect(50, 0.5, version=1)).threshold is None
    assert choice(perfect(20, version=2)).threshold == 0.99
    assert choice(perfect(18, version=2) + wrong).threshold is None


def test_a_target_counts_its_own_fields_or_whole_documents():
    counts = {"total": (1, 0), "note": (1, 1), "items.amount": (10, 2)}

    assert Target(0.99).add_up(counts) == (12, 3)
    assert Target(0.99, frozenset({"total", "items"})).add_up(counts) == (11, 2)
    assert Target(0.99, whole_documents=True).add_up(counts) == (1, 1)
    assert Target(0.99, frozenset({"total"}), whole_documents=True).add_up(counts) == (1, 0)
    assert Target(0.99, frozenset({"total"})).lowest({"total": 0.9, "note": None}) == 0.9


def test_a_replay_passes_sure_documents_once_the_evidence_allows():
    documents = [*perfect(3), CheckedDocument(8, 4, 0.5)] * 100

    replayed = replay_auto_approval(documents, Target(0.95), audit_rate=1)

    # 59 sure ones have been checked after 78 documents, and it weighs them after each 11.
    assert replayed == (400, 234, 89, 1.0)


def test_audits_show_a_missed_target_only_beyond_chance():
    assert not shows_target_missed([*perfect(9), CheckedDocument(8, 1)], 0.99)
    assert shows_target_missed([*perfect(6), *[CheckedDocument(8, 2)] * 4], 0.99)


def draw(random, count, world):
    """Documents whose lowest confidence, size and errors follow one of several worlds."""
    confidence = 1 - random.beta(0.6, 6, count)
    values = random.integers(3, 30, count)
    doubt = 1 - confidence
    errors = {
        "calibrated": lambda: random.binomial(values, doubt / 4),
        "overconfident": lambda: random.binomial(values, 0.008 + doubt / 4),
        "blind to its errors": lambda: random.binomial(values, 0.0205),
        "wholly wrong at times": lambda: values * (random.random(count) < 0.012 + doubt / 5),
    }[world]()
    return values, errors, confidence


@pytest.mark.parametrize("with_reviews", [False, True])
@pytest.mark.parametrize(
    "world", ["calibrated", "overconfident", "blind to its errors", "wholly wrong at times"]
)
def test_in_200_simulations_the_target_is_missed_no_more_than_one_time_in_twenty(
    world, with_reviews
):
    random, target = np.random.default_rng(7), 0.98
    all_values, all_errors, all_confidence = draw(random, 200_000, world)
    missed = approved = 0

    for _ in range(200):
        values, errors, confidence = draw(random, 1500, world)
        audited = random.random(len(values)) < (0.25 if with_reviews else 1)
        overlooked = random.binomial(errors, 0.3)
        seen = np.where(audited, errors, errors - overlooked)
        rows = zip(
            values.tolist(),
            seen.tolist(),
            confidence.tolist(),
            overlooked.tolist(),
            audited,
            strict=True,
        )
        evidence = [
            CheckedDocument(*row, by_review=not is_audited, missed=through if is_audited else None)
            for *row, through, is_audited in rows
        ]
        threshold = choose_threshold(evidence, target).threshold
        if threshold is not None:
            passes = all_confidence >= threshold
            approved += 1
            missed += all_errors[passes].sum() / all_values[passes].sum() > 1 - target

    assert missed <= 10
    assert world != "calibrated" or approved >= 190


def test_with_default_settings_it_turns_on_while_models_senders_and_layouts_change():
    runs = [simulate(seed, WORLDS["ordinary"], reweigh_after=100) for seed in range(3)]

    assert all(run.straight_through > 0.5 and run.right >= 0.99 for run in runs)


def test_reviews_that_found_nothing_do_not_outweigh_audits_that_did():
    doubtful = [CheckedDocument(20, 4, 0.3, missed=0)] * 50
    reviewed = [CheckedDocument(20, 0, 0.99, by_review=True)] * 2000
    reviewed += [CheckedDocument(20, 0, 0.99, missed=0)] * 30
    audited = [CheckedDocument(20, errors, 0.99) for errors in (2, 2, 2, 2, 1, 0, 0, 0)]

    assert choose_threshold([*doubtful, *reviewed], 0.99).threshold is not None
    assert choose_threshold([*doubtful, *reviewed, *audited], 0.99).threshold is None


def test_care_with_doubtful_documents_does_not_vouch_for_the_reviews_of_sure_ones():
    doubtful = [CheckedDocument(20, 4, 0.3, missed=0)] * 50
    reviewed = [CheckedDocument(20, errors, 0.99, by_review=True) for errors in (1, *[0] * 9)] * 300

    def choice(*missed):
        audits = [CheckedDocument(20, each, 0.99, missed=each) for each in missed]
        return choose_threshold([*doubtful, *reviewed, *audits], 0.99)

    # Reviewers found 0.5% wrong, and it takes 4.6 / 0.5% values to rule out as many again.
    assert (choice().threshold, choice().needs_audits, choice().more_needed) == (None, True, 47)
    assert choice(*[0] * 52).threshold == 0.99
    assert choice(*[0] * 49, 1, 1, 1).threshold is None


def test_reviews_without_audits_take_nothing_from_gold():
    doubtful = [CheckedDocument(8, 4, 0.3, missed=0)] * 50

    assert choose_threshold(
        [*doubtful, *perfect(299), *perfect(900, by_review=True)], 0.99
    ).threshold


def test_early_audits_go_to_doubtful_documents_and_more_often_to_the_others():
    def chances(rate, drawn):
        return [audit_chance(rate, confidence, Counter(drawn)) for confidence in (0.4, 0.9, None)]

    assert chances(0.05, {}) == [1, 0.15, 0.05]
    assert chances(0.3, {1.0: 50}) == [0.3, 0.3, 0.3]
    assert chances(0.05, {1.0: 49, 0.15: 100}) == [1, 0.05, 0.05]


def test_it_stays_off_when_reviewers_wave_sure_documents_through():
    runs = [simulate(seed, WORLDS["trusting reviewers"], reweigh_after=100) for seed in range(3)]

    assert [run.first_passed for run in runs] == [None] * 3
