import json

import pytest

from scoring.records import RecordError
from tests.scoring.formats.reading import read, saved

RECORDS = [{"file": "a.pdf", "fields": {"total": "5"}}, {"file": "b.pdf", "fields": {"total": 6}}]
LINES = "\n".join(map(json.dumps, RECORDS))


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "\n" + LINES.replace("\n", "\r\n\r\n"),
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        RECORDS,
        json.dumps(RECORDS, indent=2),
        json.dumps({"count": 2, "records": RECORDS}, indent=2),
        {"a.pdf": {"total": "5"}, "b.pdf": {"fields": {"total": "6"}}},
    ],
)
def test_every_wrapping_gives_the_same_records(tmp_path, content):
    values = read(saved(tmp_path, content, "gold.json"))

    assert values == {"a.pdf": {"total": "5"}, "b.pdf": {"total": "6"}}


@pytest.mark.parametrize(
    ("content", "start"),
    [
        (LINES + "\n{oops}", "gold.json, line 3: This is not one JSON record"),
        ('{"file": "c\n' + LINES, "gold.json, line 1: This is not one JSON record"),
        ('[\n{"file": "a.pdf"},\n]', "gold.json, line 3: This is not valid JSON"),
        ([*RECORDS, RECORDS[0]], "gold.json, record 3: The file 'a.pdf' is repeated"),
        ("// Gold\n" + LINES, "gold.json, line 1: This is not valid JSON"),
        (
            {"a": {"issue_date": "01/02/2024"}, "b": {"issue_date": "01/25/2024"}},
            "gold.json, entry 'a': The date '01/02/2024' has two readings",
        ),
        ("[" * 100_000, "gold.json: This is not valid JSON"),
    ],
    ids=range(7),
)
def test_an_error_names_its_place(tmp_path, content, start):
    with pytest.raises(RecordError) as refusal:
        read(saved(tmp_path, content, "gold.json"))

    assert str(refusal.value).startswith(start)


@pytest.mark.parametrize(
    ("written", "found"),
    [("A.PDF", "2024/a.pdf"), ("a", "2024/a.pdf"), ("C:\\in\\2024\\a.pdf", "2024/a.pdf"),
     ("2023/a.pdf", "2023/a.pdf"), ("a.png", "a.png"), ("b", "b")],
)  # fmt: skip
def test_a_record_takes_the_spelling_of_the_one_document_it_can_mean(tmp_path, written, found):
    path = saved(tmp_path, [{"file": written}])

    assert list(read(path, files=["2024/a.pdf", "b.pdf", "b.png", "data.pdf"])) == [found]
