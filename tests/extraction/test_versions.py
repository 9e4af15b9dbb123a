import pytest
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction

from accounts.models import Change
from documents.leases import run_next_job
from documents.models import Batch, Document, Job
from extraction.learning import forget
from extraction.models import Lesson, ModelVersion, Sample
from extraction.versioning import comparing, samples, training
from extraction.versioning.model_files import read_model
from tests.extraction.papers import (
    attach_gold,
    claim,
    gold,
    machine_records,
    order_pdf,
    order_values,
    review_orders,
    statuses,
)
from tests.samples import text_pdf
from verification.models import Audit

MODEL = "/api/v1/models/order/"


def version(client, number):
    return client.get(f"{MODEL}versions/{number}/").json()


def held_out(client, number, query=""):
    return client.get(f"{MODEL}versions/{number}/test-files/{query}").json()["results"]


def stored(number):
    return ModelVersion.objects.get(model="order", number=number)


def test_a_version_goes_from_draft_to_published(manager, teach, monkeypatch):
    teach([1, 2])
    seen = [manager.post(f"{MODEL}versions/").json()["status"]]
    draw = training.draw_samples
    monkeypatch.setattr(
        training, "draw_samples", lambda *given: seen.append(stored(2).status) or draw(*given)
    )

    while run_next_job():
        seen.append(stored(2).status)

    assert list(dict.fromkeys(seen)) == ["draft", "training", "complete", "published"]
    assert statuses(manager) == {1: "complete", 2: "published"}


def test_the_database_allows_one_published_version(teach):
    teach([1])
    teach([2])

    with pytest.raises(IntegrityError), transaction.atomic():
        ModelVersion.objects.filter(model="order").update(status="published")


def test_a_teaching_batch_is_ready_only_once_publishing_is_decided(manager, teach, work):
    batch = teach([1, 2])
    ModelVersion.objects.update(status="complete")
    for document in Document.objects.all():
        Job.objects.create(
            step="teaching", queue="reading", document=document, batch_id=batch["id"]
        )

    while not manager.get(f"/api/v1/batches/{batch['id']}/").json()["ready"]:
        assert run_next_job()

    assert statuses(manager)[2] == "published"


def test_training_waits_for_the_batchs_last_document(manager, teach, work):
    batch = teach([1, 2])
    for document in Document.objects.all():
        Job.objects.create(
            step="teaching", queue="reading", document=document, batch_id=batch["id"]
        )
    run_next_job(["reading"])

    assert run_next_job(["training"])

    assert list(statuses(manager)) == [1]
    assert Job.objects.filter(step="end_teaching", batch=batch["id"]).count() == 1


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
    from extraction.engine import training as engine

    fits, train = [], engine.train
    monkeypatch.setattr(
        engine,
        "train",
        lambda *given: fits.append({each.key for each in given[1]}) or train(*given),
    )

    teach(range(10))

    tested = Sample.objects.filter(version=stored(1), is_test=True)
    assert fits[1] - fits[0] == set(tested.values_list("document__lesson", flat=True))
    assert [len(keys) for keys in fits] == [8, 10]


def test_a_test_file_is_withheld_while_it_awaits_a_blind_audit(manager, teach):
    teach(range(10))
    audited, other = (file["document"] for file in held_out(manager, 1))

    Audit.objects.create(document_id=audited, definition=stored(1).definition, rate=1)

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


def test_reviews_start_training_at_five_and_then_after_ten_more(manager, send, work):
    send(range(15))
    versions_after = []
    for _ in range(15):
        review_orders(manager, 1)
        work()
        versions_after.append(len(statuses(manager)))

    assert versions_after == [0] * 4 + [1] * 10 + [2]
    assert statuses(manager) == {1: "complete", 2: "published"}
    assert statuses(manager, "_classifier") == {}


def test_a_manager_can_turn_automatic_training_off(manager, send, work):
    send(range(5))
    assert manager.patch(MODEL, {"auto_train": False}).json()["until_training"] is None

    review_orders(manager, 5)
    work()

    assert statuses(manager) == {}
    assert Change.objects.latest("pk").description.endswith("automatic training to off")


def test_with_automatic_publishing_off_a_manager_publishes(manager, teach):
    manager.patch(MODEL, {"auto_publish": False})
    assert teach([1, 2])["ready"]
    assert statuses(manager) == {1: "complete"}

    assert manager.post(f"{MODEL}versions/1/publish/").json()["status"] == "published"
    assert manager.get(MODEL).json()["published"] == 1


def test_a_version_that_does_worse_is_not_published(manager, teach, work, monkeypatch):
    from extraction.engine import training as engine

    teach(range(15))
    train = engine.train

    def train_badly(schema, examples, seed):
        for example in examples:
            route = next(w.text for w in example.pages[0].words if w.text.startswith("CD-"))
            example.record.fields["ticket"].value = route
        model = train(schema, examples, seed)
        # Trained against the memory, it turns down whatever the memory says.
        for ranker in model.fields.values():
            ranker.weights[:] = [-50.0] * len(ranker.weights)
        return model

    monkeypatch.setattr(engine, "train", train_badly)
    manager.post(f"{MODEL}versions/")
    work()

    assert statuses(manager) == {1: "published", 2: "complete"}
    assert version(manager, 2)["note"].startswith("Not published. On 3 documents that neither")
    result = manager.get(f"{MODEL}versions/2/compare/1/").json()["result"]
    assert result["touches"] > result["rival_touches"] == 0


def test_a_comparison_leaves_out_what_either_had_learned(manager, teach, work):
    teach(range(9))
    teach(range(9, 30))
    new_to_both = [f for f in held_out(manager, 2) if int(f["file"].removesuffix(".pdf")) >= 9]
    assert 0 < len(new_to_both) < 6

    assert manager.post(f"{MODEL}versions/1/compare/2/").status_code == 202
    work()

    comparison = manager.get(f"{MODEL}versions/1/compare/2/").json()
    assert (comparison["ready"], comparison["result"]["documents"]) == (True, len(new_to_both))
    assert manager.post(f"{MODEL}versions/1/compare/1/").status_code == 400


def test_rolling_back_walks_back_through_what_was_published(manager, send, teach):
    for n in range(3):
        teach([n])

    numbers = [manager.post(f"{MODEL}roll-back/").json().get("number") for _ in range(3)]

    assert numbers == [2, 1, None]
    assert statuses(manager) == {1: "published", 2: "complete", 3: "complete"}
    send([8], mode="machine_only")
    assert Document.objects.get(name="8.pdf").machine.model_version == 1


def test_a_failed_training_says_why_and_leaves_the_published_version(manager, teach, work):
    teach([1])
    manager.post(f"{MODEL}versions/")
    assert manager.post(f"{MODEL}versions/").status_code == 409
    forget(Document.objects.get())

    work()

    assert statuses(manager) == {1: "published", 2: "failed"}
    assert "no confirmed documents" in version(manager, 2)["note"]
    assert manager.post(f"{MODEL}versions/2/publish/").status_code == 409
    assert manager.post(f"{MODEL}versions/").status_code == 400


def test_a_crash_in_training_fails_the_version_and_frees_the_batch(manager, teach, monkeypatch):
    monkeypatch.setattr("extraction.engine.training.train", lambda *given: 1 / 0)

    assert teach([1])["ready"]

    assert statuses(manager) == {1: "failed"}
    assert "internal error" in version(manager, 1)["note"]


def test_a_document_erased_during_training_leaves_no_result(teach, monkeypatch):
    save = training.save_model

    def erase_then_save(*given, **options):
        for document in Document.objects.all():
            forget(document)
        return save(*given, **options)

    monkeypatch.setattr(training, "save_model", erase_then_save)

    teach(range(10))

    assert stored(1).test_count == 2
    assert not Sample.objects.exists()


def test_training_starts_over_if_its_samples_become_a_test_set(
    manager, send, teach, work, monkeypatch
):
    teach([20])
    reviewed = send([1])
    review_orders(manager, 1)
    save = training.save_model

    def attach_then_save(*given, **options):
        if not Batch.objects.get(pk=reviewed["id"]).is_test:
            attach_gold(manager, reviewed, gold([1]))
        return save(*given, **options)

    monkeypatch.setattr(training, "save_model", attach_then_save)
    manager.post(f"{MODEL}versions/")
    work()

    assert list(stored(2).samples.values_list("document__name", flat=True)) == ["20.pdf"]
    assert stored(2).training_count == 1


def test_a_version_is_judged_again_if_another_is_published_meanwhile(
    manager, teach, work, monkeypatch
):
    teach([1])
    teach([2])
    rivals, compare = [], comparing.compare

    def roll_back_then_compare(new, rival, progress):
        if not rivals:
            manager.post(f"{MODEL}roll-back/")
        rivals.append(rival.number)
        return compare(new, rival, progress)

    monkeypatch.setattr(comparing, "compare", roll_back_then_compare)
    manager.post(f"{MODEL}versions/")
    work()

    assert rivals == [2, 1]
    assert stored(3).succeeded.number == 1


def damage(name, monkeypatch):
    with default_storage.open(name, "ab") as file:
        file.write(b"x")


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (damage, "damaged"),
        (lambda name, monkeypatch: default_storage.delete(name), "missing"),
        (lambda name, patch: patch.setattr("extraction.engine.model.FORMAT", -1), "cannot read"),
    ],
)
def test_an_unreadable_version_is_retrained_while_extraction_goes_on(
    manager, send, teach, work, monkeypatch, harm, cause
):
    teach([1, 2])
    manager.patch(MODEL, {"auto_train": False, "auto_publish": False})
    harm(stored(1).file, monkeypatch)
    read_model.cache_clear()
    Lesson.objects.update(digest=b"of an earlier format")
    monkeypatch.setattr("extraction.steps.STUDIED_AT_ONCE", 1)

    (record,) = machine_records(manager, send([7], mode="machine_only"))

    assert record["fields"]["ticket"]["value"] == "EF-5091"
    assert statuses(manager) == {1: "failed", 2: "published"}
    assert cause in version(manager, 1)["note"]
    assert all(b"EF-50" in bytes(lesson.digest) for lesson in Lesson.objects.all())


def test_a_test_set_runs_again_on_any_version_without_being_read(
    manager, send, teach, work, monkeypatch
):
    first = send([20, 21], mode="review", gold=gold([20, 21, 22]))
    teach([1])
    teach([2])
    monkeypatch.setattr("documents.reading.read.read_pages", None)
    monkeypatch.setattr("extraction.versioning.reruns.COPIED_AT_ONCE", 1)

    run = manager.post(f"/api/v1/batches/{first['id']}/rerun/", {"version": 1}).json()
    assert not run["ready"]
    work()

    run = manager.get(f"/api/v1/batches/{run['id']}/").json()
    assert (run["ready"], run["counts"], run["test_set"]) == (True, {"extracted": 2}, True)
    assert [problem["file"] for problem in run["problems"]] == ["22.pdf"]
    copies = Document.objects.filter(batch=run["id"])
    assert [copy.machine.model_version for copy in copies] == [1, 1]
    assert [copy.truth.scope for copy in copies] == [["supplier", "ticket", "total"]] * 2
    assert manager.get(f"/api/v1/reports/summary/?batch={run['id']}").json()["machine"]["tp"] == 6
    assert claim(manager)["file"] == "20.pdf"

    again = manager.post(f"/api/v1/batches/{run['id']}/rerun/").json()
    work()
    assert Batch.objects.get(pk=again["id"]).rerun_of_id == first["id"]
    assert Document.objects.filter(batch=again["id"]).first().machine.model_version == 2
    assert manager.get("/api/v1/reports/summary/").json()["machine"]["tp"] == 6


def test_a_rerun_is_refused_where_it_would_mean_nothing(manager, send, teach):
    teach([1])
    work_batch, test_set = send([2]), send([3], gold=gold([3]))

    def refusal(batch, **body):
        response = manager.post(f"/api/v1/batches/{batch['id']}/rerun/", body)
        return response.status_code, response.json()["detail"]

    assert refusal(work_batch) == (
        400,
        f"Batch {work_batch['id']} has no gold, so it is not a test set.",
    )
    assert "holds no document" in refusal(test_set, model="_classifier", version=1)[1]
    assert refusal(test_set, version=5)[0] == 404


def test_a_rerun_on_an_unreadable_version_fails_and_says_so(manager, send, teach, work):
    test_set = send([3], mode="machine_only", gold=gold([3]))
    teach([1])
    default_storage.delete(stored(1).file)

    run = manager.post(f"/api/v1/batches/{test_set['id']}/rerun/", {"version": 1}).json()
    work()

    (problem,) = manager.get(f"/api/v1/batches/{run['id']}/").json()["problems"]
    assert problem["reason"].endswith("cannot be used. Its file is missing.")


ROUTES = [
    ("get", MODEL),
    ("patch", MODEL),
    ("get", f"{MODEL}versions/"),
    ("post", f"{MODEL}versions/"),
    ("get", f"{MODEL}versions/1/"),
    ("post", f"{MODEL}versions/1/publish/"),
    ("post", f"{MODEL}roll-back/"),
    ("get", f"{MODEL}versions/1/test-files/"),
    ("post", f"{MODEL}versions/1/compare/2/"),
    ("get", f"{MODEL}versions/1/compare/2/"),
    ("get", "/api/v1/models/_classifier/"),
    ("get", "/models/order/"),
    ("get", "/models/order/versions/1/"),
    ("get", "/models/order/versions/1/test-files/"),
    ("get", "/models/order/versions/1/compare/2/"),
    ("get", "/models/_classifier/versions/1/"),
]


def test_only_managers_of_the_type_reach_its_model(client_as, send, teach):
    teach([1])
    teach([2])
    routes = [*ROUTES, ("post", f"/api/v1/batches/{send([3], gold=gold([3]))['id']}/rerun/")]
    people = {
        "uploader": client_as("uploader"),
        "reviewer": client_as("reviewer"),
        "other": client_as("manager", "other", only_types=["invoice"]),
        "manager": client_as("manager"),
    }

    answers = {
        name: {getattr(client, method)(url).status_code for method, url in routes}
        for name, client in people.items()
    }

    assert answers == {"uploader": {403}, "reviewer": {403}, "other": {404}, "manager": {200, 202}}
    listed = people["other"].get("/api/v1/models/").json()["results"]
    assert [model["name"] for model in listed] == ["invoice"]
