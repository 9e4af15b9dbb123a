"""FatturaPA, ordinary and simplified. A file has one header, and a body for each invoice."""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from reading.einvoices.elements import Element, total_of
from reading.einvoices.invoice import EInvoice, EmbeddedFile, Values, address, column_total
from scoring.schema import FieldRole

ROOTS = ("FatturaElettronica", "FatturaElettronicaSemplificata")
BODY = "FatturaElettronicaBody"
_CREDIT_NOTES = ("TD04", "TD08")
_ADJUSTMENTS = {
    "Pension fund": "DatiGenerali/*/DatiCassaPrevidenziale/ImportoContributoCassa",
    "Rounding": "DatiBeniServizi/DatiRiepilogo/Arrotondamento",
}


def read_fatturapa(root: Element) -> EInvoice:
    """The file's first invoice."""
    seller = root.first("FatturaElettronicaHeader/CedentePrestatore")
    buyer = root.first("FatturaElettronicaHeader/CessionarioCommittente")
    body = root.first(BODY)
    general = body.first("DatiGenerali")
    head, payments = (
        general.first("DatiGeneraliDocumento"),
        body.all("DatiPagamento/DettaglioPagamento"),
    )
    if root.name == ROOTS[0]:
        lines = [_line(line) for line in body.all("DatiBeniServizi/DettaglioLinee")]
        taxes = [_tax(part) for part in body.all("DatiBeniServizi/DatiRiepilogo")]
    else:
        taxes = [_included_tax(line) for line in body.all("DatiBeniServizi")]
        lines = [
            {
                FieldRole.DESCRIPTION: line.text("Descrizione"),
                FieldRole.LINE_AMOUNT: tax[FieldRole.TAX_BASE],
            }
            for line, tax in zip(body.all("DatiBeniServizi"), taxes, strict=True)
        ]
    net, tax = (column_total(taxes, role) for role in (FieldRole.TAX_BASE, FieldRole.TAX_AMOUNT))
    total = head.number("ImportoTotaleDocumento")
    stamp_duty = head.number("DatiBollo/ImportoBollo")
    withheld = total_of(each.number() for each in head.all("*/ImportoRitenuta"))
    return EInvoice(
        "FatturaPA",
        head.text("TipoDocumento") in _CREDIT_NOTES,
        {
            FieldRole.SUPPLIER: _name(seller),
            FieldRole.SUPPLIER_TAX_ID: _tax_id(seller),
            FieldRole.BUYER: _name(buyer),
            FieldRole.DOCUMENT_NUMBER: head.text("Numero"),
            FieldRole.ISSUE_DATE: head.day("Data"),
            FieldRole.DUE_DATE: next(filter(None, map(_due_date, payments)), None),
            FieldRole.ORDER_NUMBER: general.text("DatiOrdineAcquisto/IdDocumento"),
            FieldRole.BANK_ACCOUNT: body.text("DatiPagamento/*/IBAN"),
            FieldRole.PAYMENT_REFERENCE: body.text("DatiPagamento/*/CodicePagamento"),
            FieldRole.CURRENCY: head.text("Divisa"),
            FieldRole.SUBTOTAL: net,
            FieldRole.TAX: tax,
            FieldRole.TOTAL: total_of((net, tax)) if total is None else total,
            FieldRole.AMOUNT_DUE: total_of(each.number("ImportoPagamento") for each in payments),
        },
        lines,
        taxes,
        _address(seller),
        _address(buyer),
        adjustments=[
            (reason, each.number())
            for reason, path in _ADJUSTMENTS.items()
            for each in body.all(path)
        ],
        extras=[stamp_duty, withheld and -withheld, head.number("Arrotondamento"), _discount(head)],
        details={
            "Buyer tax ID": _tax_id(buyer),
            "Contract": general.text("DatiContratto/IdDocumento"),
            "Delivery note": general.text("DatiDDT/NumeroDDT"),
            "Earlier invoice": general.text("DatiFattureCollegate/IdDocumento", "*/NumeroFR"),
            "Payee": body.text("DatiPagamento/*/Beneficiario"),
            "Stamp duty": stamp_duty,
            "Tax withheld": withheld,
        },
        notes=head.texts("Causale"),
        attachments=[
            EmbeddedFile(each.text("NomeAttachment"), each.first("Attachment").decoded())
            for each in body.all("Allegati")
        ],
    )


def _due_date(payment: Element) -> date | None:
    """It is given as a date, or as a number of days from one."""
    start = payment.day("DataRiferimentoTerminiPagamento")
    days = payment.number("GiorniTerminiPagamento")
    counted = start + timedelta(int(days)) if start and days is not None else None
    return payment.day("DataScadenzaPagamento") or counted


def _discount(head: Element) -> Decimal | None:
    """On the total, after tax. A surcharge is positive."""
    return total_of(
        abs(amount) if each.text("Tipo") == "MG" else -abs(amount)
        for each in head.all("ScontoMaggiorazione")
        if (amount := each.number("Importo"))
    )


def _details(party: Element) -> list[Element]:
    """The simplified form has the same elements in other places."""
    return [*party.all("DatiAnagrafici", "IdentificativiFiscali", "AltriDatiIdentificativi"), party]


def _name(party: Element) -> str:
    places = (each for part in _details(party) for each in (part.first("Anagrafica"), part))
    names = (
        each.text("Denominazione") or " ".join(each.texts("Nome", "Cognome")) for each in places
    )
    return next(filter(None, names), "")


def _tax_id(party: Element) -> str:
    numbers = (
        "".join(part.texts("IdFiscaleIVA/IdPaese", "IdFiscaleIVA/IdCodice"))
        or part.text("CodiceFiscale")
        for part in _details(party)
    )
    return next(filter(None, numbers), "")


def _address(party: Element) -> list[str]:
    place = party.first("Sede", "*/Sede")
    street, town = ("Indirizzo", "NumeroCivico"), ("CAP", "Comune", "Provincia")
    return address(
        " ".join(place.texts(*street)), " ".join(place.texts(*town)), place.text("Nazione")
    )


def _line(line: Element) -> Values:
    return {
        FieldRole.ITEM_CODE: line.text("CodiceArticolo/CodiceValore"),
        FieldRole.DESCRIPTION: line.text("Descrizione"),
        FieldRole.QUANTITY: line.number("Quantita"),
        FieldRole.UNIT_PRICE: line.number("PrezzoUnitario"),
        FieldRole.TAX_RATE: line.number("AliquotaIVA"),
        FieldRole.LINE_AMOUNT: line.number("PrezzoTotale"),
    }


def _tax(part: Element) -> Values:
    return {
        FieldRole.TAX_RATE: part.number("AliquotaIVA"),
        FieldRole.TAX_BASE: part.number("ImponibileImporto"),
        FieldRole.TAX_AMOUNT: part.number("Imposta"),
    }


def _included_tax(line: Element) -> Values:
    """A simplified invoice's line has an amount with tax, and either that tax or its rate."""
    gross = line.number("Importo") or Decimal(0)
    rate, tax = line.number("DatiIVA/Aliquota"), line.number("DatiIVA/Imposta")
    if tax is None:
        share = abs(rate or Decimal(0))
        tax = (gross * share / (100 + share)).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return {FieldRole.TAX_RATE: rate, FieldRole.TAX_BASE: gross - tax, FieldRole.TAX_AMOUNT: tax}
