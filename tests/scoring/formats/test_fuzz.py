"""Whatever a file holds, it gives records or an error that names it."""

import io
import os
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.builtin_types import BUILTIN_TYPES
from scoring.record_files import read_records
from scoring.records import RecordError, dump_record
from tests.samples import zip_of
from tests.scoring.formats import responses
from tests.scoring.formats.reading import bill, saved
from tests.scoring.formats.test_sheets import CLEAN, workbook

pytestmark = pytest.mark.usefixtures("in_process")
fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 120)))
BOOK = workbook({1: "000"}, A=[["file", "invoice_number", "issue_date"], ["a.pdf", 1, 45000]])
PACKED = zip_of({"a.csv": CLEAN.encode()})
WORDS = st.sampled_from(
    ["file", "_file", "type", "bill", "total", "amount", "items.amount", "issue date", "_document",
     "total confidence", "Total", "a.pdf", "b.pdf", "", " ", '"', "1,5", "1.234", "31/12/99",
     "9E+99", "99999", "-", "\0", "two words"]
)  # fmt: skip
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
    | st.sampled_from(["", "x", "nan", "inf", "-1", "list", "9" * 5000]),
    lambda inner: st.lists(inner, max_size=2)
    | st.dictionaries(st.sampled_from(["file", "fields", "value", "x", "type"]), inner, max_size=2),
    max_leaves=4,
)  # fmt: skip


def survives(factory, content, strict, schemas=None):
    path = saved(factory.getbasetemp(), content, "fuzzed")
    try:
        for record in read_records(path, schemas or [bill()], strict=strict):
            assert dump_record(record)["file"]
    except RecordError as error:
        assert str(error).startswith("fuzzed")


def damaged(original):
    def splice(start, length, patch):
        return original[:start] + patch + original[start + length :]

    return st.builds(
        splice, st.integers(0, len(original)), st.integers(0, 4), st.binary(max_size=4)
    )


@fuzz
@given(st.lists(st.lists(WORDS, max_size=4), max_size=5), st.sampled_from(",;\t"), st.booleans())
def test_any_rows(tmp_path_factory, rows, separator, strict):
    text = "\n".join(separator.join(row) for row in rows)
    survives(tmp_path_factory, f"file{separator}{text}", strict, [bill(), bill(name="other")])
    survives(tmp_path_factory, f"total{separator}file{separator}{text}", strict)


@fuzz
@given(st.binary() | damaged(BOOK) | damaged(PACKED) | damaged(CLEAN.encode("utf-16")))
def test_any_bytes(tmp_path_factory, content):
    survives(tmp_path_factory, content, strict=True)


@fuzz
@given(st.data())
def test_a_workbook_with_a_damaged_part(tmp_path_factory, data):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    name = data.draw(st.sampled_from([name for name in parts if name.startswith("xl/")]))
    survives(tmp_path_factory, zip_of(parts | {name: data.draw(damaged(parts[name]))}), strict=True)


@fuzz
@given(JSON, st.booleans())
def test_any_json(tmp_path_factory, value, strict):
    survives(tmp_path_factory, [value], strict)
    survives(tmp_path_factory, {"a": value}, strict)


@fuzz
@given(st.data(), JSON)
def test_a_response_with_any_part_replaced(tmp_path_factory, data, value):
    makers = [responses.textract, responses.azure, lambda: responses.azure(True), responses.google]
    response = data.draw(st.sampled_from(makers))()

    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    everywhere = list(places(response))
    node, key = everywhere[data.draw(st.integers(0, len(everywhere) - 1))]
    node[key] = value
    survives(tmp_path_factory, response, False, list(BUILTIN_TYPES.values()))
