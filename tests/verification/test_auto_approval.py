import itertools

import pytest

from accounts.models import Change
from documents.jobs import schedule
from documents.models import Batch, Document, State
from tests.samples import invoice_pdf
from verification.audits import sampling
from verification.auto_approval import evidence
from verification.models import Audit, Evidence

BILL = {
    "name": "bill",
    "fields": [
        {"name": "supplier", "type": "text"},
        {"name": "invoice_number", "type": "code", "required": True},
        {"name": "iban", "type": "code"},
        {"name": "total", "type": "amount"},
    ],
    "rules": ["total > 0"],
}
POLICY = "/api/v1/document-types/bill/policy/"
# Fourteen flawless documents show 80% at the 95% level, and thirteen do not.
TARGET, ENOUGH = 0.8, 14


@pytest.fixture
def send(manager, upload, monkeypatch):
    """Send documents whose predictions have this confidence, and return the last."""
    monkeypatch.setattr(evidence, "REUSE_FACTOR", 0)
    manager.post("/api/v1/document-types/", BILL)
    confirmed = [{"file": "old.pdf", "fields": {"supplier": "Acme", "iban": "DE01"}}]
    upload({"old.pdf": invoice_pdf()}, document_type="bill", mode="teach", gold=confirmed)
    numbers = itertools.count()

    def run(count=1, confidence=0.95, gold=(), **changes):
        values = {
            f"{number}.pdf": {
                "supplier": "Acme",
                "invoice_number": f"N{number}",
                "iban": "DE01",
                "total": "50",
            }
            | changes
            for number in itertools.islice(numbers, count)
        }
        predictions = [
            {
                "file": file,
                "fields": {
                    name: value and {"value": value, "confidence": confidence}
                    for name, value in fields.items()
                },
            }
            for file, fields in values.items()
        ]
        truths = [
            {"file": file, "fields": {name: fields[name] for name in gold}}
            for file, fields in values.items()
        ]
        files = {file: invoice_pdf(number=file) for file in values}
        options = {"gold": truths, "mode": "machine_only"} if gold else {}
        upload(files, document_type="bill", predictions=predictions, **options)
        return Document.objects.latest("pk")

    return run


ALL = [field["name"] for field in BILL["fields"]]


def turn_on(manager, **policy):
    response = manager.patch(POLICY, {"auto_approval": "target", "target": TARGET, **policy})
    assert response.status_code == 200, response.content
    return response.json()


def turn_on_fixed(manager, **policy):
    return turn_on(manager, **{"auto_approval": "fixed", "thresholds": {"*": 0.9}, **policy})


def kinds(document):
    return [reason["kind"] for reason in document.decision.reasons]


def test_it_is_off_until_a_manager_turns_it_on(send):
    send(ENOUGH, gold=ALL)

    assert send(confidence=1).state == State.REVIEW


def test_it_waits_for_evidence_and_then_passes_only_what_that_covers(manager, send):
    send(ENOUGH - 1, gold=ALL)
    standing = turn_on(manager)["evidence"][1]
    assert (standing["threshold"], standing["more_needed"]) == (None, 1)
    assert kinds(send()) == ["evidence"]

    send(gold=ALL)
    passed, unsure = send(), send(confidence=0.94)

    assert (passed.state, kinds(passed)) == (State.AUTO_APPROVED, ["passed"])
    assert (unsure.state, set(kinds(unsure))) == (State.REVIEW, {"confidence"})
    assert [entry["data"]["file"] for entry in manager.get("/api/v1/feed/").json()["results"]] == [
        passed.name
    ]
    assert manager.get("/api/v1/reports/summary/").json()["efficiency"] is None


def test_gold_for_some_fields_vouches_for_no_others(manager, send):
    send(ENOUGH, gold=["supplier", "invoice_number", "total"])
    turn_on(manager)

    assert send().decision.reasons == [
        {"kind": "coverage", "message": "The gold does not cover Iban."}
    ]
    assert send(iban=None).state == State.AUTO_APPROVED


def test_reviews_alone_are_no_evidence(manager, send):
    turn_on(manager)
    send(ENOUGH)
    for _ in range(ENOUGH):
        review = manager.post("/api/v1/reviews/next/").json()
        manager.post(f"/api/v1/reviews/{review['id']}/submit/", {"version": review["version"]})

    assert kinds(send()) == ["evidence"]


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ({"total": "-5"}, "rule"),
        ({"invoice_number": None}, "required"),
        ({"total": "lots"}, "invalid"),
        ({"invoice_number": "N0"}, "duplicate"),
        ({"iban": "DE02"}, "changed_iban"),
        ({"total": "1000.01"}, "ceiling"),
    ],
)
def test_some_documents_go_to_a_person_however_sure(manager, send, changes, kind):
    send()
    review = manager.post("/api/v1/reviews/next/").json()
    manager.post(f"/api/v1/reviews/{review['id']}/submit/", {"version": review["version"]})
    turn_on_fixed(manager, amount_ceiling="1000")

    stopped = send(confidence=1, **changes)

    assert (stopped.state, kinds(stopped)) == (State.REVIEW, [kind])
    assert send(total="1000").state == State.AUTO_APPROVED


def test_a_fixed_threshold_for_one_field_outranks_the_general_one(manager, send):
    turn_on_fixed(manager, thresholds={"*": 0.5, "total": 0.99})

    assert [reason["message"] for reason in send().decision.reasons] == [
        "Total is less sure than its threshold."
    ]


def test_it_switches_itself_off_when_audits_show_the_target_missed(manager, send):
    turn_on_fixed(manager, audit_rate=1, target=0.99)
    send(2)

    for _ in range(2):
        audit = manager.post("/api/v1/audits/next/").json()
        keyed = {"supplier": "Acme", "invoice_number": "other", "iban": "DE01", "total": "51"}
        manager.post(
            f"/api/v1/audits/{audit['id']}/submit/", {"version": audit["version"], "fields": keyed}
        )
        manager.post(
            f"/api/v1/audits/{audit['id']}/settle/",
            {"rulings": {"invoice_number": "audit", "total": "audit"}},
        )

    policy = manager.get(POLICY).json()
    assert policy["auto_approval"] == "off"
    assert "50.0% of values right, against a target of 99.0%" in policy["stopped_because"]
    assert "Switched itself off" in Change.objects.latest("pk").description
    assert send().state == State.REVIEW


def test_it_cannot_run_without_audits(manager, send):
    response = manager.patch(POLICY, {"auto_approval": "target", "audit_rate": 0})

    assert response.status_code == 400
    assert manager.get(POLICY).json()["auto_approval"] == "off"


def test_a_new_model_is_run_on_the_test_set_and_each_file_counts_once(manager, upload, work):
    def batch(prefix, mode):
        files = {f"{prefix}{n}.pdf": invoice_pdf(number=f"{prefix}-{n}0{n}") for n in range(6)}
        gold = [{"file": name, "fields": {"total": "120.00"}} for name in files]
        upload(files, document_type="invoice", mode=mode, gold=gold)

    def standing():
        (built_in,) = manager.get("/api/v1/document-types/invoice/policy/").json()["evidence"]
        return built_in["model_version"], built_in["gold_or_audited"]

    manager.patch("/api/v1/document-types/invoice/policy/", {"auto_approval": "target"})
    batch("T", "machine_only")
    assert standing() == (None, 6)
    batch("L", "teach")
    assert standing() == (1, 6)

    for _ in range(2):
        schedule("recheck_models")
        work()

    assert standing() == (1, 6)
    assert Batch.objects.exclude(rerun_of=None).count() == 1
    assert Evidence.objects.filter(model_version=1).count() == 6


def test_the_page_saves_percentages_as_shares(manager, send):
    form = {
        "audit_rate": "7.5",
        "auto_approval": "fixed",
        "target": "99.5",
        "threshold:total": "98",
    }

    page = manager.post("/auto-approval/bill/", form, format="multipart", follow=True)

    assert b"Saved" in page.content
    policy = manager.get(POLICY).json()
    assert (policy["audit_rate"], policy["target"], policy["thresholds"]) == (
        0.075,
        0.995,
        {"total": 0.98},
    )


def test_the_page_says_how_many_errors_the_target_allows(manager, send):
    send(2, gold=ALL)
    turn_on(manager)

    # Four values a document, of which a fifth may be wrong.
    assert "80 wrong values in 100 documents" in manager.get("/auto-approval/bill/").text


def test_the_page_says_in_a_line_whether_it_approves(manager, send):
    def status():
        policy = manager.get(POLICY).json()
        assert policy["status"] in manager.get("/auto-approval/bill/").text
        return policy["is_approving"], policy["status"]

    assert status() == (False, "Not approving now. It is turned off.")
    turn_on(manager)
    assert "14 more documents" in status()[1]
    send(ENOUGH, gold=ALL)
    assert status()[0]


def test_a_wrong_value_in_a_hidden_field_is_shown(manager, send):
    form = {"audit_rate": "5", "auto_approval": "off", "target": "99", "threshold:total": "980"}

    page = manager.post("/auto-approval/bill/", form, format="multipart").text

    assert "Nothing was saved" in page and "novalidate" in page and "fixed-only" not in page


def test_a_target_for_some_fields_asks_nothing_of_the_others(manager, send):
    send(ENOUGH, gold=["supplier", "total"])
    turn_on(manager, target_fields=["supplier", "total"], whole_documents=True)

    assert "such documents" in send().decision.reasons[0]["message"]
    assert manager.patch(POLICY, {"target_fields": ["nothing"]}).status_code == 400


def test_a_sender_with_a_clean_record_passes_before_a_new_one(manager, send):
    send(ENOUGH, gold=ALL)
    send(4, confidence=0.8)
    for _ in range(4):
        review = manager.post("/api/v1/reviews/next/").json()
        manager.post(f"/api/v1/reviews/{review['id']}/submit/", {"version": review["version"]})
    turn_on(manager)

    passed = send(confidence=0.8)
    assert passed.state == State.AUTO_APPROVED
    assert set(kinds(send(confidence=0.8, supplier="Newcomer", iban=None))) == {"confidence"}

    form = manager.post(f"/api/v1/reviews/{passed.pk}/reopen/").json()
    corrected = {"version": form["version"], "fields": {"total": "51"}}
    manager.post(f"/api/v1/reviews/{passed.pk}/submit/", corrected)
    assert send(confidence=0.8).state == State.REVIEW


def test_early_reviews_are_audited_to_show_what_reviewers_catch(manager, send, monkeypatch):
    monkeypatch.setattr(sampling.random, "random", lambda: 0.1)
    monkeypatch.setattr("scoring.measures.auto_approval.SURE_CHECKS", 1)
    turn_on(manager, audit_rate=0.0001)
    doubtful, sure, _later = send(confidence=0.3), send(), send()
    for _ in range(3):
        review = manager.post("/api/v1/reviews/next/").json()
        manager.post(f"/api/v1/reviews/{review['id']}/submit/", {"version": review["version"]})

    assert dict(Audit.objects.values_list("pk", "rate")) == {doubtful.pk: 1, sure.pk: 0.15}
