"""How one sender words and sets its documents: labels, dates, amounts and label/value pairs."""

import tomllib
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache, cached_property
from pathlib import Path

import msgspec
from babel import Locale, dates, numbers

from extraction.generator.canvas import CENTRE, LEFT, RIGHT, Panel, Typeface, grid, stack
from extraction.generator.chance import Dice, Habits
from scoring.languages import phrases
from scoring.parsing.dates import date_order

Pair = tuple[str, str]
"""A label and its value."""

_PLAINLY_LABELLED = (
    "labels.due_date",
    "labels.order_number",
    "labels.amount_due",
    "labels.supplier_tax_id",
    "other_labels.tax_number",
)
_DATE_PATTERNS = {
    "DMY": (
        "dd/MM/yyyy",
        "dd.MM.yyyy",
        "dd-MM-yyyy",
        "d/M/yy",
        "dd.MM.yy",
        "d MMM yyyy",
        "d MMMM yyyy",
    ),
    "MDY": ("MM/dd/yyyy", "M/d/yyyy", "M/d/yy", "MMM d, yyyy", "MMMM d, yyyy", "dd-MMM-yyyy"),
    "YMD": ("yyyy-MM-dd", "yyyy/MM/dd", "long"),
}


class Market(msgspec.Struct, frozen=True):
    locale: str
    share: int
    rates: tuple[float, ...]
    street: str
    town: str
    tax_id: str
    telephone: str
    forms: str
    iban: str = ""
    # Its money has no cents.
    whole: bool = False
    # It charges two taxes of half the rate each.
    split_tax: tuple[str, ...] = ()

    @property
    def language(self) -> str:
        return self.locale[:2]

    @property
    def country(self) -> str:
        return self.locale[3:]


@cache
def markets() -> list[Market]:
    """Each as many times as its share."""
    data = tomllib.loads(Path(__file__).with_name("markets.toml").read_text("utf-8"))
    return [m for m in msgspec.convert(data["market"], list[Market]) for _ in range(m.share)]


class Style(Habits):
    """`strangeness` is the share of labels that are in no word list, as real ones often are not."""

    def __init__(self, sender: int, strangeness: float = 1) -> None:
        super().__init__(sender)
        self.market = self.pick("market", *markets())
        self.language = "en" if self.has("writes English", 0.1) else self.market.language
        self.face = Typeface(
            self.between("size", 7.5, 10.5),
            self.between("leading", 1.15, self.pick("loose", 1.5, 1.6, 2.3)),
        )
        self._strange = strangeness * self.pick("strangeness", 0.02, 0.05, 0.08, 0.15, 0.15, 0.4)

    @cached_property
    def currency(self) -> str:
        if self.has("foreign currency", 0.08) and not self.market.whole:
            return self.pick("currency", "USD", "EUR", "GBP")
        return numbers.get_territory_currencies(self.market.country, date(2025, 1, 1))[0]

    def phrase(self, key: str, variant: str = "", language: str = "") -> str:
        """The sender's phrase for a key of the language files."""
        own = phrases(key, language or self.language) or phrases(key, "en")
        return self.dice(f"{key} {variant}").early(own)

    def label(self, key: str, variant: str = "") -> str:
        """As `phrase`, but sometimes reworded, padded or given in two languages."""
        dice, text = self.dice(f"label {key} {variant}"), self.phrase(key, variant)
        # A due date that no known word announces cannot be told from any other date.
        if dice.odds(self._strange * (0.25 if key in _PLAINLY_LABELLED else 1)):
            kind = "date" if key.endswith("date") else "number" if key.endswith("number") else ""
            text = dice.words(1, 2)
            if kind and dice.odds(0.6):
                text = f"{text} {self.phrase(f'words.{kind}')}"
        elif dice.odds(self._strange):
            text = dice.choice((f"{dice.name()} {text}", f"{text} {dice.word()}"))
        elif self.has("two languages", 0.05):
            other = self.phrase(key, language="en") if self.language != "en" else dice.words(1, 2)
            text = f"{text} / {other}"
        return self.cased(text)

    def weaker_label(self, key: str) -> str:
        """Now and then, a label of the same role that gives way to the sender's own."""
        weak = phrases("words.weak_labels", self.language)
        own = [each for each in phrases(key, self.language) if each in weak and len(each) > 8]
        is_rivalled = own and self.phrase(key) not in weak and self.has(f"rival of {key}", 0.2)
        return self.cased(self.pick(f"rival {key}", *own)) if is_rivalled else ""

    def odd_label(self, variant: str, kind: str = "") -> str:
        """The label of something that has no role, such as a project's number."""
        dice = self.dice(f"odd {variant}")
        ending = f" {self.phrase(f'words.{kind}', variant)}" if kind and dice.odds(0.7) else ""
        return self.cased(dice.words(1, 2) + ending)

    def cased(self, text: str) -> str:
        return text.upper() if self.has("capitals", 0.22) else text[:1].upper() + text[1:]

    def colon(self, label: str, place: str) -> str:
        if not label or not self.has(f"colon {place}", 0.6):
            return label
        return label + self.pick("colon", ":", ":", ":", " :")

    def day(self, day: date) -> str:
        locale = f"{self.language}_{self.market.country}" if self.language != "en" else "en"
        patterns = _DATE_PATTERNS[date_order(self.market.locale)]
        pattern = self.pick("date", *patterns, "medium", "medium", "yyyy-MM-dd")
        if pattern in ("medium", "long") and self.language == self.market.language:
            locale = self.market.locale
        return dates.format_date(day, pattern, locale=locale).replace("\u202f", " ")

    def number(self, amount: Decimal, places: int = 2) -> str:
        point, group = self._marks
        text = f"{amount:,.{0 if self.market.whole else places}f}"
        return text.translate({ord(","): group, ord("."): point})

    def percent(self, rate: Decimal) -> str:
        text = (
            f"{rate:.2f}"
            if self.has("long rates", 0.25) and rate == round(rate, 2)
            else f"{rate:g}"
        )
        return text.replace(".", self._marks[0]) + self.pick("percent", "%", "%", " %")

    def money(self, amount: Decimal, place: str, chance: float = 0.6) -> str:
        """An amount, with its currency if the sender prints one in that place."""
        if not self.has(f"currency in {place}", chance):
            return self.number(amount)
        sign, text = self.currency_sign, self.number(amount)
        if self.has("currency first", 0.9 if self._marks[0] == "." else 0.25):
            return sign + (" " if sign.isalpha() else self.pick("currency gap", "", " ")) + text
        return text + (" " if sign.isalpha() else self.pick("currency gap", "", " ", " ")) + sign

    @cached_property
    def currency_sign(self) -> str:
        if self.has("currency code", 0.25):
            return self.currency
        return numbers.get_currency_symbol(self.currency, self.market.locale)

    @cached_property
    def _marks(self) -> tuple[str, str]:
        locale = Locale.parse("en" if self.has("English figures", 0.08) else self.market.locale)
        group = numbers.get_group_symbol(locale)
        group = "" if self.has("ungrouped", 0.2) else " " if group.isspace() else group
        return numbers.get_decimal_symbol(locale), group

    def pairs(self, pairs: Sequence[Pair], place: str, width: float, forms: Sequence[str]) -> Panel:
        """Labels with their values, in one of the `forms` that documents set them in."""
        face, form = self.face, self.pick(f"form {place}", *forms)
        gap = self.between(f"gap {place}", 1, 5) * face.size
        align = self.pick(f"align {place}", LEFT, LEFT, RIGHT)
        small = self.pick("captions", 1, 1, 0.85, 0.7)
        if not pairs:
            return Panel()
        if form == "inline":
            return face.lines([f"{self.colon(a, place)} {b}".strip() for a, b in pairs], align)
        if form == "columns":
            rows = [(face.line(self.colon(a, place)), face.line(b)) for a, b in pairs]
            values = RIGHT if place == "totals" else self.pick(f"values {place}", LEFT, LEFT, RIGHT)
            room = width * self.pick(f"room {place}", 0, 0, 0, 0.45, 1.1 * (place == "totals"))
            return stack(
                grid(rows, (align, values), gap, room), gap=self.pick(f"air {place}", 0, 0, 4)
            )
        if form == "stacked":
            labels = [face.line(self.colon(a, place), small) for a, _ in pairs]
            blocks = [
                stack([a, face.line(b)], align) for a, (_, b) in zip(labels, pairs, strict=True)
            ]
            return stack(blocks, align, gap=face.size * 0.7)
        across = int(self.between(f"across {place}", 3, 7)) if form == "grid" else 2
        align = self.pick(f"grid {place}", LEFT, LEFT, CENTRE, RIGHT)
        bands = []
        for start in range(0, len(pairs), across):
            own = pairs[start : start + across]
            if form == "grid":
                table = [
                    [face.wrapped(a, width / len(own) - 12, align, small) for a, _ in own],
                    [face.line(b) for _, b in own],
                ]
            else:
                table = [[face.line(f"{self.colon(a, place)} {b}") for a, b in own]]
            spread = width * (0.75 if form != "grid" else len(own) / across)
            if form == "grid" and self.has(f"figures right {place}", 0.15):
                for at, (caption, value) in enumerate(zip(*table, strict=True)):
                    table[1][at] = stack([value], RIGHT, width=caption.width + 8)
            bands.append(stack(grid(table, [align] * len(own), 12, spread)))
        return stack(bands, gap=face.size * (form == "grid"))

    def prose(self, dice: Dice, *inserts: str) -> str:
        """A sentence that means nothing, with some words that business documents do use."""
        words = dice.words(3, 14).split()
        if dice.odds(0.5):
            key = dice.choice(
                ("words.invoice", "words.tax", "words.sum", "words.order", "words.payment")
            )
            inserts = (*inserts, self.phrase(key, str(dice.randrange(3))))
        for insert in inserts:
            words.insert(dice.randint(1, len(words)), insert)
        return " ".join(words) + "."
