from datetime import timedelta

import pytest
from django.utils import timezone

from documents.models import Document
from extraction.engine import training as engine
from extraction.learning import forget
from extraction.models import TrainingSample
from extraction.versioning import samples
from tests.extraction.papers import (
    MODEL,
    gold,
    held_out,
    order_pdf,
    order_values,
    stored,
    version,
)
from tests.samples import text_pdf
from verification.models import Audit


def test_too_few_samples_give_a_usable_version_with_no_figures(manager, teach):
    teach(range(9))

    first = version(manager, 1)

    assert (first["status"], first["figures"], first["refitted"]) == ("published", None, False)
    assert "too few samples" in first["cautions"][0]


def test_test_files_are_scored_unseen_and_then_learned(manager, send, teach):
    teach(range(10))
    wrong, right = (file["file"] for file in held_out(manager, 1))
    # A name that is printed nowhere can only come from having seen this document's answer.
    records = gold(range(10))
    records[int(wrong[0])]["fields"]["supplier"] = "Zebra Holdings"
    for document in Document.objects.all():
        forget(document)

    send(range(10), mode="teach", gold=records)

    second = version(manager, 2)
    figures = second["figures"]
    assert (second["training_count"], second["test_count"], second["refitted"]) == (8, 2, True)
    assert [figures[name] for name in ("tp", "fp", "fn", "documents")] == [5, 1, 1, 2]
    assert figures["f1"] == pytest.approx(10 / 12)
    assert {f["path"]: f["f1"] for f in figures["fields"]} == {
        "supplier": 0.5,
        "ticket": 1,
        "total": 1,
    }
    assert "too few" in second["cautions"][0]
    assert "100.0% on its training files and only 83.3%" in second["cautions"][1]
    (mistaken,) = held_out(manager, 2, "?field=supplier&count=fp")
    assert mistaken["file"] == wrong
    assert mistaken["actual"]["fields"]["supplier"]["value"] == "Zebra Holdings"
    assert mistaken["predicted"]["fields"]["supplier"]["value"] == "Alder Timber Yard"
    assert [file["file"] for file in held_out(manager, 2, "?field=supplier&count=tp")] == [right]
    assert held_out(manager, 2, "?field=total&count=fn") == []


def test_the_fit_that_is_scored_never_gets_a_test_file(teach, monkeypatch):
    given, train = [], engine.train_in_stages

    def note_then_train(schema, stages, seed):
        given.extend({example.key for example in stage} for stage in stages)
        return train(schema, stages, seed)

    monkeypatch.setattr(engine, "train_in_stages", note_then_train)

    teach(range(10))

    tested = TrainingSample.objects.filter(version=stored(1), is_test=True)
    assert given[1] - given[0] == set(tested.values_list("document__confirmed", flat=True))
    assert [len(keys) for keys in given] == [8, 2]


def test_a_test_file_is_withheld_from_the_manager_who_is_keying_its_audit(manager, teach):
    teach(range(10))
    audited, other = (file["document"] for file in held_out(manager, 1))

    Audit.objects.create(
        document_id=audited,
        definition=stored(1).definition,
        rate=1,
        holder=manager.user,
        held_until=timezone.now() + timedelta(minutes=5),
    )

    assert [file["document"] for file in held_out(manager, 1)] == [other]


def test_the_seed_decides_the_split(manager, teach, work):
    teach(range(15))
    for seed in (1, 77):
        manager.post(f"{MODEL}versions/", {"seed": seed})
        work()

    first, same, other = ({file["file"] for file in held_out(manager, n)} for n in (1, 2, 3))

    assert first == same != other
    assert version(manager, 3)["seed"] == 77


def test_copies_and_rescans_stay_on_one_side(upload, order_type):
    def rescan(n):
        lines = ["Alder Timber Yard", "Oak beams planks sawn seasoned joinery forest road Herefurd"]
        codes = [f"Ticket: AB-{1000 + n}", f"Route: CD-{3000 + 7 * n}", f"Bay: EF-{5000 + 13 * n}"]
        return text_pdf([*lines, *codes, f"Total {100 + n}.50"])

    makers = {"a": order_pdf, "b": order_pdf, "c": rescan}
    names = [(n, copy) for n in range(10) for copy in makers]
    upload(
        {f"{n}{copy}.pdf": makers[copy](n) for n, copy in names},
        document_type="order",
        mode="teach",
        gold=[{"file": f"{n}{copy}.pdf", "fields": order_values(n)} for n, copy in names],
    )

    tested = stored(1).samples.filter(is_test=True).values_list("document__name", flat=True)
    assert len(tested) == 6
    assert len({name[0] for name in tested}) == 2


def test_a_field_that_the_gold_never_mentions_is_not_scored(manager, send):
    records = [{"file": f"{n}.pdf", "fields": {"total": f"{100 + n}.50"}} for n in range(10)]

    send(range(10), mode="teach", gold=records)

    assert [field["path"] for field in version(manager, 1)["figures"]["fields"]] == ["total"]


def test_samples_are_bounded_and_keep_a_rare_sender(manager, upload, teach, monkeypatch):
    monkeypatch.setattr(samples, "MOST_SAMPLES", 4)
    rare = "Brook Marine Stores"
    records = [{"file": "rare.pdf", "fields": order_values(50, rare)}]
    upload({"rare.pdf": order_pdf(50, rare)}, document_type="order", mode="teach", gold=records)

    teach(range(8))

    names = stored(2).samples.values_list("document__name", flat=True)
    assert sorted(names) == ["5.pdf", "6.pdf", "7.pdf", "rare.pdf"]
