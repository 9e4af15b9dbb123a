"""Layouts to start from."""

from delivery.layouts.spec import LayoutColumn as Column
from delivery.layouts.spec import LayoutSpec, Sign

PLAIN = LayoutSpec(
    columns=(
        Column("Supplier", "{supplier}"),
        Column("Number", "{document_number}"),
        Column("Date", "{issue_date}"),
        Column("Currency", "{currency}"),
        Column("Total", "{total}"),
        Column("Change", "{change}"),
    )
)

_ADDRESS = (
    "AddressLine1",
    "AddressLine2",
    "AddressLine3",
    "AddressLine4",
    "City",
    "Region",
    "PostalCode",
    "Country",
)
XERO = LayoutSpec(
    rows="line_items",
    date_format="dd/MM/yyyy",
    encoding="utf-8",
    columns=(
        Column("*ContactName", "{supplier}", required=True),
        Column("EmailAddress"),
        *(Column(f"PO{part}") for part in _ADDRESS),
        # Xero joins the rows that share a number, so a reversal needs one of its own.
        Column("*InvoiceNumber", "{document_number}{change_suffix}", required=True),
        Column("*InvoiceDate", "{issue_date}", required=True),
        Column("*DueDate", "{due_date|issue_date}"),
        Column("Total", "{total}"),
        Column("InventoryItemCode"),
        Column("Description", "{description|file}"),
        # Quantity times price would lose a line's discount.
        Column("*Quantity", "1"),
        # Xero asks once for the whole file whether its amounts include tax.
        Column("*UnitAmount", "{row_net}", required=True),
        Column("*AccountCode", "{account|''}"),
        Column("*TaxType", "{tax_type|''}"),
        Column("TaxAmount"),
        *(Column(f"Tracking{part}{number}") for number in (1, 2) for part in ("Name", "Option")),
        Column("Currency", "{currency}"),
    ),
)


def _text(name: str, value: str = "") -> Column:
    return Column(name, value, quoted=True)


DATEV = LayoutSpec(
    delimiter=";",
    decimal_mark=",",
    encoding="cp1252",
    date_format="yyyyMMdd",
    one_year=True,
    file_prefix="EXTF_",
    first_line=(
        _text("Kennzeichen", "EXTF"),
        Column("Versionsnummer", "700"),
        Column("Formatkategorie", "21"),
        _text("Formatname", "Buchungsstapel"),
        Column("Formatversion", "13"),
        Column("Erzeugt am", "{now}", date_format="yyyyMMddHHmmssSSS"),
        Column("Importiert"),
        _text("Herkunft", "RE"),
        _text("Exportiert von", "Touchpoint"),
        _text("Importiert von"),
        Column("Beraternummer", required=True),
        Column("Mandantennummer", required=True),
        Column("WJ-Beginn", "{first_date}0101", date_format="yyyy"),
        Column("Sachkontenlänge", "4"),
        Column("Datum vom", "{first_date}"),
        Column("Datum bis", "{last_date}"),
        _text("Bezeichnung", "Eingangsrechnungen"),
        _text("Diktatkürzel"),
        Column("Buchungstyp", "1"),
        Column("Rechnungslegungszweck", "0"),
        Column("Festschreibung", "0"),
        _text("WKZ", "EUR"),
        Column("Reserviert"),
        _text("Derivatskennzeichen"),
        Column("Reserviert"),
        Column("Reserviert"),
        _text("Sachkontenrahmen"),
        Column("ID der Branchenlösung"),
        Column("Reserviert"),
        _text("Reserviert"),
        _text("Anwendungsinformation"),
    ),
    columns=(
        Column("Umsatz (ohne Soll/Haben-Kz)", "{row_total}", sign=Sign.ABSOLUTE, required=True),
        # It speaks of Konto, the supplier's account, which an invoice credits.
        Column("Soll/Haben-Kennzeichen", "{row_total}", marks=("H", "S"), quoted=True),
        _text("WKZ Umsatz", "{currency}"),
        Column("Kurs"),
        Column("Basis-Umsatz"),
        _text("WKZ Basis-Umsatz"),
        Column("Konto", "{supplier_id}", required=True),
        Column("Gegenkonto (ohne BU-Schlüssel)", "{account|''}", required=True),
        _text("BU-Schlüssel", "{tax_key|''}"),
        Column("Belegdatum", "{issue_date}", date_format="ddMM", required=True),
        Column("Belegfeld 1", "{document_number}", max_length=36, only="$&%*+-/", quoted=True),
        Column("Belegfeld 2", "{due_date}", date_format="ddMMyy", quoted=True),
        Column("Skonto"),
        Column("Buchungstext", "{supplier}", max_length=60, quoted=True),
    ),
)

TEMPLATES = {
    "plain": ("Plain", PLAIN),
    "xero": ("Xero bills", XERO),
    "datev": ("DATEV Buchungsstapel", DATEV),
}
