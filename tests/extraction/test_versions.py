import pytest
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts.models import Change
from documents.lifecycle import advance
from documents.models import Document, Job, State
from extraction.engine import training as engine
from extraction.learning import forget
from extraction.models import ModelVersion, TrainingSample
from extraction.versioning import comparing, training
from tests.extraction.papers import (
    MODEL,
    ORDER,
    gold,
    held_out,
    review_orders,
    statuses,
    stored,
    version,
)
from workflow.runner import run_next_job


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
        advance(document, State.TEACHING)

    while not manager.get(f"/api/v1/batches/{batch['id']}/").json()["ready"]:
        assert run_next_job()

    assert statuses(manager)[2] == "published"


def test_training_waits_for_the_batchs_last_document(manager, teach, work):
    batch = teach([1, 2])
    for document in Document.objects.all():
        advance(document, State.TEACHING)
    run_next_job(["reading"])

    assert run_next_job(["training"])

    assert list(statuses(manager)) == [1]
    assert Job.objects.filter(step="end_teaching", batch=batch["id"]).count() == 1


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
    teach(range(15))
    train = engine.train_in_stages

    def train_badly(schema, stages, seed):
        for model in train(schema, stages, seed):
            # It turns down whatever the page or the memory says.
            for ranker in model.fields.values():
                ranker.weights[:] = [-50.0] * len(ranker.weights)
            yield model

    monkeypatch.setattr(engine, "train_in_stages", train_badly)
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


def test_rolling_back_from_a_stale_tab_never_picks_another_version(manager, teach):
    for n in range(3):
        teach([n])

    answers = [manager.post(f"{MODEL}roll-back/?to={n}").status_code for n in (1, 2, 2)]

    assert answers == [409, 200, 200]
    assert statuses(manager)[2] == "published"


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
    monkeypatch.setattr("extraction.engine.training.train_in_stages", lambda *given: 1 / 0)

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
    assert not TrainingSample.objects.exists()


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


def test_only_managers_of_the_type_reach_its_model(client_as, send, teach, teach_letters):
    teach_letters({"enquiry": 1})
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


def test_the_models_page_takes_the_same_queries_for_any_number_of_types(manager, teach):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert manager.get("/models/").status_code == 200
        return len(captured)

    teach([1])
    few = queries()
    for number in range(30):
        manager.post("/api/v1/document-types/", ORDER | {"name": f"order{number}"})

    assert queries() == few
    assert manager.get(MODEL).json()["until_training"] == 10
