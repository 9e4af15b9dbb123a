import io

import pytest
import xlsxwriter
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import Change
from lists.models import ReferenceList

HEAD = "ID,Name,Tax ID,IBAN\n"
TWO = HEAD + "007,Müller GmbH,DE136695976,\n008,Acme,,GB82WEST12345698765432\n"
ENTRIES = "/api/v1/lists/suppliers/entries/"


def names(client, **query):
    return {
        it["key"]: it["cells"].get("Name") for it in client.get(ENTRIES, query).json()["results"]
    }


def workbook(rows):
    with xlsxwriter.Workbook(output := io.BytesIO()) as book:
        book.add_worksheet("Notes").write_row(0, 0, ["Exported"])
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return output.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        TWO.encode("utf-8-sig"),
        TWO.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        TWO.replace(",", "\t").encode("utf-16"),
        ("Suppliers on 1 March\n\n" + TWO.replace("ID,Name", " id , NAME") + ",,,\n").encode(),
        workbook([["Suppliers"], *(line.split(",") for line in TWO.splitlines())]),
        TWO.replace("IBAN", "IBAN" + ",Spare" * 2).encode(),
        TWO.replace("IBAN", "IBAN" + "".join(f",Extra {n}" for n in range(240))).encode(),
    ],
    ids=["bom", "semicolons", "utf-16", "title", "excel", "unused twins", "unused columns"],
)
def test_a_list_reads_the_same_however_it_was_saved(load, manager, content):
    assert load(content).json()["added"] == 2
    assert names(manager) == {"007": "Müller GmbH", "008": "Acme"}


def columns_used():
    stored = ReferenceList.objects.get(name="suppliers")
    return [*stored.key_columns, *stored.party_columns.values()]


@pytest.mark.parametrize(
    ("headings", "cells", "used"),
    [
        ("MANDT|LIFNR|NAME1|STCEG|IBAN", "100|{}|Acme {}|DE{}|DE02", [1, 2, 3, 4]),
        ("Company Code|Supplier|Name of Supplier|VAT Registration No.", "1|{}|A{}|{}", [1, 2, 3]),
        ("Vendor no|Name|Account no|Bank account|IBAN 1|IBAN 2", "{}|A{}|{}|1|DE02|", [0, 1, 4]),
        ("Konto|Name (Unternehmen)|EU-UStID|IBAN-Nr. 1", "{}|A{}|{}|DE02", [0, 1, 2, 3]),
        ("Compte|Raison sociale|VAT|N° TVA", "{}|A{}||FR{}", [0, 1, 3]),
        ("*ContactName|Number|TaxNumber", "A{}||{}", [0, 0, 2]),
    ],
)
def test_an_accounting_systems_export_is_known_by_its_headings(load, headings, cells, used):
    rows = [cells.replace("{}", number) for number in "12"]

    assert load("\n".join(["EXTF|700|16|Kreditoren|5", headings, *rows])).json()["added"] == 2
    assert sorted(columns_used()) == sorted(headings.split("|")[at] for at in used)


def test_columns_that_were_chosen_hold_for_later_imports(load):
    text = "ID,Who,Name,Fiscal,IBAN\n1,Acme,Jo,DE136695976,DE02\n"

    assert "no column 'Tax'" in load(text, tax_id_column="Tax").json()["detail"]
    load(text, name_column="who", tax_id_column="Fiscal", account_column="")

    assert load(text).json()["unchanged"] == 1
    assert sorted(columns_used()) == ["Fiscal", "ID", "Who"]


def test_a_csv_file_is_in_the_code_page_of_the_types_region(load, manager):
    address = "/api/v1/document-types/invoice/"
    manager.put(address, manager.get(address).json() | {"locale": "pl_PL"})

    load("Kod;Name\n1;Łódzka Spółka Węglowa\n".encode("cp1250"))

    assert names(manager) == {"1": "Łódzka Spółka Węglowa"}


def test_an_import_says_what_it_adds_changes_and_retires(load, manager):
    load(TWO + "009,Same,,\n")
    later = HEAD + "007,Müller AG,DE136695976,\n009,Same,,\n010,New,,\n"
    counts = {"added": 1, "changed": 1, "retired": 1, "unchanged": 1}

    assert load(later, dry_run=True).json() == counts
    assert "008" in names(manager)
    assert load(later).json() == counts
    assert names(manager) == {"007": "Müller AG", "009": "Same", "010": "New"}
    assert "1 added, 1 changed, 1 retired" in Change.objects.latest("pk").description
    assert load(TWO, keep_missing=True).json()["added"] == 1
    assert len(names(manager)) == 4


def test_every_bad_row_is_named_and_nothing_changes(load, manager):
    load(TWO)

    refusal = load(HEAD + "1,A,,\n,B,,\n1,C,,\n2,D, Inc,,x\n3,E,1.23457E+11,\n")

    assert [it["row"] for it in refusal.json()["problems"]] == ["Row 3", "Row 4", "Row 5", "Row 6"]
    assert (refusal.status_code, len(names(manager))) == (400, 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEAD, "no rows"),
        ("Name,Town\nA,B\n", "keyed by ID"),
        ("%PDF-1.4", "a PDF"),
        ("ID,id\n1,2", "same heading"),
    ],
)
def test_a_file_that_is_not_the_list_retires_nothing(load, content, cause):
    load(TWO)

    assert cause in load(content).json()["detail"]


def test_a_supplier_may_have_a_row_for_each_account(load, manager):
    load(HEAD + "1,Acme,,GB01\n1,Acme,,GB02\n")

    assert manager.get(ENTRIES).json()["results"][0]["cells"]["IBAN"] == "GB01; GB02"


def test_a_program_keeps_a_list_in_step(load, manager):
    load(TWO)
    update = {
        "entries": [{"ID": "007", "IBAN": "DE02"}, {"ID": 9, "Name": "New"}],
        "retire": ["008"],
    }

    assert manager.post(ENTRIES, update).json() == {
        "added": 1,
        "changed": 1,
        "retired": 1,
        "unchanged": 0,
    }
    assert names(manager) == {"007": "Müller GmbH", "9": "New"}
    assert manager.post(ENTRIES, update).json()["unchanged"] == 2


def test_typing_finds_an_entry_by_any_of_its_cells(load, client_as):
    load(TWO + "009,Paper of Acme,,\n")
    reviewer = client_as("reviewer")

    assert list(names(reviewer, q="acm")) == ["008", "009"]
    assert list(names(reviewer, q="muller de136")) == list(names(reviewer, q="007")) == ["007"]


def test_lists_obey_type_limits(load, client_as):
    load(TWO)
    load("Code,Name\n1,Sales\n", name="centres")
    limited = client_as("manager", "limited", only_types=["receipt"])

    assert limited.get("/api/v1/lists/").json()["results"] == []
    assert limited.get(ENTRIES).status_code == 404
    assert [load(TWO, it, limited).status_code for it in ("suppliers", "centres", "own")] == [
        403,
        403,
        200,
    ]


def test_the_page_shows_the_changes_before_it_makes_them(load, manager):
    load(TWO)
    file = SimpleUploadedFile("new.csv", (HEAD + "007,Müller AG,DE136695976,\n").encode())

    preview = manager.post("/import-list/", {"name": "suppliers", "file": file}, format="multipart")
    assert "<del>Müller GmbH</del> <ins>Müller AG</ins>" in preview.text
    assert len(names(manager)) == 2
    form = {"name": "suppliers", "sha256": preview.context["sha256"], "apply": ""}
    assert (
        "Choose the file"
        in manager.post("/import-list/", form | {"sha256": "x"}, format="multipart").text
    )
    assert '<option selected value="IBAN">' in preview.text
    form |= {"account_column": ""}
    assert "1 retired" in manager.post("/import-list/", form, format="multipart", follow=True).text
    assert "IBAN" not in columns_used()
    assert names(manager) == {"007": "Müller AG"}


@pytest.mark.parametrize(
    ("last", "keys"), [("Total,45,,", ["7"]), ("TOTAL,15,,TotalEnergies", ["7", "TOTAL"])]
)
def test_a_closing_total_is_no_entry_and_a_label_leads_with_the_name(manager, last, keys):
    sheet = f"ID,Days,Limit,Name\n7,30,900,Acme\n{last}\n"
    file = {"file": SimpleUploadedFile("a.csv", sheet.encode())}

    manager.post("/api/v1/lists/suppliers/import/", file, format="multipart")

    entries = manager.get(ENTRIES).json()["results"]
    assert [entry["key"] for entry in entries] == keys
    assert entries[0]["label"] == "7 · Acme · 30"
