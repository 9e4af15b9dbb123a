"""The `evaluate` command."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from tests.scoring.builders import FINAL, INVOICE_JSON, MACHINE, TRUTH, items, write_lines
from touchpoint.cli import main

ARGUMENTS = ["evaluate", "--schema", "schema.json", "--gold", "gold.jsonl", "--out", "out"]
ARGUMENTS += ["--predictions", "machine.jsonl"]


@pytest.fixture(autouse=True)
def worked_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("schema.json").write_text(json.dumps(INVOICE_JSON))
    for name, fields in (("gold", TRUTH), ("machine", MACHINE), ("final", FINAL)):
        write(name, fields)


def write(name, *documents):
    records = [{"file": f"{n}.pdf", "fields": fields} for n, fields in enumerate(documents, 1)]
    write_lines(Path(f"{name}.jsonl"), records)


def evaluate(*more):
    assert main([*ARGUMENTS, *more]) == 0
    return json.loads(Path("out/report.json").read_text())


def lines(name):
    with Path("out", f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def sheet(name):
    book = CalamineWorkbook.from_path("out/report.xlsx")
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python()


def test_the_worked_example(capsys):
    report = evaluate("--final", "final.jsonl")

    expected = {
        "machine": {"tp": 2, "fp": 2, "fn": 2, "tn": 0, "f1": 0.5, "accuracy": 1 / 3},
        "machine_plus_human": {"tp": 4, "fp": 1, "fn": 0, "precision": 0.8, "f1": 8 / 9},
        "efficiency": {"spp": 3, "htp": 2, "value": 0.6, "documents": 1},
        "expected_efficiency": {"spp": 2, "htp": 3, "value": 0.4, "truth": "gold"},
    }
    assert {key: {n: report[key][n] for n in block} for key, block in expected.items()} == expected
    assert (report["classification"], report["confidence"]) == (None, None)
    assert "standard convention" in capsys.readouterr().out


def test_with_no_final_values_there_are_no_figures_after_review():
    report = evaluate()

    assert [report[key] for key in ("machine_plus_human", "efficiency", "paired")] == [None] * 3


@pytest.mark.parametrize(
    ("convention", "wrong", "empty"), [("standard", "FP, FN", []), ("decipher", "FP", ["TN"])]
)
def test_results_follow_the_convention(convention, wrong, empty):
    evaluate("--convention", convention)

    header, *found = lines("gold-vs-extracted")
    assert header == ["FILE_NAME", "FIELD_NAME", "GOLD", "EXTRACTED", "RESULT", "REASON"]
    assert [line[4] for line in found] == ["TP", "TP", wrong, "FN", "FP", *empty]


def test_the_reason_says_whether_parsing_changed_the_text():
    write("machine", {"number": "A-1", "date": "1/3/24", "total": "£5", "supplier": "Acne"})

    evaluate()

    reasons = [line[5] for line in lines("gold-vs-extracted")[1:]]
    assert reasons == ["EXTRACT_MODEL", "EXTRACT_RULES", "FAIL_RULES", "FAIL_MODEL"]


def test_the_group_files_score_whole_rows():
    write("gold", {"items": [{"price": "1", "name": "a"}, {"price": "2", "name": "b"}]})
    write("machine", {"items": items(("2", None, "x"), ("1", None, "a"), (None, None, "c"))})

    evaluate()

    assert [line[1:] for line in lines("group-gold-vs-extracted")[1:]] == [
        ["items", "1", "2", "1 | a", "TP", "price", "1", "1"],
        ["items", "1", "2", "1 | a", "TP", "name", "a", "a"],
        ["items", "2", "1", "2 | x", "FP, FN", "price", "2", "2"],
        ["items", "2", "1", "2 | x", "FP, FN", "name", "b", "x"],
        ["items", "", "3", "c", "FP", "name", "", "c"],
    ]
    assert lines("per-group-field")[1:] == [
        ["items", "1", "0", "2", "1", "0.333333", "0.5", "0.4", "0.25"]
    ]


def test_types_are_scored_and_a_gate_falls_back_on_them():
    Path("schema.json").write_text('[{"name": "ham"}, {"name": "spam"}]')
    for name, types in (("gold", ["ham", "spam", "spam"]), ("machine", ["ham", "ham"])):
        write_lines(
            Path(f"{name}.jsonl"), [{"file": str(n), "type": t} for n, t in enumerate(types)]
        )

    assert evaluate("--fail-under", "0.3")["machine"] is None
    assert [line[1:4] for line in lines("label-gold-vs-extracted")[1:]] == [
        ["ham", "ham", "TP"],
        ["spam", "ham", "FP, FN"],
        ["spam", "", "FN"],
    ]
    assert lines("per-label")[2] == ["spam", "0", "1", "0", "2", "", "0.0", "0.0", "0.333333"]


def test_a_file_for_each_field_and_a_folder_for_each_further_evaluation():
    write("gold", {"total": "5", "items": [{"name": "a"}]})
    write("machine", {"total": "£5"})

    evaluate("--file-per-field", "--evaluation", "value,text")

    assert lines("total-gold-vs-extracted")[1][2:5] == ["5", "5", "TP"]
    assert lines("text/total-gold-vs-extracted")[1][2:5] == ["5", "£5", "FP, FN"]
    assert lines("items-group-gold-vs-extracted")[1][5] == "FN"
    assert not Path("out/gold-vs-extracted.csv").exists()


@pytest.mark.parametrize(
    ("text", "in_csv"),
    [
        ("=1+1", "'=1+1"),
        ("{=1+1}", "{=1+1}"),
        ('a,"b"\r\nc;é', 'a,"b"\r\nc;é'),
        ("<script>x</script>", "<script>x</script>"),
    ],
)
def test_text_stays_text_in_every_file(text, in_csv):
    write("machine", {"supplier": text, "total": "-5"})

    evaluate("--xlsx")

    assert [line[3] for line in lines("gold-vs-extracted")[3:]] == ["-5", in_csv]
    assert sheet("gold-vs-extracted")[4][3].replace("_x000D_", "\r") == text
    assert "<script" not in Path("out/report.html").read_text(encoding="utf-8")


def test_a_listing_too_long_for_a_sheet_goes_on_in_another(monkeypatch):
    monkeypatch.setattr("scoring.formats.xlsx.MAX_ROWS", 4)

    evaluate("--xlsx")

    rest = sheet("gold-vs-extracted 2")
    assert [line[1] for line in rest] == ["FIELD_NAME", "supplier", "sku"]


def test_a_workbook_that_cannot_be_written_is_named(capsys):
    Path("out/report.xlsx").mkdir(parents=True)

    assert main([*ARGUMENTS, "--xlsx"]) == 2
    assert "report.xlsx" in capsys.readouterr().err


def test_the_page_has_charts_and_fetches_nothing():
    write("machine", {"total": {"value": "1", "confidence": 0.4}})

    evaluate()

    page = Path("out/report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 3
    assert not any(word in page for word in ("http:", "https:", "src=", "<link"))


def test_extractors_are_compared_on_the_same_gold():
    write("gold", *[TRUTH] * 6)
    write("machine", *[MACHINE] * 6)
    write("better", *[TRUTH] * 3, *[FINAL] * 3)

    first, second = evaluate("--predictions", "rival=better.jsonl")["comparison"]["extractors"]

    assert [(each["name"], each["touches"]) for each in (first, second)] == [
        ("machine", 18),
        ("rival", 3),
    ]
    assert second["difference"]["interval"] == pytest.approx([-3.075, -1.925], abs=0.001)
    assert len(lines("extractors/2-rival/gold-vs-extracted")) == 1 + 4 * 6 + 3


def test_files_of_one_name_are_called_after_their_folders():
    for folder in ("azure", "google"):
        Path(folder).mkdir()
        write(f"{folder}/saved", MACHINE)

    report = evaluate("--predictions", "azure/saved.jsonl", "google/saved.jsonl")

    names = [each["name"] for each in report["comparison"]["extractors"]]
    assert names == ["machine", "azure", "google"]


def test_a_schema_may_be_in_utf_16_and_a_slip_in_it_is_named_by_line(capsys):
    Path("schema.json").write_text(json.dumps(INVOICE_JSON), "utf-16")
    assert evaluate()["machine"]["tp"] == 2

    Path("schema.json").write_text('{"name": "a",\n\n "fields": [,]}')
    assert main(ARGUMENTS) == 2
    assert "line 3" in capsys.readouterr().err


def test_the_workbook_holds_counts_as_numbers():
    evaluate("--xlsx")

    assert ["Expected", 1, "Gold", 2, 3] in [line[:5] for line in sheet("Summary")]
    assert sheet("per-field")[1][:2] == ["number", 1]


def test_documents_on_one_side_only_are_reported(capsys):
    write_lines(Path("machine.jsonl"), [{"file": "other.pdf", "fields": TRUTH}])

    report = evaluate()

    assert report["machine"]["outcomes"]["missed"] == 4
    assert report["predictions_without_gold"] == {"count": 1, "files": ["other.pdf"]}
    assert "1 prediction with no gold" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("0.5", 0),
        ("51%", 1),
        ("expected_efficiency=0.41", 1),
        ("machine.fields.date.recall=1", 0),
        ("efficiency=0", 1),
        ("90", 2),
    ],
)
def test_fail_under(gate, status):
    assert main([*ARGUMENTS, "--fail-under", gate]) == status


@pytest.mark.parametrize(
    ("name", "second", "words"),
    [
        ("gold", {"file": "2.pdf", "fields": {"total": "lots"}}, "'total'"),
        ("gold", {"file": "1.pdf"}, "'1.pdf' is repeated"),
        ("machine", {"file": "1.pdf"}, "'1.pdf' is repeated"),
        ("machine", {"file": "2.pdf", "fields": {"colour": "red"}}, "'colour'"),
    ],
)
@pytest.mark.parametrize("workers", ["1", "2"])
def test_bad_input_is_named_and_nothing_is_written(name, second, words, workers, capsys):
    write_lines(Path(f"{name}.jsonl"), [{"file": "1.pdf", "fields": TRUTH}, second])

    assert main([*ARGUMENTS, "--workers", workers]) == 2

    message = capsys.readouterr().err
    assert f"{name}.jsonl, line 2" in message
    assert words in message
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (["--gold", "absent.jsonl"], "absent.jsonl: No such file"),
        (["--schema", "absent"], "invoice, receipt"),
        (["--schema", "gold.jsonl"], "gold.jsonl: "),
        (["--out", "gold.jsonl"], "gold.jsonl is a file. Name a folder"),
        (["--printer", "pdf"], "no printer 'pdf'"),
    ],
)
def test_a_wrong_option_is_explained(more, words, capsys):
    assert main([*ARGUMENTS, *more]) == 2
    assert words in capsys.readouterr().err


def test_a_built_in_type_is_scored_on_what_the_gold_mentions():
    write("gold", {"total": "5"})
    write("machine", {"total": "5", "tax": "1"})

    report = evaluate("--schema", "Invoice")

    assert report["machine"]["precision"] == 1
    assert "tax" in report["fields_not_scored"]


def test_it_does_not_load_django():
    code = (
        f"import sys; from touchpoint.cli import main; main({ARGUMENTS});"
        "print({'django'} & set(sys.modules))"
    )

    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)

    assert done.stdout.endswith("set()\n")
