import random
from collections import Counter

import pytest
from scipy import stats

from scoring.measures.blocks import (
    accuracy_block,
    difference_block,
    efficiency_block,
    estimate_block,
    expected_points,
)
from scoring.measures.intervals import Moments, ratio_interval, student
from scoring.measures.outcomes import OUTCOMES, Tally

NAMES = ("right", "all")


def interval(documents):
    return ratio_interval(Moments.from_counts(NAMES, documents), {"right": 1}, {"all": 1})


def outcomes(documents):
    return Moments.from_counts(OUTCOMES, documents)


@pytest.mark.parametrize(("right", "size"), [(0, 10), (1, 1), (7, 10), (20, 20), (450, 500)])
def test_with_one_value_a_document_it_is_wilsons_interval(right, size):
    expected = stats.binomtest(right, size).proportion_ci(method="wilson")

    assert interval({(1, 1): right, (0, 1): size - right}) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("right", [0, 7, 10])
def test_values_that_stand_or_fall_together_count_as_one(right):
    together = interval({(50, 50): right, (0, 50): 10 - right})

    assert together == pytest.approx(interval({(1, 1): right, (0, 1): 10 - right}))


def test_it_agrees_with_resampling_documents():
    chance, documents = random.Random(1), []
    for _ in range(300):
        share, size = chance.betavariate(4, 1), chance.randint(5, 40)
        documents.append((sum(chance.random() < share for _ in range(size)), size))
    samples = (chance.choices(documents, k=300) for _ in range(1000))
    shares = sorted(sum(r for r, _ in each) / sum(n for _, n in each) for each in samples)

    assert interval(Counter(documents)) == pytest.approx((shares[25], shares[974]), abs=0.004)


@pytest.mark.parametrize("freedom", [1, 2, 10, 11, 30, 1000])
def test_students_percentile(freedom):
    assert student(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-4)


def test_moments_add_up():
    rows = [Tally(3, 1, 0, 2, 1), Tally(5, 0, 1, 0, 0), Tally(5, 0, 1, 0, 0)]

    assert outcomes({rows[0]: 1}) + outcomes({rows[1]: 2}) == outcomes(Counter(rows))


def test_blocks_with_nothing_in_them_are_none():
    assert accuracy_block(Moments(), "standard", "gold") is None
    assert efficiency_block(expected_points(outcomes({Tally(empty=3): 1})), "gold") is None
    assert estimate_block([], "standard", "audit") is None


def test_a_ratio_with_nothing_under_the_line_is_none():
    block = accuracy_block(outcomes({Tally(missed=2): 1}), "standard", "gold")

    assert (block["precision"], block["intervals"]["precision"], block["recall"]) == (None, None, 0)


def test_an_estimate_weights_each_document_by_the_inverse_of_its_rate():
    reviewed = outcomes({Tally(correct=1, wrong=1): 10})
    automatic = outcomes({Tally(correct=2): 9})

    block = estimate_block([(reviewed, 1), (automatic, 0.1)], "standard", "audit")

    assert block["precision"] == pytest.approx((10 + 180) / 200)
    assert (block["documents"], block["represents"]) == (19, 100)


def test_the_difference_in_touches_has_the_paired_t_interval():
    gaps = [-2, -1, -1, 0, 0, -3, 1, -2]

    block = difference_block(Counter(gaps))

    expected = stats.ttest_1samp(gaps, 0).confidence_interval()
    assert block["interval"] == pytest.approx(list(expected), abs=1e-4)
    assert (block["per_document"], block["fewer"], block["clear"]) == (-1, 5, False)
