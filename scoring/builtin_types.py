"""The document types that exist on the first day.

Hints are in English, German, French, Spanish, Italian, Dutch and Portuguese, a language a line.
They match whatever their case, accents and punctuation.
"""

from scoring.schema import Field, FieldRole, FieldType, Schema


def _hints(*languages: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(hint for line in languages for hint in line.split(", ")))


_SELLER = _hints(
    "Supplier, Vendor, Seller, Sold by, Bill from, Issued by, Remit to, Payable to, From",
    "Lieferant, Verkäufer, Verkauft von, Rechnungssteller, Kontoinhaber",
    "Fournisseur, Vendeur, Vendu par, Émetteur",
    "Proveedor, Vendido por, Emisor",
    "Fornitore, Venduto da, Cedente, Mittente",
    "Leverancier, Verkocht door, Afzender, Ten name van",
    "Fornecedor, Emitente, Prestador",
)
_INVOICE_NUMBER = _hints(
    "Invoice number, Invoice no, Invoice ID, Credit note no, Document no, Bill no, Invoice",
    "Rechnungsnummer, Rechnungsnr, Rechnung Nr, Belegnummer, Gutschrift Nr, Rechnung",
    "Numéro de facture, N° de facture, Facture n°, Avoir n°, Facture",
    "Número de factura, Nº de factura, Nº factura, Factura nº, Factura",
    "Numero fattura, Fattura n, N. fattura, Numero documento, Fattura",
    "Factuurnummer, Factuurnr, Factuur nr, Notanummer, Factuur",
    "Número da fatura, Fatura nº, Nº da fatura, Nota fiscal nº, Fatura",
)
_ISSUE_DATE = _hints(
    "Invoice date, Date of issue, Issue date, Issued, Billing date, Document date, Date",
    "Rechnungsdatum, Belegdatum, Ausstellungsdatum, Datum",
    "Date de facture, Date de la facture, Date de facturation, Date d'émission",
    "Fecha de factura, Fecha de emisión, Fecha de expedición, Fecha",
    "Data fattura, Data documento, Data di emissione, Data",
    "Factuurdatum, Notadatum",
    "Data da fatura, Data de emissão, Emitida em",
)
_DUE_DATE = _hints(
    "Due date, Date due, Payment due, Due on, Due by, Pay by, Due",
    "Fälligkeitsdatum, Fälligkeit, Fällig am, Fällig, Zahlbar bis, Zahlungsziel",
    "Date d'échéance, Échéance, Date limite de paiement, À payer avant",
    "Fecha de vencimiento, Vencimiento, Fecha límite de pago",
    "Data di scadenza, Data scadenza, Scadenza, Pagare entro",
    "Vervaldatum, Vervaldag, Uiterste betaaldatum, Betalen voor",
    "Data de vencimento, Vencimento, Data limite de pagamento",
)
_ORDER_NUMBER = _hints(
    "Order number, Order no, Order ID, Purchase order, PO number, PO no, Your order, PO, Order",
    "Bestellnummer, Bestellnr, Auftragsnummer, Auftragsnr, Ihre Bestellung, Bestellung",
    "Numéro de commande, N° de commande, Bon de commande, Commande",
    "Número de pedido, Nº de pedido, Orden de compra, Pedido",
    "Numero ordine, Numero d'ordine, Ordine n, Ordine",
    "Ordernummer, Bestelnummer, Inkooporder",
    "Número da encomenda, Número do pedido, Ordem de compra, Encomenda",
)
_TAX_ID = _hints(
    "VAT number, VAT no, VAT ID, VAT reg no, VAT registration number, Tax ID, GSTIN, GST no, ABN",
    "USt-IdNr, USt-ID, Umsatzsteuer-ID, Umsatzsteuer-Identifikationsnummer, UID, Steuernummer",
    "TVA intracommunautaire, N° TVA, Numéro de TVA, N° de TVA",
    "NIF, CIF, RFC, NIF-IVA",
    "Partita IVA, P.IVA, Codice fiscale",
    "Btw-nummer, Btw-nr, Btw-id",
    "Contribuinte, NIPC, CNPJ",
)
_CURRENCY = _hints("Currency", "Währung", "Devise", "Moneda, Divisa", "Valuta", "Munt", "Moeda")
_SUBTOTAL = _hints(
    "Subtotal, Net total, Total net, Net amount, Total excl, Total before tax, Untaxed amount, Net",
    "Nettobetrag, Summe netto, Gesamt netto, Nettosumme, Zwischensumme, Netto",
    "Total HT, Montant HT, Total hors taxes, Sous-total",
    "Base imponible, Total sin IVA, Importe neto, Total neto",
    "Totale imponibile, Imponibile, Subtotale, Totale netto",
    "Subtotaal, Totaal excl, Bedrag excl, Exclusief btw",
    "Total sem IVA, Total líquido, Valor líquido, Base tributável, Incidência",
)
_TAX = _hints(
    "Total tax, Tax total, Tax amount, Total VAT, VAT total, VAT amount, Sales tax, VAT, GST, Tax",
    "Mehrwertsteuer, Umsatzsteuer, Steuerbetrag, MwSt, USt",
    "Total TVA, Montant TVA, TVA, Taxes",
    "Total IVA, Cuota IVA, Importe IVA, Impuestos, IVA",
    "Totale IVA, Totale imposta, Imposta",
    "Totaal btw, Btw-bedrag, Btw",
    "Valor do IVA, Total de IVA, Impostos",
)
_TOTAL = _hints(
    "Grand total, Invoice total, Total amount, Total due, Amount due, Balance due, Total payable",
    "Amount payable, Total to pay, Total incl, Total including, Total",
    "Gesamtbetrag, Rechnungsbetrag, Gesamtsumme, Endbetrag, Bruttobetrag, Zahlbetrag, Zu zahlen",
    "Summe brutto, Gesamt, Summe",
    "Total TTC, Montant TTC, Net à payer, Total à payer, Montant total, Montant dû, À payer",
    "Total factura, Importe total, Total a pagar, Total con IVA",
    "Totale fattura, Totale documento, Totale da pagare, Netto a pagare, Totale complessivo",
    "Importo totale, Totale",
    "Totaalbedrag, Factuurbedrag, Factuurtotaal, Te betalen, Totaal incl, Totaal",
    "Valor total, Total da fatura, Total do documento, Total com IVA, Valor a pagar",
)
_DESCRIPTION = _hints(
    "Description, Item, Product, Service, Details, Particulars",
    "Beschreibung, Bezeichnung, Artikel, Leistung",
    "Désignation, Libellé, Article, Produit",
    "Descripción, Concepto, Artículo, Producto",
    "Descrizione, Articolo, Prodotto",
    "Omschrijving, Beschrijving",
    "Descrição, Designação, Artigo, Produto",
)
_QUANTITY = _hints(
    "Quantity, Qty, Units, Hours",
    "Menge, Anzahl, Stück",
    "Quantité, Qté",
    "Cantidad, Cant, Unidades, Uds",
    "Quantità, Q.tà",
    "Aantal, Hoeveelheid",
    "Quantidade, Qtd, Qtde",
)
_UNIT_PRICE = _hints(
    "Unit price, Unit cost, Price, Rate, Each",
    "Einzelpreis, Stückpreis, Preis",
    "Prix unitaire, PU HT, P.U., Prix",
    "Precio unitario, Precio",
    "Prezzo unitario, Prezzo",
    "Prijs per stuk, Stukprijs, Eenheidsprijs, Prijs, Tarief",
    "Preço unitário, Valor unitário, Preço",
)
_LINE_AMOUNT = _hints(
    "Amount, Line total, Total",
    "Gesamtpreis, Betrag, Gesamt, Summe",
    "Montant, Montant HT, Total HT",
    "Importe",
    "Importo, Totale",
    "Bedrag, Totaal",
    "Valor, Valor total, Montante",
)

_ITEMS = Field(
    "items",
    FieldType.TABLE,
    "Line items",
    role=FieldRole.LINE_ITEMS,
    columns=(
        Field(
            "description",
            FieldType.TEXT,
            "Description",
            hints=_DESCRIPTION,
            role=FieldRole.DESCRIPTION,
        ),
        Field("quantity", FieldType.NUMBER, "Quantity", hints=_QUANTITY, role=FieldRole.QUANTITY),
        Field(
            "unit_price",
            FieldType.AMOUNT,
            "Unit price",
            hints=_UNIT_PRICE,
            role=FieldRole.UNIT_PRICE,
        ),
        Field("amount", FieldType.AMOUNT, "Amount", hints=_LINE_AMOUNT, role=FieldRole.LINE_AMOUNT),
    ),
)

_TAXES = Field(
    "taxes",
    FieldType.TABLE,
    "Taxes",
    role=FieldRole.TAX_LINES,
    columns=(
        Field("rate", FieldType.NUMBER, "Rate", role=FieldRole.TAX_RATE),
        Field("base", FieldType.AMOUNT, "Base", role=FieldRole.TAX_BASE),
        Field("amount", FieldType.AMOUNT, "Amount", role=FieldRole.TAX_AMOUNT),
    ),
)

_INVOICE = Schema(
    "invoice",
    "Invoice",
    hints=_hints(
        "Invoice, Invoice number, Invoice date, Credit note, Due date, Bill to, Payment terms",
        "Rechnung, Rechnungsnummer, Rechnungsdatum, Gutschrift, Zahlbar bis, Bankverbindung",
        "Facture, Date de facture, Avoir, Échéance, Conditions de paiement",
        "Factura, Fecha de factura, Vencimiento, Base imponible",
        "Fattura, Nota di credito, Scadenza, Imponibile",
        "Factuur, Factuurnummer, Factuurdatum, Creditnota, Vervaldatum",
        "Fatura, Nota de crédito, Vencimento, IBAN",
    ),
    fields=(
        Field("supplier", FieldType.TEXT, "Supplier", hints=_SELLER, role=FieldRole.SUPPLIER),
        Field(
            "invoice_number",
            FieldType.CODE,
            "Invoice number",
            hints=_INVOICE_NUMBER,
            role=FieldRole.DOCUMENT_NUMBER,
        ),
        Field(
            "issue_date", FieldType.DATE, "Issue date", hints=_ISSUE_DATE, role=FieldRole.ISSUE_DATE
        ),
        Field("due_date", FieldType.DATE, "Due date", hints=_DUE_DATE, role=FieldRole.DUE_DATE),
        Field(
            "order_number",
            FieldType.CODE,
            "Order number",
            hints=_ORDER_NUMBER,
            role=FieldRole.ORDER_NUMBER,
        ),
        Field(
            "supplier_tax_id",
            FieldType.CODE,
            "Supplier tax ID",
            hints=_TAX_ID,
            role=FieldRole.SUPPLIER_TAX_ID,
        ),
        Field("iban", FieldType.CODE, "IBAN", hints=("IBAN",), role=FieldRole.BANK_ACCOUNT),
        Field("currency", FieldType.CODE, "Currency", hints=_CURRENCY, role=FieldRole.CURRENCY),
        Field("subtotal", FieldType.AMOUNT, "Subtotal", hints=_SUBTOTAL, role=FieldRole.SUBTOTAL),
        Field("tax", FieldType.AMOUNT, "Tax", hints=_TAX, role=FieldRole.TAX),
        Field("total", FieldType.AMOUNT, "Total", hints=_TOTAL, role=FieldRole.TOTAL),
        Field("amount_due", FieldType.AMOUNT, "Amount due", role=FieldRole.AMOUNT_DUE),
        Field(
            "kind",
            FieldType.CHOICE,
            "Kind",
            choices=("invoice", "credit_note"),
            role=FieldRole.DOCUMENT_KIND,
        ),
        Field("buyer", FieldType.TEXT, "Buyer", role=FieldRole.BUYER),
        Field(
            "supplier_id",
            FieldType.CODE,
            "Supplier ID",
            role=FieldRole.SUPPLIER_ID,
            list_name="suppliers",
            match_on=("supplier_tax_id", "iban", "supplier"),
        ),
        _ITEMS,
        _TAXES,
    ),
    # No rule ties the amounts together, since charges, discounts and rounding break each such rule
    # on ordinary invoices. `scoring.sums` allows for them.
    rules=("issue_date <= due_date",),
)

_RECEIPT = Schema(
    "receipt",
    "Receipt",
    hints=_hints(
        "Receipt, Cashier, Cash, Change, Till, Card payment, Thank you, Please come again",
        "Kassenbon, Quittung, Kasse, Bar, Gegeben, Rückgeld, Kartenzahlung, Ihren Einkauf",
        "Ticket de caisse, Reçu, Caisse, Espèces, Rendu, Carte bancaire, Merci de votre visite",
        "Recibo, Factura simplificada, Cajero, Efectivo, Cambio, Gracias por su visita",
        "Scontrino, Documento commerciale, Cassa, Contanti, Resto, Arrivederci",
        "Kassabon, Kassa, Contant, Wisselgeld, Pinnen, Tot ziens",
        "Talão, Fatura simplificada, Cupom fiscal, Caixa, Dinheiro, Troco, Volte sempre",
    ),
    fields=(
        Field(
            "merchant",
            FieldType.TEXT,
            "Merchant",
            hints=("Merchant", "Welcome to", "Sold by"),
            role=FieldRole.SUPPLIER,
        ),
        Field(
            "date",
            FieldType.DATE,
            "Date",
            hints=("Date", "Datum", "Fecha", "Data"),
            role=FieldRole.ISSUE_DATE,
        ),
        Field("total", FieldType.AMOUNT, "Total", hints=_TOTAL, role=FieldRole.TOTAL),
        _ITEMS,
    ),
)

BUILTIN_TYPES: dict[str, Schema] = {schema.name: schema for schema in (_INVOICE, _RECEIPT)}

ADDED_FIELDS = {
    "invoice": tuple(
        _INVOICE.paths[name] for name in ("amount_due", "kind", "buyer", "supplier_id", "taxes")
    )
}
"""What an installation of version 0.1 lacks. A manager is offered these."""
