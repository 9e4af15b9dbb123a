"""The labels that the demo's senders print."""

from typing import NamedTuple


class Wording(NamedTuple):
    title: str
    invoice_number: str
    issue_date: str
    due_date: str
    order_number: str
    delivered: str
    account: str
    bill_to: str
    description: str
    quantity: str
    unit_price: str
    amount: str
    subtotal: str
    tax: str
    total: str
    supplier_tax_id: str
    closing: str


def _wording(labels: str) -> Wording:
    return Wording(*labels.split("|"))


ENGLISH = _wording(
    "Invoice|Invoice number|Invoice date|Due date|Your order|Delivered|Account|Bill to|"
    "Description|Qty|Unit price|Amount|Subtotal|VAT|Total|VAT number|"
    "Thank you for your business. Please quote the invoice number when you pay."
)
# Labels that the built-in type has no hints for, so they have to be learned from corrections.
TRADE = _wording(
    "Sales invoice|Our ref|Tax point|Settle by|Your ref|Despatched|Account|Charge to|"
    "Goods supplied|Packs|Per pack|Value|Goods value|VAT|Gross value|Registered as|"
    "Goods remain our property until they are paid for in full."
)
GERMAN = _wording(
    "Rechnung|Rechnungsnr.|Rechnungsdatum|Zahlbar bis|Ihre Bestellung|Lieferdatum|Kundennr.|"
    "Rechnung an|Bezeichnung|Menge|Einzelpreis|Betrag|Nettobetrag|MwSt.|Gesamtbetrag|USt-IdNr.|"
    "Vielen Dank für Ihren Auftrag. Bitte überweisen Sie den Betrag ohne Abzug."
)
FRENCH = _wording(
    "Facture|Facture n°|Date|Échéance|Votre réf.|Livré le|Code client|Facturé à|Désignation|Qté|"
    "Prix unitaire|Montant HT|Total HT|TVA|Total TTC|N° TVA|"
    "Merci de votre confiance. Pas d'escompte pour paiement anticipé."
)
SPANISH = _wording(
    "Factura|Nº de factura|Fecha|Vencimiento|Su pedido|Entrega|Nº de cliente|Cliente|Concepto|"
    "Cantidad|Precio|Importe|Base imponible|IVA|Total factura|NIF|"
    "Forma de pago: transferencia bancaria. Gracias por su confianza."
)
DUTCH = _wording(
    "Factuur|Factuurnummer|Factuurdatum|Vervaldatum|Uw kenmerk|Leverdatum|Debiteur|Factuuradres|"
    "Omschrijving|Aantal|Prijs|Bedrag|Subtotaal|Btw|Totaal|Btw-nummer|"
    "Wij verzoeken u het bedrag over te maken onder vermelding van het factuurnummer."
)
ITALIAN = _wording(
    "Fattura|Numero|Data|Scadenza|Vs. rif.|Consegna|Cod. cliente|Destinatario|Descrizione|Q.tà|"
    "Prezzo|Importo|Imponibile|IVA|Totale fattura|Partita IVA|"
    "Pagamento con bonifico bancario. Grazie per averci scelto."
)
# Each trade's own words, and labels that mislead: a "Total" before tax, a "Date" of delivery.
HAULAGE = _wording(
    "Freight note|Docket|Raised|Clear by|Booking|Date|Consignor no.|Debtor|Movement|Loads|Tariff|"
    "Charge|Total|Output tax|Gross|Trader reg.|Carried under our standard conditions of carriage."
)
CONTRACTOR = _wording(
    "Application for payment|Valuation|Assessed|Final date|Instruction|Site visit|Job no.|Employer|"
    "Work done|Units|Rate|Claimed|Works value|VAT|Certified|Reg.|"
    "Any notice to pay less must reach us in writing before the final date."
)
WHOLESALE = _wording(
    "Lieferschein / Rechnung|Beleg|Belegtag|Valuta|Kommission|Datum|Nummer|Warenempfänger|Artikel|"
    "Gebinde|Ihr Preis|Warenwert|Summe|USt.|Endbetrag|UID|"
    "Leergut bitte bei der nächsten Lieferung bereitstellen."
)
