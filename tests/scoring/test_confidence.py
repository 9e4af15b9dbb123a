import random
from collections import Counter

import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score, roc_curve

from scoring.measures.confidence import THRESHOLDS, confidence_block
from scoring.measures.document import FILLED
from scoring.measures.totals import OutcomeTotals


def sample(size, places):
    chance = random.Random(size)
    scores = [round(chance.betavariate(3, 0.7), places) for _ in range(size)]
    return scores, [chance.random() < score**2 for score in scores]


def test_thresholds_and_calibration_by_hand():
    histogram = {(0.95, True): 3, (0.95, False): 1, (0.55, True): 1, (0.55, False): 1}

    block = confidence_block(histogram, true_values=10, published=8, thresholds=[0.95, 0.99])

    assert [(r["precision"], r["recall"], r["automated"]) for r in block["thresholds"]] == [
        (3 / 4, 3 / 10, 4 / 8),
        (None, 0, 0),
    ]
    assert block["ece"] == pytest.approx(4 / 6 * 0.2 + 2 / 6 * 0.05)
    assert block["auc"] == (3 * 1 + 3 * 0.5 + 0.5) / 8
    assert block["without_confidence"] == 2


@pytest.mark.parametrize("places", [1, 2, 9])
def test_curves_agree_with_scikit_learn(places):
    scores, right = sample(150, places)

    block = confidence_block(Counter(zip(scores, right, strict=True)))

    false_rate, true_rate, _ = roc_curve(right, scores, drop_intermediate=False)
    accuracy, confidence = calibration_curve(right, scores, n_bins=10)
    bins = [each for each in block["reliability"] if each["count"]]
    assert block["auc"] == pytest.approx(roc_auc_score(right, scores))
    assert block["roc"] == [list(point) for point in zip(false_rate, true_rate, strict=True)]
    assert [each["accuracy"] for each in bins] == pytest.approx(accuracy)
    assert [each["confidence"] for each in bins] == pytest.approx(confidence)


def test_bins_keep_the_threshold_table_and_barely_move_the_rest():
    scores, right = sample(20_000, 12)
    scores[: len(THRESHOLDS)] = THRESHOLDS

    exact = confidence_block(Counter(zip(scores, right, strict=True)))
    totals = OutcomeTotals.of([(FILLED, ((pair, ()) for pair in zip(scores, right, strict=True)))])
    binned = confidence_block(totals.bin_confidences().histogram(FILLED))

    assert binned["thresholds"] == exact["thresholds"]
    assert binned["ece"] == pytest.approx(exact["ece"], abs=1e-6)
    assert binned["auc"] == pytest.approx(exact["auc"], abs=1e-3)
    assert len(exact["roc"]) <= 200
    assert (exact["roc"][0], exact["roc"][-1]) == ([0, 0], [1, 1])


def test_with_no_wrong_value_there_is_no_curve():
    assert confidence_block({(0.9, True): 5})["auc"] is None
    assert confidence_block({}) is None
