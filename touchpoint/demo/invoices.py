"""Inventing an invoice: its PDF, and the true values with their places on the page."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random
from typing import Any

from babel.dates import format_date
from babel.numbers import format_currency, format_decimal
from stdnum import iban

from scoring.records import Record, Row, Value
from touchpoint.demo.senders import CUSTOMER, CUSTOMER_TAX_ID, DemoSender
from touchpoint.demo.sheet import CENTRE, GREY, INK, RIGHT, WHITE, WIDTH, DemoSheet, tint

MARGIN, EDGE = 50, WIDTH - 50
_ACROSS = EDGE - MARGIN
_ROW_HEIGHT, _NOTE_HEIGHT = 22, 11
_ON_STATIONERY = (
    "invoice_number",
    "issue_date",
    "due_date",
    "order_number",
    "delivered",
    "account",
    "bill_to",
)
_CENT, _MARKUP = Decimal("0.01"), Decimal("1.15")


@dataclass(frozen=True)
class DemoInvoice:
    content: bytes
    truth: Record


def invent_invoice(sender: DemoSender, serial: int, issued: date, chance: Random) -> DemoInvoice:
    number = sender.numbering.format(year=issued.year, serial=serial)
    name = f"{sender.name.split()[0].lower()}-{serial}.pdf"
    printer = _Printer(sender, Record(file=name, type="invoice"), chance)
    printer.letterhead()
    bottom = printer.details(number, issued)
    bottom, subtotal = printer.items(bottom + 30)
    printer.totals(bottom + 26, subtotal)
    printer.footer()
    return DemoInvoice(printer.sheet.finish(), printer.truth)


class _Printer:
    """Whatever it prints as a value it also notes as the truth, so the two cannot differ."""

    def __init__(self, sender: DemoSender, truth: Record, chance: Random) -> None:
        self.sender, self.words, self.truth, self.chance = sender, sender.words, truth, chance
        self.sheet = DemoSheet(sender.font)
        if sender.unlabelled:
            self.words = self.words._replace(**dict.fromkeys(_ON_STATIONERY, ""))

    def letterhead(self) -> None:
        sender, sheet = self.sender, self.sheet
        x, align, ink, quiet = float(MARGIN), 0.0, sender.colour, GREY
        if sender.letterhead == "band":
            sheet.fill(0, 0, WIDTH, 96, sender.colour)
            ink = quiet = WHITE
        elif sender.letterhead == "mark":
            for across, down in ((0, 0), (16, 16), (0, 16)):
                sheet.fill(MARGIN + across, 38 + down, 14, 14, sender.colour)
            x += 42
        else:
            x, align = WIDTH / 2, CENTRE
            sheet.fill(MARGIN, 86, _ACROSS, 1.2, sender.colour)
        heading = self._value(
            sender.brand or sender.name, x, 52, size=20, bold=True, colour=ink, align=align
        )
        self.truth.fields["supplier"] = heading
        if sender.brand:
            self._field("supplier", sender.name, MARGIN, 818, size=8, colour=GREY)
        sheet.text(x, 70, sender.address, size=9, colour=quiet, align=align)
        sheet.text(MARGIN, 134, self.words.title, size=18, bold=True, colour=sender.colour)
        sheet.text(MARGIN, 160, self.words.bill_to, size=8, colour=GREY)
        self._field("buyer", CUSTOMER[0], MARGIN, 175, bold=True)
        for at, line in enumerate(CUSTOMER[1:], 1):
            sheet.text(MARGIN, 175 + 13 * at, line)
        if sender.prints_customer_tax_id:
            sheet.text(MARGIN, 226, f"VAT no. {CUSTOMER_TAX_ID}", size=8)
        self.truth.fields |= {"kind": Value("invoice"), "amount_due": None, "supplier_id": None}

    def details(self, number: str, issued: date) -> float:
        sender, chance = self.sender, self.chance
        shown: dict[str, str | date] = {"invoice_number": number, "issue_date": issued}
        if chance.random() < 0.5:
            shown["delivered"] = issued - timedelta(chance.randint(1, 6))
        if chance.random() < 0.75:
            shown["order_number"] = f"AH-{chance.randint(20_000, 89_999)}"
        else:
            shown["account"] = f"C{sender.colour % 9000 + 1000}"
        shown["due_date"] = issued + timedelta(chance.choice((14, 30, 30)))
        self.truth.fields["order_number"] = None
        is_strip = sender.details == "strip"
        if is_strip:
            self.sheet.fill(MARGIN, 232, _ACROSS, 42, tint(sender.colour))
        for at, (name, value) in enumerate(shown.items()):
            label = getattr(self.words, name)
            if is_strip:
                x, y, align = MARGIN + 8 + at * _ACROSS / len(shown), 263, 0.0
                self.sheet.text(x, 248, label, size=8, colour=GREY)
            else:
                x, y, align = EDGE, 150 + 16 * at, RIGHT
                self.sheet.text(350, y, label, size=9, colour=GREY)
            printed = self._value(value, x, y, bold=not at, align=align)
            if name not in ("delivered", "account"):
                self.truth.fields[name] = printed
        return 266 if is_strip else 214

    def items(self, top: float) -> tuple[float, Decimal]:
        sender, sheet = self.sender, self.sheet
        places = {"description": MARGIN + 8, "quantity": 365, "unit_price": 450, "amount": EDGE - 8}
        if sender.quantity_first:
            places |= {"quantity": MARGIN + 42, "description": MARGIN + 62}
        if sender.list_price:
            places |= {
                "list_price": 395,
                "unit_price": 465,
                "quantity": min(places["quantity"], 325),
            }
        aligns = {name: RIGHT * (name != "description") for name in places}
        is_ruled = sender.table == "ruled"
        if is_ruled:
            sheet.fill(MARGIN, top + _ROW_HEIGHT - 1, _ACROSS, 1, sender.colour)
        else:
            sheet.fill(MARGIN, top, _ACROSS, _ROW_HEIGHT, sender.colour)
        for name, x in places.items():
            ink, label = INK if is_ruled else WHITE, getattr(self.words, name, sender.list_price)
            sheet.text(x, top + 14.5, label, size=9, bold=True, colour=ink, align=aligns[name])
        rows = self.truth.tables["items"] = []
        for at, line in enumerate(self._lines()):
            top += _ROW_HEIGHT
            if sender.table != "striped":
                height = _ROW_HEIGHT + _NOTE_HEIGHT * bool(sender.item_note)
                sheet.fill(MARGIN, top + height - 0.5, _ACROSS, 0.5, 0xCCCCCC)
            elif at % 2:
                sheet.fill(MARGIN, top, _ACROSS, _ROW_HEIGHT, tint(sender.colour))
            cells = {
                n: self._value(line[n], x, top + 15, align=aligns[n]) for n, x in places.items()
            }
            cells.pop("list_price", None)
            if sender.item_note:
                note = sender.item_note.format(self.chance.randrange(1000, 9999))
                sheet.text(places["description"], top + 15 + _NOTE_HEIGHT, note, size=9)
                top += _NOTE_HEIGHT
            rows.append(Row(cells))
        return top + _ROW_HEIGHT, sum((Decimal(r.cells["amount"].value) for r in rows), Decimal())

    def totals(self, y: float, subtotal: Decimal) -> None:
        sender, sheet, words = self.sender, self.sheet, self.words
        tax = (subtotal * sender.tax_percent / 100).quantize(_CENT, ROUND_HALF_UP)
        sheet.text(350, y, words.subtotal)
        self.truth.fields["subtotal"] = base = self._value(subtotal, EDGE - 8, y, align=RIGHT)
        right = sheet.text(350, y + 18, words.tax)[2] * WIDTH
        percent = f"{sender.tax_percent}%"
        rate = Value(
            str(sender.tax_percent), percent, page=1, box=sheet.text(right + 4, y + 18, percent)
        )
        self.truth.fields["tax"] = amount = self._value(tax, EDGE - 8, y + 18, align=RIGHT)
        self.truth.tables["taxes"] = [Row({"rate": rate, "base": base, "amount": amount})]
        sheet.fill(342, y + 28, EDGE - 342, 26, tint(sender.colour))
        sheet.text(350, y + 45, words.total, size=11, bold=True)
        total = _plain(format_currency(subtotal + tax, sender.currency, locale=sender.locale))
        box = sheet.text(EDGE - 8, y + 45, total, size=11, bold=True, align=RIGHT)
        self.truth.fields["total"] = Value(str(subtotal + tax), total, page=1, box=box)
        self.truth.fields["currency"] = Value(sender.currency)
        if sender.balance:
            sheet.text(350, y + 70, sender.balance, bold=True)
            earlier = self.chance.randrange(20_000, 300_000) * _CENT
            self._value(subtotal + tax + earlier, EDGE - 8, y + 70, bold=True, align=RIGHT)
        sheet.text(MARGIN, y + 92, words.closing, size=9, colour=GREY)

    def footer(self) -> None:
        sender, sheet = self.sender, self.sheet
        country, account = sender.account[:2], sender.account[2:]
        number = country + iban.calc_check_digits(f"{country}00{account}") + account
        sheet.fill(MARGIN, 768, _ACROSS, 0.8, sender.colour)
        sheet.text(MARGIN, 784, "IBAN", size=8, colour=GREY)
        self._field("iban", iban.format(number), MARGIN, 797, size=9)
        sheet.text(350, 784, self.words.supplier_tax_id, size=8, colour=GREY)
        self._field("supplier_tax_id", sender.tax_id, 350, 797, size=9)

    def _lines(self) -> list[dict[str, str | int | Decimal]]:
        lines: list[dict[str, str | int | Decimal]] = []
        goods = self.sender.goods
        ordered = self.chance.sample(list(goods), self.chance.randint(2, 5))
        for description in ordered:
            price = Decimal(goods[description]).quantize(_CENT)
            quantity = self.chance.randint(1, max(2, min(60, int(500 / price))))
            lines.append(
                {
                    "description": description,
                    "quantity": quantity,
                    "list_price": (price * _MARKUP).quantize(_CENT),
                    "unit_price": price,
                    "amount": quantity * price,
                }
            )
        return lines

    def _field(self, name: str, value: str | Decimal, x: float, y: float, **style: Any) -> None:
        self.truth.fields[name] = self._value(value, x, y, **style)

    def _value(self, value: str | int | Decimal | date, x: float, y: float, **style: Any) -> Value:
        text = str(value)
        if isinstance(value, date):
            text = format_date(value, self.sender.dates, locale=self.sender.locale)
        elif isinstance(value, Decimal):
            text = _plain(format_decimal(value, "#,##0.00", locale=self.sender.locale))
        return Value(str(value), text, page=1, box=self.sheet.text(x, y, text, **style))


def _plain(text: str) -> str:
    """The standard PDF fonts have no narrow space."""
    return " ".join(text.split())
