import random
import subprocess
import sys

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.engine.classification import (
    THRESHOLD,
    classify,
    dump_classifier,
    load_classifier,
    train_classifier,
    training,
)
from extraction.engine.examples import Example
from extraction.engine.model import UnreadableModel
from scoring.builtin_types import BUILTIN_TYPES
from scoring.records import Record
from scoring.schema import Schema
from tests.extraction.tables.printing import typed

BUILT_IN = list(BUILTIN_TYPES.values())
TOPICS = {
    "lease": "tenant landlord premises rent deposit notice term repairs keys inventory",
    "payslip": "employee salary pension overtime holiday deductions bonus payroll period net",
    "claim": "policy insured accident damage witness vehicle injury assessor excess police",
}
KINDS = [Schema(name) for name in TOPICS]
INVOICE = (
    "Acme Ltd\nInvoice number 17\nInvoice date 1 May\nDue date 31 May\nBill to Ann\nTotal 9.00"
)
RECEIPT = "Corner Cafe\nReceipt\nCashier Bo\nTea 2.00\nTotal 2.00\nCash 5.00\nChange 3.00"


def about(topic, seed):
    return typed(" ".join(random.Random(seed).sample(TOPICS[topic].split(), 7)))


def examples(**counts):
    return [
        Example(seed, about(topic, seed), Record(type=topic))
        for topic, count in counts.items()
        for seed in range(count)
    ]


def is_sure(guess):
    return guess.confidence >= THRESHOLD and not guess.novel


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (INVOICE, "invoice"),
        (RECEIPT, "receipt"),
        ("RECHNUNG\nRechnungsnummer 17\nZahlbar bis 31.05.", "invoice"),
        ("Ticket de caisse\nESPECES 5,00\nRendu 3,00", "receipt"),
    ],
)
def test_hints_tell_the_built_in_types_apart(text, kind):
    guess = classify(typed(text), BUILT_IN)

    assert (guess.type, is_sure(guess)) == (kind, True)


def test_a_users_type_is_known_by_its_name_and_hints():
    note = Schema("delivery_note", hints=("Received by",))

    assert classify(typed("Delivery Note\nReceived by Ann"), [*BUILT_IN, note]).type == note.name


@pytest.mark.parametrize("pages", [[], typed(""), typed("Dear Ann, see you on Sunday.")])
@pytest.mark.parametrize("counts", [None, {"lease": 9}, {"lease": 9, "claim": 9}])
def test_a_document_like_nothing_known_is_novel(pages, counts):
    classifier = counts and train_classifier(examples(**counts))

    assert classify(pages, BUILT_IN + KINDS, classifier).novel


def test_examples_teach_types_that_have_no_hints_rare_ones_too():
    classifier = train_classifier(examples(lease=60, payslip=8, claim=4))

    for topic in TOPICS:
        guess = classify(about(topic, 999), BUILT_IN + KINDS, classifier)
        assert (guess.type, is_sure(guess)) == (topic, True)
        assert guess.probabilities.keys() == TOPICS.keys()
        assert sum(guess.probabilities.values()) == pytest.approx(1)


def test_one_example_of_a_type_is_used_but_a_person_still_looks():
    classifier = train_classifier(examples(lease=1, claim=1))

    guess = classify(about("claim", 0), KINDS, classifier)

    assert (guess.type, guess.confidence) == ("claim", pytest.approx(2 / 3, abs=1e-3))


@pytest.mark.parametrize("counts", [{"lease": 30}, {"lease": 30, "claim": 30}])
@pytest.mark.parametrize(("text", "kind"), [(INVOICE, "invoice"), (RECEIPT, "receipt")])
def test_a_type_that_was_never_taught_is_still_known_by_its_hints(counts, text, kind):
    classifier = train_classifier(examples(**counts))

    guess = classify(typed(text), BUILT_IN + KINDS, classifier)

    assert (guess.type, is_sure(guess)) == (kind, True)
    assert is_sure(classify(about("lease", 99), BUILT_IN + KINDS, classifier))


def test_an_invoice_that_shares_words_with_the_one_taught_type_is_not_filed_as_it():
    classifier = train_classifier(examples(lease=30))
    rent = typed(f"{TOPICS['lease']}\n{INVOICE}")

    assert classify(rent, BUILT_IN + KINDS, classifier).type == "invoice"


def test_a_taught_type_that_prints_an_invoices_words_keeps_its_documents():
    bills = [
        Example(n, typed(f"{INVOICE}\n{TOPICS['lease']}"), Record(type="lease")) for n in range(9)
    ]

    guess = classify(bills[0].pages, BUILT_IN + KINDS, train_classifier(bills))

    assert (guess.type, is_sure(guess)) == ("lease", True)


def test_with_one_type_taught_its_own_still_pass_in_other_words():
    classifier = train_classifier([Example(1, typed(INVOICE), Record(type="invoice"))] * 5)
    german = typed("RECHNUNG\nRechnungsnummer 17\nZahlbar bis 31.05.")

    assert classify(typed(RECEIPT), BUILT_IN, classifier).type == "receipt"
    assert is_sure(classify(german, BUILT_IN, classifier))


def test_labels_that_the_text_cannot_explain_give_no_confidence():
    mixed = [
        Example(n, about("lease", n), Record(type=("lease", "claim")[n % 2])) for n in range(80)
    ]
    classifier = train_classifier(mixed)

    assert not any(is_sure(classify(about("lease", n), KINDS, classifier)) for n in range(100, 120))


def test_a_type_that_is_no_longer_offered_is_never_chosen():
    classifier = train_classifier(examples(lease=9, claim=9))

    guess = classify(about("claim", 99), KINDS[:2], classifier)

    assert (guess.type, is_sure(guess)) == ("lease", False)


def test_past_the_limit_only_the_commonest_type_loses_examples(monkeypatch):
    monkeypatch.setattr(training, "MOST_EXAMPLES", 20)

    classifier = train_classifier(examples(lease=50, claim=3))

    assert [(each.name, each.examples) for each in classifier.types] == [
        ("claim", 3),
        ("lease", 17),
    ]


def test_a_saved_classifier_holds_no_text_and_answers_without_scikit_learn():
    classifier = train_classifier(examples(lease=5, claim=5))
    data = dump_classifier(classifier)
    program = (
        "import sys; from extraction.engine.classification import *; from scoring.schema import *;"
        "classify([], [Schema('lease')], load_classifier(sys.stdin.buffer.read()));"
        "assert 'sklearn' not in sys.modules"
    )

    assert b"landlord" not in data
    pages = about("lease", 99)
    assert classify(pages, KINDS, load_classifier(data)) == classify(pages, KINDS, classifier)
    subprocess.run([sys.executable, "-c", program], input=data, check=True)


SAVED = msgspec.msgpack.decode(dump_classifier(train_classifier(examples(lease=2, claim=2))))


@pytest.mark.parametrize(
    "change",
    [
        {"format": 0},
        {"types": []},
        {"counts": b"\0"},
        {"hashes": SAVED["hashes"][4:] + SAVED["hashes"][:4]},
        {"weights": b"\xff" * len(SAVED["weights"])},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_damaged_classifier_is_refused(change):
    with pytest.raises(UnreadableModel):
        load_classifier(msgspec.msgpack.encode(SAVED | change))


@given(st.lists(st.tuples(st.text(max_size=30), st.sampled_from(list(TOPICS))), min_size=1))
def test_any_examples_give_a_usable_classifier(labelled):
    taught = [Example(0, typed(text), Record(type=kind)) for text, kind in labelled]

    classifier = load_classifier(dump_classifier(train_classifier(taught)))

    guess = classify(taught[0].pages, KINDS, classifier)
    assert guess.type in {kind for _, kind in labelled}
    assert 0 <= guess.confidence < 1
