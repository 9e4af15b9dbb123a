import random
import subprocess
import sys

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from extraction.engine.memory import Memory
from extraction.engine.model import UnreadableModel, dump_model, is_stale, load_model
from extraction.engine.ranking.boosting import forest_of
from extraction.engine.training import train, train_in_stages
from tests.extraction.engine.desk import Desk, bill, schema_of
from tests.extraction.engine.test_first_day import INVOICES
from tests.extraction.tables.printing import typed


def voucher(seed):
    """A layout of its own, where only the label tells the wanted code from the others."""
    chance = random.Random(seed)
    labels = ["Batch", "Waybill", "Seal", "Pallet"]
    codes = {label: str(chance.randrange(10**5, 10**6)) for label in labels}
    lines = [f"{' ' * chance.randrange(40)}{label}: {code}" for label, code in codes.items()]
    lines += ["".join(chance.choices("bcdfgaeiou", k=7)) for _ in range(12)]
    chance.shuffle(lines)
    return "\n".join(lines), codes


@pytest.fixture(scope="module")
def trained():
    """In `noisy`, people keep the waybill only two times in three."""
    desk = Desk(schema_of(shipment="code", noisy="code"))
    for seed in range(90):
        text, codes = voucher(seed)
        desk.confirm(text, shipment=codes["Waybill"], noisy=codes["Waybill"] if seed % 3 else "X")
    desk.train()
    return desk


def test_a_model_finds_a_field_in_new_layouts_without_any_memory(trained):
    desk = Desk(trained.schema)
    desk.model = load_model(dump_model(trained.model))

    for text, codes in map(voucher, range(100, 110)):
        assert desk.values(text)["shipment"] == codes["Waybill"]


def test_confidence_follows_how_often_people_keep_the_value(trained):
    records = [trained.record(voucher(seed)[0]) for seed in range(100, 130)]

    assert np.mean([record.fields["shipment"].confidence for record in records]) > 0.95
    assert 0.5 < np.mean([record.fields["noisy"].confidence for record in records]) < 0.8


def test_a_model_holds_no_values(trained):
    data = dump_model(trained.model)

    assert voucher(0)[1]["Waybill"].encode() not in data
    assert b"waybill" not in data.lower()


def test_a_correction_overrules_a_model_that_was_trained_before_it():
    desk = Desk()
    for text, values, _ in list(INVOICES.values()) * 7:
        desk.confirm(text, invoice_number=values.split("|")[1])
    desk.train()
    desk.confirm(bill(), invoice_number="77120")

    assert desk.values(bill(ours="HM-1002", job="77555"))["invoice_number"] == "77555"


def test_one_example_is_enough_to_train_and_the_same_seed_gives_the_same_model():
    desk = Desk()
    desk.confirm(bill(), total="120.00", iban=None)
    desk.train()
    first = dump_model(desk.model)
    desk.train()

    assert dump_model(desk.model) == first
    assert desk.values(bill(total="84.50"))["total"] == "84.50"


def test_a_stage_leaves_no_trace_in_the_model_before_it(trained):
    early, late = trained.examples[:20:2], trained.examples[1:20:2]

    first, second = map(dump_model, train_in_stages(trained.schema, [early, late]))

    assert first == dump_model(train(trained.schema, early))
    assert second != first


def _changed(model, change):
    data = msgspec.msgpack.decode(dump_model(model))
    change(data, data["fields"]["noisy"])
    return msgspec.msgpack.encode(data)


@pytest.mark.parametrize(
    "change",
    [
        lambda model, _: model.update(format=0),
        lambda _, ranker: ranker["weights"].pop(),
        lambda _, ranker: ranker["weights"].__setitem__(0, float("nan")),
        lambda _, ranker: ranker["forests"][0]["columns"].__setitem__(0, 10**6),
        lambda _, ranker: ranker["forests"][0]["columns"].__setitem__(0, -1),
        lambda _, ranker: ranker["forests"][0]["leaves"].pop(),
        lambda _, ranker: ranker["forests"][0].update(depth=60),
        lambda model, _: model["critic"].update(features=[]),
    ],
)
def test_a_model_that_does_not_hold_together_is_refused(trained, change):
    with pytest.raises(UnreadableModel):
        load_model(_changed(trained.model, change))


@given(st.binary(max_size=40))
def test_other_bytes_are_refused(data):
    with pytest.raises(UnreadableModel):
        load_model(data)


def test_plain_trees_predict_what_scikit_learns_do():
    rows = np.random.default_rng(0).random((200, 5), np.float32)
    tree = DecisionTreeRegressor(max_depth=5, min_samples_leaf=20).fit(
        rows, rows[:, 1] * rows[:, 3]
    )

    forest = forest_of([(tree.tree_, tree.tree_.value[:, 0, 0])], depth=5)

    assert forest.margin(rows) == pytest.approx(tree.predict(rows))


def test_extraction_does_not_import_the_training_libraries():
    code = "import sys, extraction.engine.extract, extraction.engine.digests; print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )

    assert not {"sklearn", "scipy.optimize"} & set(modules.stdout.split())


PRINT = "Total Date: Invoice no. Ltd ( ) : - € 1,234 12.50 0 03/04/2024 31.02.99 DE89 IBAN | , ٣ ²"
PIECES = st.sampled_from([*PRINT.split(), "4 May 24", "Bill to", "\n", "   "])
TEXTS = st.lists(PIECES | st.text(max_size=4), max_size=30).map(" ".join)


@settings(max_examples=150)
@given(TEXTS, TEXTS, st.sampled_from([1.0, 0.6]))
def test_any_print_and_any_confirmed_value_give_a_whole_record(text, value, confidence):
    desk = Desk()
    pages = typed(text, "", confidence=confidence)
    desk.confirm(pages, **{field.name: value.strip() or None for field in desk.schema.scalars})

    record = desk.record(pages)

    assert list(record.fields) == [field.name for field in desk.schema.scalars]
    for name, found in record.fields.items():
        assert 0 <= (found.confidence if found else record.empty_confidence[name]) <= 1
        assert found is None or found.box or found.source in ("memory", "computed")


def test_a_document_with_no_pages_is_empty():
    assert Desk().values([]) == {}


def test_a_model_of_the_earlier_format_still_serves_and_asks_to_be_trained_again(trained):
    desk = Desk(trained.schema)
    desk.model = load_model(_changed(trained.model, lambda model, _: model.update(format=1)))
    text, codes = voucher(200)

    assert is_stale(desk.model) and not is_stale(trained.model)
    assert desk.values(text)["shipment"] == codes["Waybill"]


@pytest.fixture(scope="module")
def spelling():
    """Two firms share words. "Quayside" is confirmed once, and "Victuallers" is never printed."""
    desk = Desk(schema_of(supplier="text"))
    for name in ("Tamar Rigging Works Ltd", "Exe Rigging Works Ltd", "Quayside Sails Ltd"):
        desk.confirm(bill(sender=name), supplier=name)
    for name in ("Dart Oils Ltd", "Fal Oils Ltd"):
        desk.confirm(bill(sender=name), supplier="Victuallers")
    desk.train()
    other = Desk(desk.schema)
    other.model = load_model(dump_model(desk.model))
    return other


@pytest.mark.parametrize(
    ("printed", "confidence", "expected"),
    [
        ("Avon Kigging Works Ltd", 0.85, "Avon Rigging Works Ltd"),
        ("AVON RIGG1NG WORKS LTD", 0.95, "AVON RIGGING WORKS LTD"),
        ("Avon Kigging Ltd", 0.7, "Avon Rigging Ltd"),
        ("Avon Digging Ltd", 0.85, None),
        ("Avon Digging Works Ltd", 0.95, None),
        ("Avon Rigg1ng Works Ltd", 1.0, None),
        ("Avon Quaysido Ltd", 0.7, None),
        ("Avon Victuallors Ltd", 0.7, None),
    ],
)
def test_a_doubted_letter_is_mended_from_words_of_other_senders(
    spelling, printed, confidence, expected
):
    supplier = spelling.record(typed(bill(sender=printed), confidence=confidence)).fields[
        "supplier"
    ]

    assert (supplier.value, supplier.text) == (expected or printed, printed)
    assert supplier.source == (expected and "memory")


def test_a_lexicon_holds_no_words(spelling):
    assert spelling.model.fields["supplier"].lexicon.entries
    assert b"igging" not in dump_model(spelling.model).lower()


def test_a_misread_text_still_teaches_where_such_texts_end():
    def note(seed):
        text, _ = voucher(seed)
        first, second = ("".join(random.Random(seed + n).choices("kmptaou", k=12)) for n in (0, 99))
        return f"Site: {first.title()}, {second.title()}\n\n\n{text}", first.title()

    desk = Desk(schema_of(site="text"))
    for text, site in map(note, range(20)):
        desk.confirm(typed(text, confidence=0.9), site=site[:5] + "x" + site[6:])
    desk.train()
    desk.memory = Memory()

    text, site = note(50)
    assert desk.values(typed(text, confidence=0.9)) == {"site": site}
