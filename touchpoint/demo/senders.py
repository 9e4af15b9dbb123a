"""The invented companies that send the demo's invoices, and the words that they print."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

CUSTOMER = ("Alderwick Hotels Ltd", "Accounts Payable", "18 Quay Parade", "Bristol BS1 9ZZ")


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
    "Description|Qty|Unit price|Amount|Subtotal|VAT|Total due|VAT number|"
    "Thank you for your business. Please quote the invoice number when you pay."
)
# Labels that the built-in type has no hints for, so they have to be learned from corrections.
TRADE = _wording(
    "Sales invoice|Our ref|Tax point|Settle by|Your ref|Despatched|Account|Charge to|"
    "Goods supplied|Packs|Per pack|Value|Goods value|VAT|To settle|Registered as|"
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
    "Omschrijving|Aantal|Prijs|Bedrag|Subtotaal|Btw|Te betalen|Btw-nummer|"
    "Wij verzoeken u het bedrag over te maken onder vermelding van het factuurnummer."
)
ITALIAN = _wording(
    "Fattura|Numero|Data|Scadenza|Vs. rif.|Consegna|Cod. cliente|Destinatario|Descrizione|Q.tà|"
    "Prezzo|Importo|Imponibile|IVA|Totale fattura|Partita IVA|"
    "Pagamento con bonifico bancario. Grazie per averci scelto."
)


@dataclass(frozen=True)
class Sender:
    """`account` is the IBAN without its check digits. `goods` maps a description to its price."""

    name: str
    address: str
    tax_id: str
    account: str
    locale: str
    words: Wording
    tax_percent: int
    numbering: str
    dates: str
    colour: int
    goods: dict[str, float]
    currency: str = "EUR"
    font: Literal["sans", "serif", "typewriter"] = "sans"
    letterhead: Literal["band", "mark", "centred"] = "mark"
    details: Literal["list", "strip"] = "list"
    table: Literal["filled", "ruled", "striped"] = "filled"
    quantity_first: bool = False


# fmt: off
# In the order in which they first write.
SENDERS = (
    Sender(
        "Fernhollow Linen Ltd", "4 Weavers Yard, Stroud GL5 9ZX", "GB999410273",
        "GBFERN00001140027713", "en_GB", ENGLISH, 20, "FL-{year}-{serial:04}", "d MMM y", 0x1F5F5B,
        {"Bath towels, white, 600 gsm": 8.4, "King duvet covers": 27.5, "Table napkins": 1.85,
         "Oxford pillowcases": 4.6, "Waffle bathrobes": 21.9, "Fitted sheets, double": 14.25,
         "Laundry bags": 3.1},
        currency="GBP", letterhead="band", table="striped",
    ),
    Sender(
        "Lindquell Bürobedarf GmbH", "Am Mühlgraben 27, 34117 Kassel", "DE999204816",
        "DE000052000048151623", "de_DE", GERMAN, 19, "RE{year}{serial:05}", "dd.MM.y", 0xB3322C,
        {"Kopierpapier A4, 500 Blatt": 4.79, "Toner schwarz": 68.9, "Ordner breit, blau": 2.35,
         "Briefumschläge DL": 11.2, "Schreibtischlampe LED": 39.5, "Haftnotizen gelb": 1.15,
         "Kassenrollen 80 mm": 16.4},
        table="ruled",
    ),
    Sender(
        "Oxcombe Catering Supplies", "Unit 9, Canal Wharf, Leeds LS10 9ZY", "GB999772150",
        "GBOXCO00002275310946", "en_GB", TRADE, 20, "S{serial:06}", "dd/MM/yy", 0x333333,
        {"Foil trays, deep": 12.6, "Dishwasher salt 10 kg": 7.95, "Blue roll, 2 ply": 13.4,
         "Cling film 45 cm": 9.8, "Nitrile gloves, large": 6.25, "Oven cleaner 5 l": 18.7},
        currency="GBP", font="typewriter", letterhead="centred", table="ruled", quantity_first=True,
    ),
    Sender(
        "Brûlerie des Trois Saules", "12 quai des Tanneurs, 44000 Nantes", "FR40999618204",
        "FR00003004120005718260314", "fr_FR", FRENCH, 20, "F{year}-{serial:03}", "d MMMM y",
        0x6B4226,
        {"Café en grains, 1 kg": 19.8, "Décaféiné moulu, 500 g": 11.4, "Thé vert en vrac": 14.9,
         "Filtres papier": 3.6, "Entretien de la machine": 85, "Tasses en porcelaine": 4.75},
        font="serif", letterhead="centred", details="strip", table="ruled",
    ),
    Sender(
        "Veldlicht Bloemen B.V.", "Kwekerspad 58, 1431 ZZ Aalsmeer", "NL999305172B01",
        "NLVELD0417250938", "nl_NL", DUTCH, 21, "{year}.{serial:04}", "dd-MM-y", 0x4C7A1E,
        {"Tulpen, bos van 50": 17.5, "Boeket voor de receptie": 42, "Orchidee in pot": 13.95,
         "Glazen vaas, hoog": 22.5, "Eucalyptus per bos": 6.8, "Gekoeld transport": 35},
        details="strip", quantity_first=True,
    ),
    Sender(
        "Cerámicas Valdeluna S.L.", "Camino del Horno 31, 12200 Onda", "ESB99941627",
        "ES00000417290046183352", "es_ES", SPANISH, 21, "A/{serial:05}", "dd/MM/y", 0xC2571A,
        {"Plato llano 27 cm": 5.4, "Cuenco esmaltado": 3.95, "Fuente ovalada": 16.8,
         "Jarra de un litro": 12.3, "Maceta de terracota": 24, "Embalaje y portes": 18.5},
        letterhead="band", details="strip",
    ),
    Sender(
        "Brightmoor Lift Services", "77 Foundry Row, Cork T12 ZZ99", "IE9994172WH",
        "IEBRMO00003162094471", "en_IE", ENGLISH, 23, "INV-{serial:05}", "d MMMM y", 0x24478F,
        {"Engineer's time, per hour": 78, "Door sensor": 146.5, "Safety inspection": 210,
         "Guide shoe liners": 32.4, "Call button, brushed steel": 54.9, "Hydraulic oil 20 l": 96},
        table="striped",
    ),
    Sender(
        "Saponeria Collechiaro S.r.l.", "Via dei Frantoi 6, 55100 Lucca", "IT09994180462",
        "ITX0000013700000000418265", "it_IT", ITALIAN, 22, "{serial}/{year}", "dd/MM/y", 0x6A3D8F,
        {"Sapone all'oliva 40 g": 0.85, "Shampoo, tanica da 5 l": 31.5, "Crema per le mani": 4.2,
         "Dosatore da parete": 17.9, "Sali da bagno": 6.4, "Candela profumata": 9.75},
        font="serif", letterhead="band", table="ruled",
    ),
    Sender(
        "Harrowgill Orchards", "Pippin Lane, Ledbury HR8 9ZW", "GB999083541",
        "GBHARR00004418803265", "en_GB", TRADE, 20, "HO/{serial:04}", "d MMM y", 0x1D5C8C,
        {"Cloudy apple juice, case": 21.6, "Sparkling pear, case": 26.4, "Dry cider, keg": 88,
         "Elderflower cordial": 15.3, "Apple crisps, box": 12.75, "Ginger pressé, case": 23.1},
        currency="GBP", letterhead="band", table="striped",
    ),
)
# fmt: on
