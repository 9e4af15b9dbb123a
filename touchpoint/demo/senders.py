"""The invented companies that send the demo's invoices."""

from dataclasses import dataclass
from typing import Literal

from touchpoint.demo.wordings import (
    CONTRACTOR,
    DUTCH,
    ENGLISH,
    FRENCH,
    GERMAN,
    HAULAGE,
    ITALIAN,
    SPANISH,
    TRADE,
    WHOLESALE,
    Wording,
)

CUSTOMER = ("Alderwick Hotels Ltd", "Accounts Payable", "18 Quay Parade", "Bristol BS1 9ZZ")
CUSTOMER_TAX_ID = "GB999630418"


@dataclass(frozen=True)
class DemoSender:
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
    # A trading name heads the page, and the company's own is in the small print.
    brand: str = ""
    # The heading of a column of prices before discount.
    list_price: str = ""
    # The label of an account balance under the total, which includes earlier invoices.
    balance: str = ""
    # The buyer's tax ID stands higher on the page than the sender's.
    prints_customer_tax_id: bool = False
    # Under each item, and no part of its description.
    item_note: str = ""
    # The labels are on the sender's own stationery, and so not in its PDF.
    unlabelled: bool = False
    sends: Literal["pdf", "paper", "e-invoice"] = "pdf"


# fmt: off
# In the order in which they first write.
SENDERS = (
    DemoSender(
        "Fernhollow Linen Ltd", "4 Weavers Yard, Stroud GL5 9ZX", "GB999410273",
        "GBFERN00001140027713", "en_GB", ENGLISH, 20, "FL-{year}-{serial:04}", "d MMM y", 0x1F5F5B,
        {"Bath towels, white, 600 gsm": 8.4, "King duvet covers": 27.5, "Table napkins": 1.85,
         "Oxford pillowcases": 4.6, "Waffle bathrobes": 21.9, "Fitted sheets, double": 14.25,
         "Laundry bags": 3.1},
        currency="GBP", letterhead="band", table="striped", brand="The Linen Cupboard",
    ),
    DemoSender(
        "Lindquell Bürobedarf GmbH", "Am Mühlgraben 27, 34117 Kassel", "DE999204816",
        "DE000052000048151623", "de_DE", GERMAN, 19, "RE{year}{serial:05}", "dd.MM.y", 0xB3322C,
        {"Kopierpapier A4, 500 Blatt": 4.79, "Toner schwarz": 68.9, "Ordner breit, blau": 2.35,
         "Briefumschläge DL": 11.2, "Schreibtischlampe LED": 39.5, "Haftnotizen gelb": 1.15,
         "Kassenrollen 80 mm": 16.4},
        table="ruled", item_note="Art.-Nr. {}",
    ),
    DemoSender(
        "Oxcombe Catering Supplies", "Unit 9, Canal Wharf, Leeds LS10 9ZY", "GB999772150",
        "GBOXCO00002275310946", "en_GB", TRADE, 20, "S{serial:06}", "dd/MM/yy", 0x333333,
        {"Foil trays, deep": 12.6, "Dishwasher salt 10 kg": 7.95, "Blue roll, 2 ply": 13.4,
         "Cling film 45 cm": 9.8, "Nitrile gloves, large": 6.25, "Oven cleaner 5 l": 18.7},
        currency="GBP", font="typewriter", letterhead="centred", table="ruled", quantity_first=True,
        balance="Total owing", unlabelled=True,
    ),
    DemoSender(
        "Brûlerie des Trois Saules", "12 quai des Tanneurs, 44000 Nantes", "FR40999618204",
        "FR00003004120005718260314", "fr_FR", FRENCH, 20, "F{year}-{serial:03}", "d MMMM y",
        0x6B4226,
        {"Café en grains, 1 kg": 19.8, "Décaféiné moulu, 500 g": 11.4, "Thé vert en vrac": 14.9,
         "Filtres papier": 3.6, "Entretien de la machine": 85, "Tasses en porcelaine": 4.75},
        font="serif", letterhead="centred", details="strip", table="ruled", item_note="Lot {}",
    ),
    DemoSender(
        "Veldlicht Bloemen B.V.", "Kwekerspad 58, 1431 ZZ Aalsmeer", "NL999305172B01",
        "NLVELD0417250938", "nl_NL", DUTCH, 21, "{year}.{serial:04}", "dd-MM-y", 0x4C7A1E,
        {"Tulpen, bos van 50": 17.5, "Boeket voor de receptie": 42, "Orchidee in pot": 13.95,
         "Glazen vaas, hoog": 22.5, "Eucalyptus per bos": 6.8, "Gekoeld transport": 35},
        details="strip", quantity_first=True, brand="De Bloemenschuur", item_note="Partij {}",
    ),
    DemoSender(
        "Tarnwick Haulage Ltd", "Depot 3, Avon Reach, Bristol BS11 9ZQ", "GB999548817",
        "GBTARN00006630924158", "en_GB", HAULAGE, 20, "{serial}-BR", "dd.MM.yy", 0x8A4B08,
        {"Pallet, next day": 46, "Tail lift delivery": 18.5, "Waiting time, half hour": 22,
         "Chilled load": 94, "Timed drop before 10": 27.5, "Returns collection": 38},
        currency="GBP", details="strip", table="ruled", prints_customer_tax_id=True,
        balance="Balance on account", item_note="Signed for, note {}",
    ),
    DemoSender(
        "Moosbrück Getränke KG", "Kellerweg 14, 94032 Passau", "DE999731562",
        "DE000074000091827364", "de_DE", WHOLESALE, 19, "{serial:03}.{year}", "dd.MM.yy", 0x2E6B34,
        {"Mineralwasser, Kiste": 7.8, "Helles vom Fass": 92, "Apfelschorle, Kiste": 13.4,
         "Weißbier, Kiste": 19.9, "Riesling trocken": 8.65, "Tonic, Kiste": 21.3},
        font="typewriter", table="ruled", brand="Der Durstlöscher", list_price="Preis",
        unlabelled=True,
    ),
    DemoSender(
        "Quillfeather Software B.V.", "Zeilmakerij 8, 3011 ZZ Rotterdam", "NL999847203B01",
        "NLQUIL0528817403", "nl_NL", DUTCH, 21, "QS{year}{serial:04}", "dd-MM-y", 0x30305A,
        {"Booking engine, per site": 59, "Channel manager": 34.5, "Guest messages, per 100": 4.2,
         "Support hours": 85, "Door key cards, per 10": 12.9},
        sends="e-invoice",
    ),
    DemoSender(
        "Penhallow & Daughters Ltd", "2 Slate Yard, Truro TR1 9ZV", "GB999265904",
        "GBPENH00007712406639", "en_GB", CONTRACTOR, 20, "V{serial}", "d MMMM y", 0x5B5B5B,
        {"Repoint terrace wall": 64, "Replace sash cord": 38.5, "Paint guest room": 145,
         "Clear gutters": 72, "Reseal shower tray": 29.9, "Ease fire door": 41},
        currency="GBP", font="serif", letterhead="centred", brand="Westcountry Property Care",
        list_price="Price", prints_customer_tax_id=True, sends="paper", item_note="Order {}",
    ),
    DemoSender(
        "Cerámicas Valdeluna S.L.", "Camino del Horno 31, 12200 Onda", "ESB99941627",
        "ES00000417290046183352", "es_ES", SPANISH, 21, "A/{serial:05}", "dd/MM/y", 0xC2571A,
        {"Plato llano 27 cm": 5.4, "Cuenco esmaltado": 3.95, "Fuente ovalada": 16.8,
         "Jarra de un litro": 12.3, "Maceta de terracota": 24, "Embalaje y portes": 18.5},
        letterhead="band", details="strip", list_price="Tarifa", item_note="Serie {}",
    ),
    DemoSender(
        "Brightmoor Lift Services", "77 Foundry Row, Cork T12 ZZ99", "IE9994172WH",
        "IEBRMO00003162094471", "en_IE", ENGLISH, 23, "INV-{serial:05}", "d MMMM y", 0x24478F,
        {"Engineer's time, per hour": 78, "Door sensor": 146.5, "Safety inspection": 210,
         "Guide shoe liners": 32.4, "Call button, brushed steel": 54.9, "Hydraulic oil 20 l": 96},
        table="ruled", prints_customer_tax_id=True, brand="LiftCare 24",
        item_note="Job sheet {}",
    ),
    DemoSender(
        "Ashgrove Dairies Ltd", "Long Meadow, Frome BA11 9ZT", "GB999317726",
        "GBASHG00003390157284", "en_GB", HAULAGE, 20, "D/{serial:05}", "dd/MM/yy", 0x1B6F8F,
        {"Ice cream, 5 l tub": 17.4, "Sorbet, 5 l tub": 15.9, "Freezer hire, a week": 24,
         "Wafer cones, box": 9.6, "Chocolate sauce": 6.35, "Dry ice, 10 kg": 28},
        currency="GBP", letterhead="band", quantity_first=True, brand="Meadow Scoop",
        unlabelled=True,
    ),
    DemoSender(
        "Kestrelgate Electrical Ltd", "41 Arc Lane, Swindon SN2 9ZR", "GB999902365",
        "GBKEST00005581723940", "en_GB", CONTRACTOR, 20, "{year}/{serial}", "dd-MM-y", 0x9C2F5B,
        {"Test emergency lights": 88, "Fit bedside socket": 47.5, "Replace downlight": 19.8,
         "Appliance tests, per 10": 26, "Trace fault": 69, "Smoke detector": 33.4},
        currency="GBP", details="strip", table="striped", list_price="Unit price",
        balance="Total to date", unlabelled=True, brand="Spark & Safe",
    ),
    DemoSender(
        "Saponeria Collechiaro S.r.l.", "Via dei Frantoi 6, 55100 Lucca", "IT09994180462",
        "ITX0000013700000000418265", "it_IT", ITALIAN, 22, "{serial}/{year}", "dd/MM/y", 0x6A3D8F,
        {"Sapone all'oliva 40 g": 0.85, "Shampoo, tanica da 5 l": 31.5, "Crema per le mani": 4.2,
         "Dosatore da parete": 17.9, "Sali da bagno": 6.4, "Candela profumata": 9.75},
        font="serif", letterhead="band", table="ruled", item_note="Lotto {}",
    ),
    DemoSender(
        "Harrowgill Orchards", "Pippin Lane, Ledbury HR8 9ZW", "GB999083541",
        "GBHARR00004418803265", "en_GB", TRADE, 20, "HO/{serial:04}", "d MMM y", 0x1D5C8C,
        {"Cloudy apple juice, case": 21.6, "Sparkling pear, case": 26.4, "Dry cider, keg": 88,
         "Elderflower cordial": 15.3, "Apple crisps, box": 12.75, "Ginger pressé, case": 23.1},
        currency="GBP", letterhead="band", table="striped", list_price="Price", unlabelled=True,
    ),
)
# fmt: on
