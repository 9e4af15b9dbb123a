import csv
import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from django.db import connection

from documents.models import Document, ValueSet
from scoring.records import E_INVOICE, Record, Value
from scoring.schema import parse_schema
from tests import samples
from tests.language_models.stand_in import StandIn
from verification.reviewing import queue
from workflow.replay.report import write_report
from workflow.replay.running import Replayed, prepare, replay

NOTE = {
    "name": "note",
    "fields": [
        {"name": "keeper", "type": "text"},
        {"name": "total", "type": "amount"},
        {"name": "remark", "type": "text"},
    ],
}
KEEPERS = ["Ada Stone", "Ben Marsh", "Cleo Finch", "Dev Rao", "Eva Lund", "Finn Oak", "Gil Ames"]


@pytest.fixture
def folder(tmp_path):
    """Notes that print their keeper with no label, so that only a review can teach it."""
    documents = tmp_path / "documents"
    documents.mkdir()
    for at, keeper in enumerate(KEEPERS):
        lines = ["Harbour Stores", "Goods received in good order", f"Signed: {keeper}"]
        (documents / f"{at}.pdf").write_bytes(samples.text_pdf([*lines, ("Total", f"1{at}.50")]))
    (tmp_path / "schema.json").write_text(json.dumps(NOTE))
    return tmp_path


def records(keepers=KEEPERS):
    return [
        {"file": f"{at}.pdf", "fields": {"keeper": keeper, "total": f"1{at}.50"}}
        for at, keeper in enumerate(keepers)
    ]


def write_gold(folder, gold):
    path = folder / "gold.jsonl"
    path.write_text("\n".join(map(json.dumps, gold)))
    return path


def replayed(folder, gold, schemas=(NOTE,)):
    schemas = [parse_schema(schema) for schema in schemas]
    return list(replay(*prepare(schemas, write_gold(folder, gold), folder / "documents")))


def touchpoint(folder, *arguments, **environment):
    command = [sys.executable, "-m", "touchpoint", *map(str, arguments)]
    environment = {**os.environ, "TOUCHPOINT_DATA": str(folder / "real"), **environment}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def run_replay(folder, gold, out, *options, **environment):
    files = ["--schema", folder / "schema.json", "--gold", write_gold(folder, gold)]
    arguments = ["replay", folder / "documents", *files, "--out", folder / out, *options]
    return touchpoint(folder, *arguments, **environment)


def everything_stored():
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            for row in cursor.fetchall():
                yield from (str(bytes(v) if isinstance(v, memoryview) else v) for v in row)


def test_no_gold_is_stored_before_its_prediction_is_fixed(installation, folder, monkeypatch):
    secrets = [f"Secret{letter * 6}" for letter in "abcdefg"]
    seen, claim = [], queue.claim

    def watched_claim(review, person):
        claimed = claim(review, person)
        stored = " ".join(everything_stored())
        assert Document.objects.get(pk=review.pk).machine_fixed_at
        seen.append([secret for secret in secrets if secret in stored])
        return claimed

    monkeypatch.setattr(queue, "claim", watched_claim)

    replayed(folder, records(secrets))

    assert seen == [secrets[:at] for at in range(7)]


def test_a_documents_own_gold_and_later_gold_change_no_prediction(folder):
    def predictions(keepers, out, workers):
        assert run_replay(folder, records(keepers), out, "--workers", workers).returncode == 0
        return (folder / out / "predictions.jsonl").read_text().splitlines()

    true = predictions(KEEPERS, "true", 1)
    changed = predictions(KEEPERS[:2] + ["Harbour Stores"] * 5, "changed", 2)

    assert changed[:3] == true[:3]
    assert changed[3:] != true[3:]


def test_reviews_teach_the_next_document(installation, folder):
    results = replayed(folder, records())

    keepers = [r.machine.fields["keeper"] and r.machine.fields["keeper"].value for r in results]
    assert keepers[0] != KEEPERS[0]
    assert keepers[1:] == KEEPERS[1:]


def test_the_limit_on_a_batch_is_no_limit_on_a_replay(installation, folder, settings):
    settings.LIMITS = replace(settings.LIMITS, batch_files=2)

    assert [bool(result.final) for result in replayed(folder, records()[:3])] == [True] * 3


def test_a_field_that_the_gold_never_mentions_is_not_learned(installation, folder):
    replayed(folder, records()[:2])

    assert {name for values in ValueSet.objects.all() for name in values.record.fields} == {
        "keeper",
        "total",
    }


def test_rows_end_up_as_in_the_gold(installation, folder):
    (folder / "documents" / "a.pdf").write_bytes(samples.invoice_pdf())
    columns = [{"name": "description", "type": "text"}, {"name": "quantity", "type": "number"}]
    schema = {"name": "bill", "fields": [{"name": "items", "type": "table", "columns": columns}]}
    rows = [{"description": "Copy paper"}, {"description": "Stapler", "quantity": "1"}]

    (result,) = replayed(folder, [{"file": "a.pdf", "fields": {"items": rows}}], [schema])

    final = result.final.tables["items"]
    assert [{name: cell.value for name, cell in row.cells.items()} for row in final] == rows
    assert [row.id for row in final] == [row.id for row in result.machine.tables["items"]]


def test_with_several_types_it_sorts_among_those_alone(installation, folder):
    (folder / "documents" / "a.pdf").write_bytes(samples.invoice_pdf())
    gold = [{"file": "a.pdf", "type": "bill"}, *({**r, "type": "note"} for r in records()[:3])]

    results = replayed(folder, gold, [{"name": "bill"}, NOTE])

    assert {result.machine.type for result in results} <= {"bill", "note"}
    assert [result.final.type for result in results] == ["bill", "note", "note", "note"]
    assert results[-1].machine.type == "note"


def test_the_command_writes_what_evaluate_would_and_leaves_the_installation_alone(folder):
    documents = folder / "documents"
    (documents / "4.pdf").write_bytes(b"%PDF-1.7 cut off")
    (documents / "5.pdf").unlink()
    (documents / "copy.pdf").write_bytes((documents / "1.pdf").read_bytes())
    gold = [*records(), {**records()[1], "file": "COPY.PDF"}]

    run = run_replay(folder, gold, "out", DATABASE_URL=f"sqlite:///{folder}/real.sqlite3")

    assert run.returncode == 0, run.stderr
    assert "8/8" in run.stderr
    assert "In all: 5 touches in place of 16 values keyed by hand." in run.stdout
    assert not list(folder.glob("real*"))
    report = json.loads((folder / "out" / "report.json").read_text())
    # Of 16 values, the first keeper is not yet taught, and two documents have no prediction.
    assert report["expected_efficiency"]["spp"] == 11
    assert report["machine_plus_human"] is report["classification"] is None
    assert [problem["place"] for problem in report["problems"]] == ["4.pdf", "5.pdf"]
    assert report["duplicates"] == ["COPY.PDF"]
    with (folder / "out" / "learning-curve.csv").open() as sheet:
        (point,) = csv.DictReader(sheet)
    assert (point["values"], point["touches"]) == ("16", "5")
    files = ["--gold", folder / "gold.jsonl", "--predictions", folder / "out" / "predictions.jsonl"]
    touchpoint(
        folder, "evaluate", "--schema", folder / "schema.json", *files, "--out", folder / "e"
    )
    assert json.loads((folder / "e" / "report.json").read_text())["machine"] == report["machine"]
    assert all((folder / "out" / file.name).exists() for file in (folder / "e").iterdir())


def test_a_column_that_is_no_field_is_named(folder):
    (folder / "gold.csv").write_text("file,total,Carrier\n0.pdf,10.50,DHL\n")
    files = ["--schema", folder / "schema.json", "--gold", folder / "gold.csv"]

    run = touchpoint(folder, "replay", folder / "documents", *files, "--out", folder / "out")

    assert "'Carrier' is not a field" in run.stderr
    (problem,) = json.loads((folder / "out" / "report.json").read_text())["problems"]
    assert "'Carrier' is not a field" in problem["reason"]


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ([{"file": "other.pdf", "fields": {"total": "1"}}], "None of the files"),
        ([{"file": "0.pdf", "fields": {"total": "lots"}}], "gold.jsonl"),
    ],
)
def test_gold_that_cannot_be_used_is_refused_before_any_work(folder, gold, message):
    run = run_replay(folder, gold, "out")

    assert (run.returncode, message in run.stderr) == (2, True)
    assert not (folder / "out").exists()


def test_it_reports_what_would_have_gone_straight_through(tmp_path):
    schema = parse_schema(NOTE)

    def result(number, source=None, **more):
        gold = Record(f"{number}.pdf", "note", fields={"total": Value("1")})
        read = Value("1", confidence=0.999, source=source)
        return Replayed(gold, Record(gold.file, "note", fields={"total": read}), gold, **more)

    results = [result(number, has_concerns=number % 4 == 0) for number in range(1200)]

    report = write_report(
        [schema],
        [*results, result("e", E_INVOICE)],
        tmp_path,
        passed_over=[],
        convention="standard",
        target=0.8,
    )

    passed = report["auto_approval"]
    assert passed["first"] > 14  # It takes that many clean audits to show 80%.
    assert passed["value"] < passed["later"] == pytest.approx(0.75, abs=0.01)
    assert passed["right"] == 1
    assert (report["documents"], report["e_invoices"]["documents"]) == (1200, 1)
    assert "Straight through" in (tmp_path / "report.html").read_text()


def test_a_language_model_is_compared_with_the_engine_and_asked_once_a_document(folder):
    with StandIn(lambda question: {"keeper": KEEPERS[0], "total": "10.50"}) as server:
        model = {"TOUCHPOINT_LLM_MODEL": "m", "TOUCHPOINT_LLM_URL": server.url}
        run = run_replay(folder, records()[:2], "out", "--language-model", "always", **model)

    assert run.returncode == 0, run.stderr
    assert len(server.requests) == 2
    assert "when unsure" in run.stdout
    assert json.loads((folder / "out" / "report.json").read_text())["language_models"]
