import numpy as np
import pytest
from scipy.stats import beta

from scoring.measures.auto_approval import Checked, choose_threshold, shows_target_missed


def perfect(count, confidence=0.99, **options):
    return [Checked(8, 0, confidence, **options)] * count


def test_299_flawless_documents_show_99_percent_and_298_do_not():
    assert choose_threshold(perfect(299), [], 0.99).threshold == 0.99
    assert choose_threshold(perfect(298), [], 0.99).threshold is None


def test_with_one_value_a_document_the_bound_is_clopper_pearsons():
    choice = choose_threshold([Checked(1, 0)] * 195 + [Checked(1, 1)] * 5, [], 0.9)

    assert choice.lower_bound == pytest.approx(1 - beta.ppf(0.95, 6, 195))


def test_it_says_about_how_much_more_evidence_it_needs():
    assert choose_threshold([], [], 0.99).more_needed == 299
    assert 199 <= choose_threshold(perfect(100), [], 0.99).more_needed <= 210
    assert choose_threshold([Checked(8, 1, 0.99)] * 500, [], 0.99).more_needed is None


def test_fields_empty_on_both_sides_are_no_evidence():
    assert choose_threshold([Checked(0, 0, 1.0)] * 1000, [], 0.99).threshold is None


def test_the_threshold_stops_above_the_documents_that_are_wrong():
    evidence = perfect(400) + perfect(100, 0.9) + [Checked(8, 4, 0.6)] * 100

    choice = choose_threshold(evidence, [], 0.99)

    assert (choice.threshold, choice.documents, choice.share) == (0.9, 500, 500 / 600)


def test_reviews_count_only_with_audits_and_with_what_those_found():
    reviews = perfect(2000, by_review=True)
    careful, careless = perfect(100), [Checked(8, 1)] * 100

    assert choose_threshold(reviews, [], 0.95).threshold is None
    assert choose_threshold(reviews, careful, 0.95).threshold == 0.99
    assert choose_threshold(reviews, careless, 0.95).threshold is None
    assert choose_threshold(reviews, careless, 0.8).right == pytest.approx(7 / 8)


def test_audits_show_a_missed_target_only_beyond_chance():
    assert not shows_target_missed([*perfect(9), Checked(8, 1)], 0.99)
    assert shows_target_missed([*perfect(6), *[Checked(8, 2)] * 4], 0.99)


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
        evidence = list(
            map(Checked, values.tolist(), seen.tolist(), confidence.tolist(), (~audited).tolist())
        )
        let_through = list(map(Checked, values[audited].tolist(), overlooked[audited].tolist()))
        threshold = choose_threshold(evidence, let_through, target).threshold
        if threshold is not None:
            passes = all_confidence >= threshold
            approved += 1
            missed += all_errors[passes].sum() / all_values[passes].sum() > 1 - target

    assert missed <= 10
    assert world != "calibrated" or approved >= 190
