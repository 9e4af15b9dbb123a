"""Documents from senders never seen, with no memory and no model."""

import pytest

from scoring.builtin_types import BUILTIN_TYPES
from tests.extraction.engine.desk import Desk, bill, schema_of
from tests.extraction.tables.printing import typed

ENGLISH = """
INVOICE                                         Northwind Traders, Inc.
                                                810 Alder Avenue
Bill To                                         Portland, OR 97205
Contoso Holdings LLC
1 Market Street
Denver, CO 80202

Invoice #     Date          Due Date      P.O. Number
10442         03/04/2024    04/03/2024    PO-88213

Description                 Qty     Rate        Amount
Consulting                  10      150.00      1,500.00
Travel                      1       250.00      250.00

                                    Subtotal            $1,750.00
                                    Sales Tax (8%)      $140.00
                                    Total               $1,890.00
"""
GERMAN = """
Brandt Elektrotechnik GmbH · Lindenstraße 4 · 50674 Köln

Müller Bau AG                                   Rechnungs-Nr.:    RE-2024-0815
Herrn Peter Müller                              Kundennummer:     40233
Hauptstraße 12                                  Lieferdatum:      01.03.2024
53111 Bonn                                      Rechnungsdatum:   04.03.2024

Rechnung
Pos   Bezeichnung            Menge    Einzelpreis    Gesamtpreis
1     Kabelkanal             20       50,00 €        1.000,00 €
2     Montage                4        60,00 €        240,00 €
                             Summe netto             1.240,00 €
                             zzgl. 19 % MwSt.        235,60 €
                             Gesamtbetrag            1.475,60 €
Zahlbar bis 18.03.2024 ohne Abzug.

Brandt Elektrotechnik GmbH        IBAN DE89 3704 0044 0532 0130 00 BIC COBADEFFXXX
Amtsgericht Köln HRB 1234         USt-IdNr. DE136695976
"""
FRENCH = """
Atelier Dubois SARL
12 rue des Lilas                                Facturé à
69003 Lyon                                      Boulangerie Martin SAS
                                                3 place Bellecour
Facture n° F2024-118 du 4 mars 2024             69002 Lyon

Désignation              Qté     P.U. HT       Montant HT
Comptoir en chêne        1       2 400,00      2 400,00
                                 Total HT      2 400,00 €
                                 TVA 20 %      480,00 €
                                 Total TTC     2 880,00 €
Date d'échéance : 03/04/2024
SARL au capital de 10 000 € - N° TVA : FR40303265045
"""
SPANISH = """
FACTURA
Datos del cliente                        Suministros Ibéricos, S.L.
Hotel Mirador, S.A.                      Calle Mayor 18
Avenida del Puerto 3                     28013 Madrid
46021 Valencia                           CIF: B12345674
NIF: A58818501

Nº de factura: A/2024/77       Fecha: 04/03/2024       Vencimiento: 04/04/2024

Concepto                 Cantidad    Precio      Importe
Toallas                  100         4,00        400,00

Base imponible     % IVA     Cuota IVA     Total factura
400,00             21        84,00         484,00 €
"""
ITALIAN = """
Rossi Forniture S.r.l.
Via Roma 10                                     Spett.le
20121 Milano                                    Bianchi Impianti S.p.A.
P.IVA IT00743110157                             Corso Italia 5
                                                10121 Torino
Fattura n. 152/A del 04/03/2024

Descrizione              Quantità    Prezzo      Importo
Valvole                  10          30,00       300,00
                                     Imponibile        300,00
                                     IVA 22%           66,00
                                     Totale documento  € 366,00
Scadenza 30/04/2024
"""
DUTCH = """
Bakkerij de Vries B.V.                          Van Dijk Verpakkingen B.V.
T.a.v. mevrouw Jansen                           Havenkade 8
Kerkstraat 1                                    3011 AA Rotterdam
3511 AB Utrecht                                 www.vandijkverpakkingen.nl
                                                Btw-nummer: NL004495445B01
Factuur
Factuurnummer Factuurdatum Vervaldatum
20240031      04-03-2024   18-03-2024

Omschrijving             Aantal      Prijs       Bedrag
Taartdozen               500         0,40        200,00
                                     Totaal excl. btw    € 200,00
                                     21% btw             € 42,00
                                     Totaal incl. btw    € 242,00
"""
PORTUGUESE = """
Papelaria Central, Lda.
Rua Augusta 100                                 Exmos. Senhores
1100-053 Lisboa                                 Construções Silva, S.A.
Contribuinte: 501964843                         Rua do Ouro 2
                                                4000-001 Porto
Fatura nº FT 2024/45
Data de emissão: 4 de março de 2024       Data de vencimento: 2024-04-03

Descrição                Qtd         Preço       Valor
Papel A4                 20          5,00        100,00
                                     Total sem IVA       100,00 €
                                     IVA 23%             23,00 €
                                     Total a pagar       123,00 €
"""
NAMES = "supplier", "invoice_number", "due_date", "subtotal", "tax", "total"
INVOICES = {
    "English": (ENGLISH, "Northwind Traders, Inc.|10442|2024-04-03|1750.00|140.00|1890.00",
                {"order_number": "PO-88213", "currency": "USD", "buyer": "Contoso Holdings LLC"}),
    "German": (GERMAN, "Brandt Elektrotechnik GmbH|RE-2024-0815|2024-03-18|1240.00|235.60|1475.60",
               {"iban": "DE89 3704 0044 0532 0130 00", "supplier_tax_id": "DE136695976",
                "buyer": "Müller Bau AG"}),
    "French": (FRENCH, "Atelier Dubois SARL|F2024-118|2024-04-03|2400.00|480.00|2880.00",
               {"supplier_tax_id": "FR40303265045", "buyer": "Boulangerie Martin SAS"}),
    "Spanish": (SPANISH, "Suministros Ibéricos, S.L.|A/2024/77|2024-04-04|400.00|84.00|484.00",
                {"supplier_tax_id": "B12345674", "buyer": "Hotel Mirador, S.A."}),
    "Italian": (ITALIAN, "Rossi Forniture S.r.l.|152/A|2024-04-30|300.00|66.00|366.00",
                {"supplier_tax_id": "IT00743110157", "buyer": "Bianchi Impianti S.p.A."}),
    "Dutch": (DUTCH, "Van Dijk Verpakkingen B.V.|20240031|2024-03-18|200.00|42.00|242.00",
              {"supplier_tax_id": "NL004495445B01", "buyer": "Bakkerij de Vries B.V."}),
    "Portuguese": (PORTUGUESE, "Papelaria Central, Lda.|FT 2024/45|2024-04-03|100.00|23.00|123.00",
                   {"supplier_tax_id": "501964843", "buyer": "Construções Silva, S.A.",
                    "amount_due": "123.00"}),
}  # fmt: skip


@pytest.mark.parametrize("language", INVOICES)
def test_an_invoice_is_read_in_each_language_and_absent_fields_stay_empty(language):
    text, values, others = INVOICES[language]
    expected = dict(zip(NAMES, values.split("|"), strict=True))

    usual = {"issue_date": "2024-03-04", "currency": "EUR", "kind": "invoice"}

    assert Desk().values(text) == expected | usual | others


@pytest.mark.parametrize(
    ("text", "merchant", "total"),
    [
        (
            "Welcome to\nGreen Leaf Grocers\n18 Elm Road\n03/04/24 12:01\nApples   3.20\n"
            "Subtotal   3.20\nTax   0.26\nTOTAL   3.46\nCASH   20.00\nCHANGE   16.54",
            "Green Leaf Grocers",
            "3.46",
        ),
        (
            "Bäckerei Sonne\nMarktplatz 3\n79098 Freiburg\nBrezel   1,20\nKaffee   2,80\n"
            "SUMME EUR   4,00\nGegeben Bar   10,00\nRückgeld   6,00\n04.03.24 08:15",
            "Bäckerei Sonne",
            "4.00",
        ),
        (
            "TRATTORIA DA NINO\nVia Verdi 7\nDOCUMENTO COMMERCIALE\nPasta   11,00\n"
            "TOTALE COMPLESSIVO   11,00\ndi cui IVA   1,00\nContanti   20,00\n04-03-2024 13:20",
            "TRATTORIA DA NINO",
            "11.00",
        ),
        (
            "KIWI HARDWARE\n& GARDEN LTD\n9 Bay Road\nORD #12- 4 Mar 2024\nNails   7.98\n"
            "Total   7.98\nRounding   0.02\n            8.00\nCash   10.00\nChange   2.00",
            "KIWI HARDWARE & GARDEN LTD",
            "8.00",
        ),
    ],
)
def test_a_receipt_gives_its_merchant_date_and_what_was_paid(text, merchant, total):
    values = Desk(BUILTIN_TYPES["receipt"]).values(text)

    assert values == {"merchant": merchant, "date": "2024-03-04", "total": total}


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("From: Jane Doe Design\nTo: Initech Inc.", "supplier", "Jane Doe Design"),
        ("Nettoyage Lumière\nClient : Dupont SA", "supplier", "Nettoyage Lumière"),
        ("FACTURE\nN° : 2024-003", "invoice_number", "2024-003"),
        ("Factuurnummer   Factuurdatum\n2026.0810       29-12-2026", "invoice_number", "2026.0810"),
        ("Order number   Due date\n               29-12-2026", "order_number", None),
        ("Ihre Bestellung vom 20.02.2024", "order_number", None),
        ("Zur Rechnung Nr. 12 vom 01.02.2024\nDatum: 04.03.2024", "issue_date", "2024-03-04"),
        ("ORD #95 -REG #19- 24/07/2016 14:21", "issue_date", "2016-07-24"),
        (
            "Total HT   1 000,00\nTVA 10 %  50,00\nTVA 20 %  100,00\nTotal TTC   1 150,00",
            "tax",
            "150.00",
        ),
        ("Neto  $ 12.000\nIVA 19%  $ 2.280\nTOTAL  $ 14.280", "total", "14280"),
        ("Total   $96.00\nAmount paid   $96.00\nAmount due   $0.00", "total", "96.00"),
        ("Acme Ltd\nYour VAT number: GB123456789", "supplier_tax_id", None),
    ],
)
def test_print_that_could_mislead(text, name, value):
    assert Desk().values(text).get(name) == value


def test_a_value_has_its_print_page_box_and_alternatives():
    total = Desk().record(typed("Terms and conditions", ENGLISH)).fields["total"]

    assert (total.text, total.page, total.source) == ("$1,890.00", 2, None)
    assert total.box == pytest.approx((56 / 120, 17 / 70, 65 / 120, 17.8 / 70), abs=1e-3)
    assert 0 < len(total.alternatives) <= 3
    assert total.confidence + sum(other.confidence for other in total.alternatives) <= 1.001


def test_an_empty_field_says_how_sure_that_is():
    record = Desk().record(bill())

    assert record.fields["iban"] is None
    assert 0.5 < record.empty_confidence["iban"] <= 1


@pytest.mark.parametrize("printed", ["-120.00", "(120.00)", "120.00-", "120.00 CR", "-£120.00"])
def test_a_credit_note_keeps_its_sign(printed):
    assert Desk().values(bill(title="CREDIT NOTE", total=printed))["total"] == "-120.00"


def test_a_users_own_fields_start_from_their_names_and_hints():
    schema = schema_of(
        policy_number="code",
        insured={"type": "text", "hints": ["Policyholder"]},
        cover_from="date",
        cover_to="date",
        excess="amount",
        seats="number",
        plan={"type": "choice", "choices": ["Basic", "Fully comprehensive"]},
        broker="text",
    )
    text = """
Claim 5512                 Policy no. MX-44120
Policyholder: Ana María de la Cruz       Seats: 5
Cover: 13 May 2024 to 12 May 2025
Your plan is fully comprehensive
Premium    410.00
Excess     250.00
"""
    assert Desk(schema).values(text) == {
        "policy_number": "MX-44120",
        "insured": "Ana María de la Cruz",
        "cover_from": "2024-05-13",
        "cover_to": "2025-05-12",
        "excess": "250.00",
        "seats": "5",
        "plan": "Fully comprehensive",
    }


@pytest.mark.parametrize(
    ("locale", "extra", "day"),
    [
        ("en_US", "", "2024-03-04"),
        ("en_GB", "", "2024-04-03"),
        ("en_US", "Sent 25/03/2024", "2024-04-03"),
        ("en_GB", "Sent 03/25/2024", "2024-03-04"),
        ("en_US", "Paid £12.00", "2024-04-03"),
    ],
)
def test_the_locale_settles_only_the_dates_that_the_document_leaves_open(locale, extra, day):
    desk = Desk(schema_of(locale, date="date"))

    assert desk.values(f"Date: 03/04/2024\n{extra}") == {"date": day}


def test_a_value_is_found_in_the_middle_of_two_hundred_pages():
    pages = [f"Delivery {number}\nCrates   {number}.00" for number in range(200)]
    pages[117] += "\nAmount due   9,120.55"

    total = Desk().record(typed(*pages)).fields["total"]

    assert (total.value, total.page) == ("9120.55", 118)
