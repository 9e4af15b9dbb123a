from django.core.files.storage import default_storage

from documents.models import Batch, Document
from tests.extraction.papers import (
    claim,
    gold,
    stored,
)


def test_a_test_set_runs_again_on_any_version_without_being_read(
    manager, send, teach, work, monkeypatch
):
    first = send([20, 21], mode="review", gold=gold([20, 21, 22]))
    teach([1])
    teach([2])
    monkeypatch.setattr("workflow.pipeline.read_pages", None)
    monkeypatch.setattr("workflow.reruns.COPIED_AT_ONCE", 1)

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


def test_a_rerun_is_refused_where_it_would_mean_nothing(manager, send, teach, teach_letters):
    teach_letters({"enquiry": 1})
    teach([1])
    work_batch, test_set = send([2]), send([3], gold=gold([3]))

    def refusal(batch, **body):
        response = manager.post(f"/api/v1/batches/{batch['id']}/rerun/", body)
        return response.status_code, response.json()["detail"]

    assert refusal(work_batch) == (
        400,
        f"Batch {work_batch['id']} is not a test set. Upload its files with gold to make one.",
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
