"""What tables print, in English, German, French, Spanish, Italian, Dutch and Portuguese."""

import re
from enum import StrEnum
from functools import lru_cache

from extraction.engine.text import terms
from scoring.schema import Field, FieldType
from scoring.values import NUMERIC


class Role(StrEnum):
    """What a printed column is for, whatever a document type calls it."""

    DESCRIPTION = "description"
    QUANTITY = "quantity"
    PRICE = "price"
    AMOUNT = "amount"
    CODE = "code"
    POSITION = "position"
    UNIT = "unit"
    TAX = "tax"
    DISCOUNT = "discount"
    DATE = "date"


FIGURES = (Role.QUANTITY, Role.PRICE, Role.AMOUNT)


@lru_cache(maxsize=1 << 15)
def letters(text: str) -> str:
    """Letters alone, without case or accents, so that "Qté." and "QTE" are one label."""
    return "".join(terms(text))


def _labels(phrases: str) -> tuple[str, ...]:
    return tuple(letters(phrase) for phrase in phrases.split(","))


# Within a role, an earlier heading is the better one where a table prints several.
_HEADINGS = {
    Role.DESCRIPTION: """description, item description, product description, beschreibung,
        bezeichnung, artikelbezeichnung, leistungsbeschreibung, désignation, libellé, descripción,
        concepto, descrizione, omschrijving, beschrijving, descrição, designação, discriminação,
        title, particulars, details, detalle, item name, product name, name, item, items, product,
        products, service, services, goods, activity, task, artikel, leistung, produkt, article,
        articles, produit, produits, prestation, prestations, artículo, producto, servicio,
        articolo, prodotto, servizio, dienst, artigo, produto, serviço, text""",
    Role.QUANTITY: """quantity, qty, qnty, quant, menge, anzahl, anz, quantité, qté, qte, cantidad,
        cant, quantità, qtà, aantal, hoeveelheid, quantidade, qtd, qtde, qt, shipped, qty shipped,
        hours, hrs, stunden, std, heures, horas, ore, uren, nombre, nb, units, unidades, uds, pcs,
        stück, stk, count, days""",
    Role.PRICE: """unit price, price per unit, price each, unit cost, unit rate, u price,
        einzelpreis, stückpreis, e preis, preis pro einheit, prix unitaire, prix unit, prix uni,
        pu, precio unitario, precio unidad, precio unit, p unit, prezzo unitario, prezzo unit,
        importo unitario, prijs per stuk, stukprijs, stuksprijs, eenheidsprijs, prijs per eenheid,
        preço unitário, preço unit, valor unitário, valor unit, vl unit, price, preis, vk preis,
        prix, precio, prezzo, prijs, preço, rate, hourly rate, tarif, tarief, tarifa, each, cost""",
    Role.AMOUNT: """amount, line total, line amount, net amount, total price, extended price,
        ext price, extension, betrag, gesamtpreis, gesamtbetrag, nettobetrag, zeilenbetrag, g preis,
        montant, prix total, importe, precio total, importo, prezzo totale, bedrag, totaalprijs,
        regeltotaal, valor total, preço total, vl total, montante, subtotal, sous total, subtotaal,
        total, gesamt, summe, totale, totaal, valor, value, valore, imponibile, sum, net, netto,
        charges, gross, brutto""",
    Role.CODE: """sku, item code, product code, item no, item number, part no, part number,
        article no, artikelnummer, artikel nr, art nr, art no, référence, réf, code article,
        código, cód, referencia, codice, codice articolo, artikelcode, code, reference, ean, hsn""",
    Role.POSITION: "pos, position, no, nr, line, sl no, s no, lfd nr, ligne, riga",
    Role.UNIT: "unit, uom, einheit, me, unité, unidad, unità, um, eenheid, unidade, un",
    Role.TAX: """tax, taxes, vat, gst, tax rate, vat rate, tax amount, vat amount, mwst, ust,
        steuer, steuersatz, mwst satz, tva, taux tva, taux, total tva, montant tva, iva, impuesto,
        impuestos, aliquota, btw, btw bedrag, btw tarief, imposto, taxa""",
    Role.DISCOUNT: """discount, disc, rabatt, nachlass, remise, rem, descuento, dto, sconto,
        korting, desconto""",
    Role.DATE: "date, datum, fecha, data, delivery date, service date, lieferdatum",
}
HEADINGS: dict[str, tuple[Role, int]] = {
    label: (role, rank)
    for role, phrases in _HEADINGS.items()
    for rank, label in enumerate(_labels(phrases))
}

# Words that narrow the heading before them: "Price incl. VAT" is not a tax column.
WITH_TAX = frozenset(_labels("incl, inkl, inc, ttc, con, com, mit, met, gross, brutto, including"))
WITHOUT_TAX = frozenset(_labels("excl, exkl, ex, ht, sin, sem, ohne, zzgl, net, netto, excluding"))

TOTALS = _labels(
    """total, totals, subtotal, grand total, net total, amount due, balance, balance due, net sales,
    net amount, amount payable, to pay, summe, zwischensumme, gesamt, gesamtsumme, gesamtbetrag,
    nettobetrag, nettosumme, rechnungsbetrag, endbetrag, zu zahlen, warenwert, netto, sous total,
    montant ht, montant ttc, montant total, montant hors taxes, net à payer, à payer, base ht,
    base imponible, importe total, suma, a pagar, totale, subtotale, imponibile, totaal, subtotaal,
    totaalbedrag, te betalen, factuur totaal, exclusief btw, valor total, invoice total,
    untaxed amount, sub ttl, subttl, ttl, tot, nett total, final total"""
)
CARRIED = _labels(
    """carried forward, brought forward, carry over, balance carried forward, continued, übertrag,
    à reporter, suma y sigue, suma anterior, riporto, a riportare, over te brengen, a transportar"""
)
# Printed with an amount, but never something that was bought.
NOT_ITEMS = _labels(
    """tax, vat, gst, sales tax, mwst, ust, tva, iva, btw, cash, change, tendered, paid, payment,
    credit card, debit card, visa, mastercard, rounding, service charge, amount, rückgeld, gegeben,
    espèces, rendu, efectivo, cambio, contanti, resto, contant, wisselgeld, dinheiro, troco"""
)
UNITS = frozenset(
    _labels(
        """pc, pcs, ea, each, unit, units, kg, g, l, ml, m, h, hr, hrs, hours, st, stk, stück, std,
        unité, unités, heures, ud, uds, pz, stuks, uur, un, und"""
    )
)

_FITTING_TYPES = {
    Role.DESCRIPTION: {FieldType.TEXT},
    Role.CODE: {FieldType.CODE, FieldType.TEXT},
    Role.UNIT: {FieldType.TEXT, FieldType.CHOICE, FieldType.CODE},
    Role.POSITION: {FieldType.NUMBER, FieldType.CODE},
    Role.DATE: {FieldType.DATE},
}
_USUAL_ROLES = {
    FieldType.TEXT: (Role.DESCRIPTION,),
    FieldType.CODE: (Role.CODE,),
    FieldType.DATE: (Role.DATE,),
    FieldType.AMOUNT: (Role.AMOUNT,),
    FieldType.NUMBER: (Role.QUANTITY,),
}


def own_labels(column: Field) -> tuple[str, ...]:
    labels = (*column.hints, column.label, column.name)
    return tuple(label for label in map(letters, labels) if label)


@lru_cache(maxsize=256)
def column_roles(table: Field) -> dict[Role, Field]:
    """The column that plays each role: by its name and hints, or as the only one of its type."""
    roles: dict[Role, Field] = {}
    for whole_labels in (True, False):
        for column in table.columns:
            words = reversed(re.split(r"[_-]", column.name))
            labels = (column.name, column.label, *column.hints) if whole_labels else words
            named = (HEADINGS[label][0] for label in map(letters, labels) if label in HEADINGS)
            for role in named:
                fits = column.type in _FITTING_TYPES.get(role, NUMERIC)
                if fits and role not in roles and column not in roles.values():
                    roles[role] = column
    unnamed = [column for column in table.columns if column not in roles.values()]
    for column in unnamed:
        if sum(other.type is column.type for other in unnamed) == 1 and not column.hints:
            for role in _USUAL_ROLES.get(column.type, ()):
                roles.setdefault(role, column)
    return roles
