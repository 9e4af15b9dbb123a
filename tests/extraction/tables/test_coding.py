import random

import pytest

from extraction.engine.digests import remember
from extraction.engine.examples import Example
from extraction.engine.extract import extract
from extraction.engine.fingerprints import fingerprint
from extraction.engine.memory import Memory
from extraction.engine.tables import extract_table, learn_layout
from reading.einvoices.files import read_einvoice
from reading.limits import Limits
from scoring.records import Record, Value
from scoring.schema import parse_schema
from tests.extraction.tables.printing import rows, typed
from tests.reading.einvoices.samples import ubl

COLUMNS = {"description": "text", "quantity": "number", "amount": "amount", "account": "code"}
TABLE = {
    "name": "items",
    "type": "table",
    "columns": [{"name": n, "type": t} for n, t in COLUMNS.items()],
}
(ITEMS,) = parse_schema({"name": "bill", "fields": [TABLE]}).tables
ACCOUNTS = {
    "Server rent {month}": "6310",
    "Server setup fee": "6470",
    "Domain renewal no. {number}": "6810",
    "Support hours, {month} 2024": "6825",
    "Copy paper A4": "6815",
    "Copy paper A3": "6816",
}


def invoice(*names):
    lines = (f"K-{at}    {name:<40} 1      10.00" for at, name in enumerate(names))
    return typed("\n".join([f"Code   {'Description':<39}Qty    Amount", *lines]))


def taught(**accounts):
    confirmed = rows(*((name, "1", "10.00", code) for name, code in accounts.items()), table=ITEMS)
    return learn_layout(ITEMS, invoice(*accounts), confirmed, "en_US")


def coded(names, *history, sender=True):
    own = history if sender else ()
    found = extract_table(ITEMS, invoice(*names), "en_US", history, senders_own=own)
    return [row.cells["account"].value if "account" in row.cells else None for row in found.rows]


@pytest.mark.parametrize("seed", range(10))
def test_repeated_lines_are_coded_though_their_dates_and_numbers_change(seed):
    chance = random.Random(seed)

    def lines(month, names):
        return {n.format(month=month, number=chance.randrange(999)): ACCOUNTS[n] for n in names}

    seen = [chance.sample(list(ACCOUNTS), 3) for _ in range(3)]
    history = [taught(**lines(m, n)) for m, n in zip(("May", "June", "July"), seen, strict=True)]
    fourth = lines("September", sorted({name for names in seen for name in names}))

    assert coded(fourth, *history) == list(fourth.values())


def test_a_new_kind_of_line_stays_empty_unless_the_sender_has_one_account():
    assert coded(["Coffee"], taught(Paper="6815", Rent="6310")) == [None]
    assert coded(["Coffee"], taught(Paper="6815", Toner="6815")) == ["6815"]


def test_the_latest_word_counts_and_a_change_is_less_sure():
    def account(*history):
        found = extract_table(ITEMS, invoice("Rent"), "en_US", history, senders_own=history)
        return found.rows[0].cells["account"]

    old, new = taught(Rent="6310"), taught(Rent="6320")

    assert (account(new, old, old).value, account(new).source) == ("6320", "memory")
    assert account(new, old, old).confidence < 0.5 < 0.9 < account(old, old, old).confidence


def test_another_sender_on_the_same_template_gets_no_codes():
    assert coded(["Rent"], taught(Rent="6310"), sender=False) == [None]


def test_the_engine_codes_a_senders_rows_and_not_those_of_another_on_its_template():
    schema = parse_schema({"name": "bill", "fields": [{"name": "supplier", "type": "text"}, TABLE]})

    def bill(supplier, month):
        return typed(f"""{supplier}
12 Harbour Road, Bristol
Invoice

Description                Qty    Amount
Server rent {month:<15}  1     10.00
Total                              10.00""")

    memory, pages = Memory(), bill("Acme Ltd", "May")
    confirmed = Record(
        fields={"supplier": Value("Acme Ltd")},
        tables={"items": rows(("Server rent May", "1", "10.00", "6310"), table=ITEMS)},
    )
    memory.add(1, fingerprint(pages), remember(schema, Example(1, pages, confirmed)))

    own, other = (extract(schema, bill(name, "June"), memory) for name in ("Acme Ltd", "Birch Ltd"))

    assert own.tables["items"][0].cells["account"].value == "6310"
    assert "account" not in other.tables["items"][0].cells


def test_an_e_invoices_rows_are_coded_and_not_those_of_another_sender():
    schema = parse_schema({"name": "bill", "fields": [{"name": "supplier", "type": "text"}, TABLE]})

    def e_invoice(supplier):
        content = ubl().replace(b"Acme", supplier.encode())
        return [page for page, _ in read_einvoice(content, Limits())]

    memory, pages = Memory(), e_invoice("Acme")
    confirmed = extract(schema, pages, memory)
    confirmed.tables["items"][0].cells["account"] = Value("6310")
    memory.add(1, fingerprint(pages), remember(schema, Example(1, pages, confirmed)))

    own, other = (extract(schema, e_invoice(name), memory) for name in ("Acme", "Birch"))

    assert own.tables["items"][0].cells["account"].value == "6310"
    assert "account" not in other.tables["items"][0].cells
