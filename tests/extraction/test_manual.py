"""The Python examples in the manual run."""

import re
from pathlib import Path

from extraction.plugins import ExtractionRequest
from scoring.builtin_types import BUILTIN_TYPES
from scoring.records import Record, Value
from tests.extraction.engine.desk import bill
from tests.extraction.tables.printing import typed

INVOICE = BUILTIN_TYPES["invoice"]


def run_example(page, **names):
    text = (Path(__file__).parents[2] / "docs" / page).read_text()
    code, *_ = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec(code, names)
    return names


def test_the_engine_learns_from_one_document():
    names = run_example(
        "extraction.md",
        schema=INVOICE,
        confirmed_pages=typed(bill(job="77120")),
        confirmed_record=Record(fields={"invoice_number": Value("77120")}),
        new_pages=typed(bill(job="77555")),
    )

    assert names["record"].fields["invoice_number"].value == "77555"


def test_the_plug_in_finds_an_order_number():
    request = ExtractionRequest(INVOICE, typed("Re: PO-4471"), "a.pdf", "application/pdf", b"", 1)

    fields = run_example("plugins.md")["extract"](request)

    assert fields["order_number"]["value"] == "PO-4471"
