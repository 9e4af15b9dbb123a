"""Generates documents of types that nobody has defined before: policies, statements, waybills.

Their fields have no roles, so they teach the base model how labels and values go together.
"""

from datetime import date, timedelta
from decimal import Decimal

from extraction.generator.canvas import LEFT, RIGHT, Panel, Printout, grid, stack
from extraction.generator.chance import Dice
from extraction.generator.parties import make_party
from extraction.generator.style import Pair, Style
from extraction.generator.tables import Truth
from scoring.schema import Field, FieldRole, FieldType, Schema

_WIDTH, _HEIGHT, _MARGIN = 612, 792, 40
_KINDS = (
    *("name", "words", "code", "date", "amount", "number") * 2,
    *("address", "text code", "period", "choice"),
)
_TYPES = {
    "code": FieldType.CODE,
    "date": FieldType.DATE,
    "period": FieldType.DATE,
    "amount": FieldType.AMOUNT,
    "number": FieldType.NUMBER,
    "choice": FieldType.CHOICE,
}
_ENDINGS = {
    "name": "name",
    "address": "address",
    "code": "number",
    "text code": "number",
    "date": "date",
    "amount": "amount",
}


class Form:
    """`schema` has a field for some of what is printed, and for a few things that are not."""

    def __init__(self, style: Style, dice: Dice) -> None:
        self._style, self._dice = style, dice
        self._topics = [dice.word() + dice.word() for _ in range(22)]
        self._fields: dict[str, Field] = {}
        self._labels: set[frozenset[str]] = set()
        self.truth: Truth = {}
        self.tables: dict[str, list[Truth]] = {}
        width, face = _WIDTH - 2 * _MARGIN, style.face
        issuer = make_party(dice, style.market)
        parts = [
            face.line(issuer.name, 1.5),
            face.lines(issuer.address),
            face.line(dice.words(2, 4).upper(), 1.3),
        ]
        for section in range(dice.randint(2, 5)):
            panels = [
                self._section(f"{section} {at}", width / 2.1)
                for at in range(dice.choice((1, 2, 2)))
            ]
            is_wide = sum(panel.width + 20 for panel in panels) > width
            parts += panels if is_wide else grid([panels], [LEFT] * len(panels), 20, width * 0.9)
            if dice.odds(0.25):
                parts.append(self._statement(width))
            for _ in range(dice.choice((0, 0, 1, 1, 3))):
                inserts = (
                    dice.choice(self._topics),
                    dice.choice(self._topics),
                    dice.fill("##|#,###|"),
                )
                parts.append(face.wrapped(style.prose(dice, *inserts), width))
        self._entry(printed=False)
        page = Panel()
        page.put(stack(parts, gap=dice.uniform(4, 18)), _MARGIN, _MARGIN)
        self.printout = Printout(
            max(_WIDTH, page.width + 10), max(_HEIGHT, page.height + 10), [page]
        )
        self.schema = Schema(
            "form", locale=style.market.locale, fields=tuple(self._fields.values())
        )

    def _section(self, place: str, width: float) -> Panel:
        style, dice, face = self._style, self._dice, self._style.face
        entries = [entry for _ in range(dice.randint(2, 6)) if (entry := self._entry())]
        pairs: list[Pair] = [(label, lines[0]) for label, lines in entries if len(lines) == 1]
        forms = ("columns", "columns", "inline", "inline", "stacked", "grid", "grid", "two")
        # A title may share a word with a field's name, and is still no label.
        title = f"{dice.choice((dice.word(), dice.choice(self._topics)))} {dice.words(1, 2)}"
        parts = [face.line(dice.choice((title.upper(), title.title())) * dice.odds(0.6))]
        if dice.odds(0.1):
            parts.append(face.wrapped(", ".join(map(" ".join, pairs)) + ".", width * 2))
        else:
            parts.append(style.pairs(pairs, place, width * 2, forms))
        for label, lines in entries:
            if len(lines) > 1:
                cells = [face.line(style.colon(label, place)), face.lines(lines)]
                parts.append(stack(cells) if dice.odds(0.6) else grid([cells], (LEFT, LEFT), 12)[0])
        return stack(parts, gap=dice.choice((0, 5)))

    def _statement(self, width: float) -> Panel:
        """Rows of figures for two periods. A field takes the first, and not a note's number."""
        style, dice, rows = self._style, self._dice, []
        has_notes = dice.odds(0.4)
        for _ in range(dice.randint(2, 5)):
            if entry := self._entry("amount"):
                note = dice.fill("#|(##)|") * has_notes
                rows.append([entry[0], note, entry[1][0], self._value("amount")[0][0]])
        year = dice.randint(2015, 2028)
        cells = [
            list(map(style.face.line, row)) for row in (["", "", f"{year}", f"{year - 1}"], *rows)
        ]
        return stack(grid(cells, (LEFT, RIGHT, RIGHT, RIGHT), 14, 0.9 * width, 0))

    def _entry(self, kind: str = "", *, printed: bool = True) -> tuple[str, list[str]] | None:
        """A label and the lines of its value. Most also become a field."""
        dice, kind = self._dice, kind or self._dice.choice(_KINDS)
        topics = dice.sample(self._topics, dice.choice((1, 2, 2, 2, 3)))
        if frozenset(topics) in self._labels:
            return None
        self._labels.add(frozenset(topics))
        lines, value, choices = self._value(kind)
        ending = [_ENDINGS[kind]] if kind in _ENDINGS else []
        words = list(topics)
        change = dice.choice(
            ("", "", "", "", "shorter", "shorter", "longer", "turned", "described", "unknown")
        )
        if change == "shorter" and len(words) > 1:
            del words[dice.randrange(len(words))]
        elif change == "longer":
            words.insert(dice.randint(0, len(words)), dice.word())
        elif change == "turned":
            words = [*words[1:], "of" * (len(words) > 1), words[0]]
        elif change == "described" or (change == "unknown" and len(words) > 1):
            words[dice.randrange(len(words))] = dice.word() + dice.word()
        if len(lines) > 1 and kind in ("name", "address") and dice.odds(0.4):
            words.append("name and address")
        elif dice.odds(0.06):
            words.append(f"({dice.words(1, 5).lower()})")
        elif ending and dice.odds(0.55):
            words.append(dice.choice(("No.", "#", "Number")) if ending == ["number"] else ending[0])
        gist = " ".join(words if change == "described" else [*topics, dice.word()])
        example = self._value(kind, like=value)[1] if dice.odds(0.2) else ""
        description = f"the {gist}" + f" (e.g. '{example}')" * bool(example)
        is_blank = dice.odds(0.03)
        sides = ("start", "end") if kind == "period" else ("",)
        for side, own in zip(sides, value.split("|"), strict=False) if dice.odds(0.7) else ():
            name = "_".join(
                filter(None, [*topics, side, *ending[: dice.odds(0.7) or kind == "address"]])
            )
            field_type = _TYPES.get(kind, FieldType.TEXT)
            if kind == "amount" and dice.odds(0.5):
                field_type = FieldType.NUMBER
            told = description if change == "described" or dice.odds(0.6) else ""
            self._fields[name] = Field(
                name, field_type, choices=choices, description=told, role=FieldRole.NONE
            )
            self.truth[name] = own if printed and not is_blank else None
        label = self._style.cased(" ".join(filter(None, words)))
        if self._style.has("numbered boxes", 0.18):
            label = f"{len(self._labels)}{self._style.pick('box mark', '', '', '.')} {label}"
        return label, [""] if is_blank else lines

    def _value(self, kind: str, like: str = "") -> tuple[list[str], str, tuple[str, ...]]:
        style, dice = self._style, self._dice
        if like and kind in ("code", "text code", "words", "name"):
            shaped = "".join("#" if c.isdigit() else "@" if c.isupper() else c for c in like)
            return [], like if dice.odds(0.3) else dice.fill(shaped), ()
        if kind in ("date", "period"):
            days = [
                day := date(2018, 1, 1) + timedelta(dice.randrange(3000)),
                day + timedelta(dice.choice((30, 365))),
            ]
            days = days[: 1 + (kind == "period")]
            return (
                [dice.choice((" - ", " to ")).join(map(style.day, days))],
                "|".join(map(str, days)),
                (),
            )
        if kind == "amount":
            amount = Decimal(dice.randrange(10 ** dice.randint(3, 7))) / 100
            amount = amount.to_integral_value() if style.market.whole else amount
            return [style.money(amount, "form")], str(amount), ()
        if kind == "number":
            number = dice.randrange(1, 10 ** dice.randint(1, 5))
            return (
                [f"{number}{dice.choice(('', '', ' kg', '%', ' ' + dice.word()))}"],
                str(number),
                (),
            )
        if kind == "choice":
            choices = tuple(dict.fromkeys(dice.words(1, 2) for _ in range(3)))
            return [choices[0]], choices[0], tuple(sorted(choices))
        party = make_party(dice, style.market, private=dice.odds(0.5))
        if kind == "address":
            lines = list(party.address) if dice.odds(0.7) else [", ".join(party.address)]
            return [party.name] * dice.odds(0.35) + lines, " ".join(lines), ()
        text = {"name": party.name, "words": dice.words(1, 4)}.get(kind)
        text = text or dice.fill(
            "XXX-XX-####|######|@@-####|@@@#######|###-##-####|@# ###|##########-#|@@"
        )
        if kind == "name" and dice.odds(0.25):
            return [text, *party.address], text, ()
        if kind == "words" and dice.odds(0.15):
            text = text.upper()
        if kind == "words" and dice.odds(0.12):
            return (lines := [dice.words(4, 6), dice.words(1, 4).lower()]), " ".join(lines), ()
        return [text], text, ()
