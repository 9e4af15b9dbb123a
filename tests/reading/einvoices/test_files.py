import io
import random
import re
import zipfile
from contextlib import suppress

import pytest

from reading.einvoices import files
from reading.limits import Limits
from reading.pages import Page, UnreadableFile
from tests.reading.einvoices.samples import IBAN, cii, fatturapa, ubl, zugferd_1
from tests.samples import invoice_pdf

HEADER = {
    "document_kind": "invoice",
    "supplier": "Acme & Söhne",
    "supplier_tax_id": "IT00000000001",
    "buyer": "Bolt Ltd",
    "document_number": "E-17",
    "issue_date": "2024-03-01",
    "due_date": "2024-03-31",
    "order_number": "PO-5",
    "bank_account": IBAN,
    "currency": "EUR",
    "subtotal": "90.00",
    "tax": "18.00",
    "total": "108.00",
    "amount_due": "100.00",
}
FIRST_ROWS = {
    "description": "Brake pads",
    "quantity": "2",
    "unit_price": "50",
    "line_amount": "100.00",
    "tax_rate": "20",
    "tax_base": "90.00",
    "tax_amount": "18.00",
}
EACH = {
    "UBL": ubl(),
    "CII": cii(),
    "ZUGFeRD 1": zugferd_1(),
    "FatturaPA": fatturapa(),
    "in an envelope": b"<StandardBusinessDocument><Header/>%s</StandardBusinessDocument>" % ubl(),
    "UTF-16": ubl().decode().encode("utf-16"),
    "UTF-8 that says it is UTF-16": b'<?xml version="1.0" encoding="utf-16"?>' + ubl(),
    "OIOUBL": ubl()
    .replace(b"<b:IssueDate>", b"<b:CustomizationID>OIOUBL-2.02</b:CustomizationID><b:IssueDate>")
    .replace(b"ExclusiveAmount>90.00", b"ExclusiveAmount>18.00"),
    "a discount's last day first": cii().replace(
        b"<SpecifiedTradePaymentTerms>",
        b"<SpecifiedTradePaymentTerms><DueDateDateTime><D>20240308</D></DueDateDateTime>"
        b"<ApplicableTradePaymentDiscountTerms/></SpecifiedTradePaymentTerms>"
        b"<SpecifiedTradePaymentTerms>",
    ),
    "terms in days": fatturapa().replace(
        b"<DataScadenzaPagamento>2024-03-31</DataScadenzaPagamento>",
        b"<DataRiferimentoTerminiPagamento>2024-03-01</DataRiferimentoTerminiPagamento>"
        b"<GiorniTerminiPagamento>30</GiorniTerminiPagamento>",
    ),
    "a rounded net amount": fatturapa()
    .replace(b">-10.00<", b">-9.50<")
    .replace(b"<Imposta>", b"<Arrotondamento>-0.50</Arrotondamento><Imposta>"),
    "after empty lines": b"\xef\xbb\xbf\r\n\r\n" + b'<?xml version="1.0"?>' + ubl(),
}
BLANK = [Page(1, 595, 842, ())]


def read(content, limits=None):
    return [page for page, _ in files.read_einvoice(content, limits or Limits())]


def header(pages):
    return {f.role: f.value for page in pages for f in page.facts if f.role and not f.table}


def messages(pages):
    return " ".join(notice.message for page in pages for notice in page.notices)


@pytest.mark.parametrize("content", EACH.values(), ids=EACH)
def test_each_syntax_gives_the_same_values_each_in_its_box(content):
    [page] = read(content)

    assert files.is_einvoice(content)
    assert header([page]) == HEADER
    assert {f.role: f.value for f in page.facts if f.table and f.row == 0} == FIRST_ROWS
    assert page.notices == ()
    for fact in page.facts:
        left, top, right, bottom = fact.box
        inside = (w for w in page.words if left <= w.box[0] < right and top <= w.box[1] < bottom)
        assert " ".join(word.text for word in inside).lower() == fact.value.lower()


@pytest.mark.parametrize("content", [ubl("CreditNote"), cii("381")], ids=["UBL", "CII"])
def test_a_credit_note_keeps_its_signs(content):
    assert header(read(content)) == HEADER | {"document_kind": "credit_note"}


def test_a_simplified_fatturapa_has_its_tax_worked_out():
    line = b"<Descrizione>Pranzo</Descrizione><Importo>22.00</Importo>"
    line += b"<DatiIVA><Aliquota>10</Aliquota></DatiIVA>"
    content = re.sub(rb"(?s)(?<=<DatiBeniServizi>).*(?=</DatiBeniServizi>)", line, fatturapa())

    values = header(
        read(content.replace(b"p:FatturaElettronica", b"p:FatturaElettronicaSemplificata"))
    )

    assert (values["subtotal"], values["tax"], values["total"]) == ("20.00", "2.00", "22.00")


@pytest.mark.parametrize(
    "content",
    [fatturapa("E-17", "E-18"), b"<Batch>%s%s</Batch>" % (ubl(), ubl().replace(b"E-17", b"E-18"))],
    ids=["FatturaPA", "UBL"],
)
def test_a_file_of_several_invoices_is_split(content):
    parts = files.split_invoices(content, Limits())

    assert [header(read(part)) for part in parts] == [HEADER, HEADER | {"document_number": "E-18"}]
    assert files.split_invoices(parts[0], Limits()) == parts[:1]
    assert "several invoices" in messages(read(content))


def test_attachments_follow_the_invoice_and_a_broken_one_is_named():
    content = ubl(attachments=[("x.bin", b"\0\1"), ("a.pdf", invoice_pdf()), ("b.csv", b"Hours,8")])

    pages = read(content)

    assert [(page.number, page.source) for page in pages] == list(
        enumerate(("typeset", "typeset", "text", "typeset"), 1)
    )
    assert "'x.bin' cannot be shown" in messages(pages)
    for page in pages:
        assert files.draw_einvoice_page(content, page, 400).convert("L").getextrema()[0] < 128


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        (ubl(total="1,08"), "TaxInclusiveAmount holds '1,08', which is not a number"),
        (cii().replace(b"20240331", b"20240231"), "'20240231', which is not a date"),
        (cii().replace(b">10.00<", b">15.00<"), "add up to 85.00, but its net amount is 90.00"),
        (ubl(total="208.00"), "net 90.00 and tax 18.00 are not its total of 208.00"),
        (cii().replace(b"PayableAmount>100.00", b"PayableAmount>1000"), "asks for 1000, which"),
        (cii("325"), "it is a pro forma invoice"),
        (cii("381").replace(b">108.00<", b">-108.00<"), "credit note with a negative total"),
    ],
    ids=range(7),
)
def test_a_fault_in_the_data_is_a_notice(content, remark):
    assert remark in messages(read(content))


@pytest.mark.parametrize(
    ("extra", "total"),
    [
        ("<DatiBollo><ImportoBollo>2.00</ImportoBollo></DatiBollo>", "110.00"),
        ("<DatiBollo><ImportoBollo>2.00</ImportoBollo></DatiBollo>", "108.00"),
        ("<DatiRitenuta><ImportoRitenuta>8.00</ImportoRitenuta></DatiRitenuta>", "100.00"),
        ("<ScontoMaggiorazione><Tipo>SC</Tipo><Importo>8</Importo></ScontoMaggiorazione>", "100"),
    ],
)
def test_an_amount_that_the_data_names_may_be_part_of_the_total(extra, total):
    head = f"{extra}<ImportoTotaleDocumento>{total}</ImportoTotaleDocumento><Numero>"

    assert messages(read(fatturapa().replace(b"<Numero>", head.encode()))) == ""


def test_a_remark_in_the_place_of_a_tax_number_is_none():
    content = ubl().replace(b"IT00000000001", b"").replace(b"11/22", b"Foretaksregisteret")

    assert "supplier_tax_id" not in header(read(content))


def test_an_attachment_that_is_zipped_is_shown():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.pdf", invoice_pdf())
    content = ubl(attachments=[("a.zip", packed.getvalue())])

    pages = read(content)

    assert ([page.source for page in pages], messages(pages)) == (["typeset", "text"], "")
    assert files.draw_einvoice_page(content, pages[1], 400).convert("L").getextrema()[0] < 128


def test_lines_past_the_limit_are_a_notice():
    assert "first 1 of the e-invoice's 2 lines" in messages(read(fatturapa(), Limits(table_rows=1)))


def test_a_hybrid_pdf_takes_its_values_from_the_file_with_the_standard_name():
    attached = [("old.xml", ubl(total="1")), ("Factur-X.xml", cii())]

    assert header(files.with_einvoice(BLANK, attached, Limits())) == HEADER
    assert files.with_einvoice(BLANK, [("page.xml", b"<Invoice/>")], Limits()) == BLANK


def test_a_hybrid_pdf_with_broken_xml_says_so():
    pages = files.with_einvoice(BLANK, [("factur-x.xml", cii()[:-9])], Limits())

    assert header(pages) == {}
    assert "its print was read. The XML is broken" in messages(pages)


@pytest.mark.parametrize(
    ("text", "is_same"),
    [
        ("Rechnung E 17\nSumme 1.108,00 €", True),
        ("Invoice E-17 total 1108", True),
        ("Invoice E-170 total 1,108.00", False),
        ("Invoice E-17 total 21,108.00", False),
        ("Invoice E-17 total 1,108.50", False),
    ],
)
def test_a_pdf_is_the_same_invoice_when_it_prints_the_number_and_total(text, is_same):
    number, total = files.number_and_total(ubl(total="1108.00"))

    assert (files.shows_number(number, text) and files.shows_total(total, text)) is is_same


def test_an_entity_is_never_expanded_or_fetched(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden")
    nested = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    for entities in (f'<!ENTITY e9 SYSTEM "{secret.as_uri()}">', f'<!ENTITY e0 "ha">{nested}'):
        content = f"<!DOCTYPE Invoice [{entities}]>".encode() + ubl().replace(b"E-17", b"&e9;")
        with pytest.raises(UnreadableFile, match=r"DOCTYPE|broken"):
            read(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ubl()[:700], r"The XML is broken: .*line \d+"),
        (b"<CrossIndustryInvoice/>", "neither a number nor a total"),
        (b"<Invoice><ID>1</ID></Invoice>", "not an invoice in UBL"),
        (b"<CrossIndustryInvoice>" + b"<a/>" * 2_000_001, "limit of 2,000,000 tags"),
    ],
    ids=range(4),
)
def test_a_refusal_gives_the_cause(content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(content)


@pytest.mark.parametrize("syntax", ["UBL", "CII", "FatturaPA"])
def test_a_damaged_file_is_read_or_refused_and_never_crashes(syntax):
    chance = random.Random(syntax)
    odd = [b"", b"-0", b"0", b"NaN", b"9" * 18, b".000000000000000001", b"1e9", b"<x/>", b"x" * 900]
    for _ in range(120):
        content = re.sub(
            rb"(?<=>)[^<\n]+(?=</)",
            lambda text: chance.choice(odd) if chance.random() < 0.15 else text[0],
            EACH[syntax],
        )
        content = re.sub(
            rb"(?s)<([\w:]+)>.*?</\1>",
            lambda part: part[0] * chance.choice([0, 1, 1, 1, 1, 2]),
            content,
        )
        if chance.random() < 0.2:
            at = chance.randrange(len(content))
            content = content[:at] + chance.randbytes(2) + content[at + 2 :]
        with suppress(UnreadableFile):
            assert all(read(part) for part in files.split_invoices(content, Limits()))
            files.shows_total(files.number_and_total(content)[1], "E-17 108.00")
