import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.measures.touches import count_touches
from scoring.records import Record, Row, Value
from scoring.schema import parse_schema
from tests.samples import invoice_pdf
from tests.verification.desk import BILL, ROWS, Desk
from verification.reviewing.edits import Edit, apply_edit


def typed(field, value, **more):
    return {"field": field, "value": value, "typed": True, **more}


def test_submitted_differences_are_logged_and_counted(send_bills, ann):
    send_bills({"a": {"invoice_number": "A-1", "total": "52734", "iban": "12"}})
    ann.next()

    points = ann.submit({"total": "2734", "iban": None, "due_date": "1 March 2024"}, seconds=9)

    assert points.json() == {"spp": 2, "htp": 3}
    assert ann.log() == [
        ("due_date", None, "2024-03-01", "add"),
        ("iban", "12", None, "delete"),
        ("total", "52734", "2734", "update"),
    ]
    document = ann.document()
    assert document["values"]["machine"]["fields"]["total"]["value"] == "52734"
    assert document["values"]["final"]["fields"]["invoice_number"]["value"] == "A-1"
    assert (document["reviewer"], document["review_seconds"]) == ("ann", 9)


def test_echoing_the_form_touches_nothing_and_leaves_the_time_unknown(send_bills, ann):
    send_bills({"a": {"total": "100.00", "items": ROWS}})
    ann.next()

    assert ann.submit(ann.form["fields"]).json() == {"spp": 6, "htp": 0}
    assert (ann.log(), ann.document()["review_seconds"]) == ([], None)


def test_a_changed_value_does_not_keep_the_old_one_s_place(send_bills, ann):
    total = {"value": "7", "text": "7", "confidence": 0.9, "page": 1, "box": [0.1, 0.1, 0.2, 0.2]}
    send_bills({"a": {"total": total}})
    ann.next()
    ann.submit({"total": total | {"value": "8"}})

    assert ann.document()["values"]["final"]["fields"]["total"] == {
        "value": "8",
        "source": "review",
    }


def test_every_edit_is_logged_but_points_compare_the_ends(send_bills, ann):
    send_bills({"a": {"invoice_number": "A-1", "total": "9.0"}})
    ann.next()
    ann.edit(typed("invoice_number", "B"), typed("invoice_number", "A-1"), typed("total", "9.00"))
    ann.edit(typed("supplier", "N"), typed("supplier", "No"), typed("supplier", "NORTHWIND"))

    assert len(ann.log()) == 5
    assert ann.submit().json() == {"spp": 2, "htp": 1}


def test_an_undone_edit_gives_the_machine_s_confidence_back(send_bills, ann):
    send_bills({"a": {"total": {"value": "7", "confidence": 0.4}}})
    ann.next()
    ann.edit(typed("total", "8"), {"field": "total", "value": "7"})

    assert ann.form["fields"]["total"] == {"value": "7", "confidence": 0.4}


def test_points_follow_rows_by_identity(send_bills, ann):
    send_bills({"a": {"items": ROWS}})
    ann.next()
    paper, _stapler = ann.row_ids()

    rows = [ROWS[1], {"_id": paper, "amount": "81"}]

    # The stapler without its id is a new row: two cells deleted and two added.
    assert ann.submit({"items": rows}).json() == {"spp": 2, "htp": 5}


def test_rows_are_added_and_deleted_cell_by_cell(send_bills, ann):
    send_bills({"a": {"items": ROWS}})
    ann.next()
    paper, stapler = ann.row_ids()
    ann.edit(
        {"operation": "delete_row", "field": "items", "row": stapler},
        {"operation": "add_row", "field": "items", "row": "new", "position": 0},
        {"operation": "add_row", "field": "items", "row": "blank"},
        typed("items.amount", "1,250.50", row="new"),
    )

    assert ann.row_ids() == ["new", paper, "blank"]
    assert ann.log() == [
        ("items.description", "Stapler", None, "delete"),
        ("items.amount", "20.00", None, "delete"),
        ("items.amount", None, "1250.50", "add"),
    ]
    assert ann.submit().json() == {"spp": 3, "htp": 3}
    assert len(ann.document()["values"]["final"]["fields"]["items"]) == 2


def test_the_locale_reads_typed_text_but_not_canonical_values(send_bills, manager, ann):
    manager.post("/api/v1/document-types/", BILL | {"name": "rechnung", "locale": "de_DE"})
    send_bills({"a": {}}, document_type="rechnung")
    ann.next()

    ann.edit(typed("total", "1.250"), typed("due_date", "3.4.24"))
    assert (ann.value("total"), ann.value("due_date")) == ("1250", "2024-04-03")
    ann.edit({"field": "total", "value": "1.250"})
    assert ann.value("total") == "1.250"


@pytest.mark.parametrize(
    ("text", "value"), [("Total due: £1,250.00", "1250.00"), ("Net 10.00 Tax 2.00", None)]
)
def test_a_label_inside_a_drawn_box_is_left_out_unless_two_values_compete(
    send_bills, ann, text, value
):
    asked = {"field": "items.amount", "text": text, "from_page": True}

    answer = ann.client.post("/api/v1/document-types/bill/understand/", asked)

    assert answer.json() == {"value": value}


def test_a_value_that_does_not_parse_is_kept_in_the_draft_but_never_approved(send_bills, ann):
    send_bills({"a": {}})
    ann.next()
    ann.edit(typed("due_date", "soon"))

    assert (ann.value("due_date"), ann.concerns()) == ("soon", ["invalid"])
    refusal = ann.submit(reason="Please")
    assert refusal.json()["detail"] == "Due date is not a date. Correct or empty it."
    assert ann.submit({"due_date": None}).status_code == 200


@pytest.mark.parametrize("fields", [{"total": "99"}, {"supplier": None}])
def test_a_failed_rule_or_an_empty_required_field_takes_a_reason(send_bills, ann, fields):
    send_bills({"a": {"total": "100", "items": ROWS}})
    ann.next()

    assert (ann.submit(fields).status_code, ann.log()) == (400, [])
    assert ann.submit(fields, reason="As printed").status_code == 200
    history = ann.client.get(f"/api/v1/documents/{ann.form['id']}/history/").json()
    assert (history[-1]["action"], history[-1]["note"]) == ("approved", "As printed")


def test_rules_are_checked_with_each_edit(send_bills, ann):
    send_bills({"a": {"total": "90", "items": ROWS}})
    ann.next()

    assert ann.concerns() == ["rule"]
    ann.edit(typed("total", "100"))
    assert ann.concerns() == []


def test_a_stale_save_is_refused(send_bills, ann):
    send_bills({"a": {}})
    ann.next()
    stale = ann.form["version"]
    ann.edit(typed("total", "1"))

    assert ann.edit(typed("total", "2"), version=stale).status_code == 409
    assert ann.submit(version=stale).status_code == 409
    assert ann.submit().status_code == 200
    assert ann.submit().status_code == 409
    assert ann.log() == [("total", None, "1", "add")]


def test_a_repeated_request_logs_and_times_nothing_twice(send_bills, ann):
    send_bills({"a": {}})
    ann.next()
    first = {"version": ann.form["version"], "request": "one", "seconds": 3}
    for _ in range(2):
        assert ann.edit(typed("total", "1"), **first).status_code == 200
    for _ in range(2):
        assert ann.submit({"total": "2"}, request="two", seconds=4).json() == {"spp": 1, "htp": 1}

    document = ann.document()
    assert (len(ann.log()), document["review_seconds"], len(document["revisions"])) == (2, 7, 1)


def test_a_request_s_name_used_again_for_another_request_is_no_repeat(send_bills, ann):
    send_bills({"a": {}})
    ann.next()
    ann.edit(typed("total", "1"), request="same")
    ann.edit(typed("total", "2"), request="same")

    assert ann.value("total") == "2"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (typed("nothing", "1"), "'nothing' is not in the type"),
        (typed("items", "1"), "is a table"),
        (typed("items.amount", "1", row="gone"), "no row 'gone'"),
        ({"operation": "add_row", "field": "total", "row": "r"}, "give a table"),
        (typed("total", "1", box=[0, 0, 900, 20]), "fractions of the page"),
    ],
)
def test_a_bad_edit_is_named_and_spoils_nothing(send_bills, ann, edit, cause):
    send_bills({"a": {}})
    ann.next()

    refusal = ann.edit(typed("total", "5"), edit)

    assert (refusal.status_code, cause in refusal.text) == (400, True)
    assert ann.submit().json() == {"spp": 1, "htp": 0}


def test_changing_the_type_proposes_its_fields_as_the_reviewer_s_edits(upload, ann):
    guess = {"file": "a.pdf", "fields": {"merchant": "Northwind", "total": "120.00"}}
    upload({"a.pdf": invoice_pdf(items=())}, document_type="receipt", predictions=[guess])
    ann.next()

    ann.post("type", type="invoice")

    assert (ann.form["type"], ann.value("invoice_number")) == ("invoice", "INV-1001")
    log = ann.log()
    assert log[0] == ("_type", "receipt", "invoice", "update")
    assert ("invoice_number", None, "INV-1001", "add") in log
    # Only the total is the machine's. The type and each proposed value are a touch.
    assert ann.submit().json() == {"spp": 1, "htp": len(log)}
    assert ann.document()["values"]["machine"]["type"] == "receipt"


def test_changing_the_type_back_restores_the_machine_s_values_and_keeps_edits(send_bills, ann):
    send_bills({"a": {"invoice_number": "X-9"}})
    ann.next()
    ann.edit(typed("total", "7"))
    ann.post("type", type="receipt")
    ann.post("type", type="bill")

    assert (ann.value("invoice_number"), ann.value("total")) == ("X-9", "7")
    assert ann.submit().json() == {"spp": 2, "htp": 1}


def test_a_reviewer_who_may_not_see_the_new_type_loses_the_document(send_bills, client_as, bob):
    send_bills({"a": {}})
    limited = Desk(client_as("reviewer", only_types=["bill"]))
    limited.next()

    assert limited.post("type", type="receipt").status_code == 204
    assert limited.submit().status_code == 404
    assert limited.client.get(f"/api/v1/documents/{limited.form['id']}/").status_code == 404
    assert (limited.next(), limited.log()) == (None, [])
    assert (bob.next(), bob.form["type"]) == ("a.pdf", "receipt")


def test_the_log_filters_by_batch_document_and_reviewer(send_bills, ann, bob):
    batch = send_bills({"a": {}})
    send_bills({"b": {}})
    for desk in (ann, bob):
        desk.next()
        desk.submit({"total": "1"})

    def files(**filters):
        points = ann.client.get("/api/v1/touch-points/", filters).json()["results"]
        return [point["file"] for point in points]

    assert files(batch=batch["id"]) == files(reviewer="ann") == ["a.pdf"]
    assert files(document=bob.form["id"]) == files(reviewer=bob.client.user.pk) == ["b.pdf"]
    assert ann.client.get("/api/v1/touch-points/?batch=x").status_code == 400


PLACES = [("total", ""), ("supplier", ""), ("items.amount", "r1"), ("items.description", "r2")]


@given(st.lists(st.tuples(st.sampled_from(PLACES), st.sampled_from([None, "1", "1.0", "2", "x"]))))
def test_the_log_never_holds_fewer_rows_than_there_are_points(steps):
    schema = parse_schema(BILL)

    def start():
        rows = [Row({"amount": Value("1")}, "r1"), Row({"amount": Value("2")}, "r2")]
        return Record(fields={"total": Value("2")}, tables={"items": rows})

    draft = start()
    log = [
        change
        for (field, row), value in steps
        for change in apply_edit(draft, schema, Edit(field, row=row, value=value, typed=True))
    ]

    touched = {
        (change.path, change.row) for change in count_touches(start(), draft, schema).changes
    }
    assert touched <= {(change.path, change.row) for change in log}


@pytest.mark.parametrize(
    "body",
    [
        "[]",
        '{"version": "x"}',
        '{"version": 1, "fields": []}',
        '{"version": 1, "fields": "total"}',
        '{"version": 1, "fields": {"totals": "1"}}',
        '{"version": 1, "fields": {"total": "many"}}',
        '{"version": 1, "fields": {"supplier": "\\ud800"}}',
        '{"version": 1, "seconds": -1}',
        '{"version": 1, "seconds": "NaN"}',
    ],
)
def test_a_malformed_submit_is_refused_and_the_claim_stands(send_bills, ann, body):
    send_bills({"a": {}})
    ann.next()
    url = f"/api/v1/reviews/{ann.form['id']}/submit/"

    assert ann.client.post(url, body, content_type="application/json").status_code == 400
    assert ann.submit().status_code == 200


def test_a_misnamed_key_or_another_type_approves_nothing(send_bills, ann):
    send_bills({"a": {}})
    ann.next()

    assert list(ann.post("submit", values={"total": "5"}).json()) == ["values"]
    assert "cannot change the type" in ann.submit(type="receipt").json()["detail"]
    assert ann.document()["state"] == "review"


def test_the_whole_form_can_be_sent_back(send_bills, ann):
    send_bills({"a": {}})
    ann.next()

    assert ann.post("submit", **ann.form).json() == {"spp": 1, "htp": 0}
