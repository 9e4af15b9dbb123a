import random
from collections import Counter

import pytest
from sklearn import metrics

from scoring.measures.classification import classification_block


def test_three_of_four_invoices_found():
    answers = {
        ("invoice", "invoice", None): 3,
        ("invoice", "other", None): 1,
        ("other", "other", None): 6,
    }

    invoice = classification_block(answers, ["invoice", "other"], "gold")["classes"]["invoice"]

    assert (invoice["precision"], invoice["recall"], invoice["support"]) == (1, 3 / 4, 4)


def test_always_answering_normal():
    answers = {("fraud", "normal", None): 5, ("normal", "normal", None): 95}

    block = classification_block(answers, ["fraud", "normal"], "gold")

    assert block["accuracy"] == block["baseline"]["accuracy"] == 0.95
    assert (block["classes"]["fraud"]["recall"], block["classes"]["fraud"]["precision"]) == (
        0,
        None,
    )
    assert block["averages"]["macro"]["precision"] == 0.475


def test_no_answer_lowers_recall_and_accuracy_but_not_precision():
    block = classification_block({("a", "a", None): 1, ("a", None, None): 1}, ["a", "b"], "gold")

    assert (block["accuracy"], block["unanswered"]) == (0.5, [1])
    assert block["averages"]["micro"] == {"precision": 1, "recall": 0.5, "f1": 2 / 3}


@pytest.mark.parametrize("seed", range(5))
def test_figures_agree_with_scikit_learn(seed):
    chance, labels = random.Random(seed), ["a", "b", "c", "d"]
    gold = chance.choices(labels, [5, 3, 1, 1], k=80)
    said = [g if g != "d" and chance.random() < 0.6 else chance.choice("abc") for g in gold]
    sure = [chance.randint(20, 64) / 64 for _ in gold]

    block = classification_block(Counter(zip(gold, said, sure, strict=True)), labels, "gold")

    assert block["confusion"] == metrics.confusion_matrix(gold, said).tolist()
    assert block["accuracy"] == pytest.approx(metrics.accuracy_score(gold, said))
    for kind, shares in block["averages"].items():
        expected = metrics.precision_recall_fscore_support(
            gold, said, average=kind, zero_division=0
        )
        assert list(shares.values()) == pytest.approx(expected[:3])
    scores = [
        [p if label == answer else (1 - p) / 3 for label in labels]
        for answer, p in zip(said, sure, strict=True)
    ]
    areas = metrics.roc_auc_score(gold, scores, multi_class="ovr", average=None)
    assert [block["classes"][label]["auc"] for label in labels] == pytest.approx(areas)
