"""Where a generated invoice names its parties: the letterhead, the address blocks and the foot."""

from extraction.generator.canvas import CENTRE, LEFT, RIGHT, Panel, grid, stack
from extraction.generator.chance import Dice
from extraction.generator.parties import Party, make_party
from extraction.generator.style import Style
from extraction.generator.tables import Truth

_NATIONAL_NUMBERS = "###/###/#####|##############"


class Letterhead:
    """`truth` gains each value as it is printed."""

    def __init__(self, style: Style, dice: Dice) -> None:
        self._style, self._dice, self._face = style, dice, style.face
        self.supplier = make_party(style.dice("supplier"), style.market)
        self._is_private = style.has("private buyer", 0.3)
        self.buyer = make_party(style.dice("buyer"), style.market, private=self._is_private)
        self.truth: Truth = dict.fromkeys(("supplier", "buyer", "supplier_tax_id", "iban"))
        # Where the name and address stand. A logo is a picture, or the name without its form.
        self.form = style.pick(
            "letterhead",
            "block",
            "block",
            "block",
            "large",
            "large",
            "labelled",
            "logo",
            "logo",
            "foot",
        )
        self._separator = style.pick("separator", " · ", " | ", ", ", " - ", " • ")
        self._tax_at = style.pick(
            "tax ID at", "block", "block", "foot", "foot", "foot", "details", "text", ""
        )
        self._tax_at = (
            "foot" if self._tax_at == "block" and self.form in ("logo", "foot") else self._tax_at
        )
        self._bank_at = style.pick("bank at", "foot", "foot", "text", "text", "text", "")

    def head(self) -> Panel:
        style, face, supplier = self._style, self._face, self.supplier
        align = style.pick("head align", LEFT, LEFT, RIGHT, CENTRE)
        scale = style.between("head size", 1.2, 2.2)
        if self.form == "foot":
            return Panel()
        if self.form == "logo":
            name = supplier.brand
            if (
                style.has("trades as", 0.3)
                and supplier.name != supplier.brand
                and style.has("name in foot", 0.85)
            ):
                name = f"{name.split()[0]} {style.dice('trades as').words(1, 2).title()}"
                return face.lines([name, *self._address(supplier, "head")], align)
            return stack([face.line(name, scale), self._motto()], align)
        self.truth["supplier"] = supplier.name
        lines = [*self._address(supplier, "head"), *self._contacts(supplier, "head", 0.55)]
        lines += [" ".join(self._tax_id())] if self._tax_at == "block" else []
        if self.form == "labelled":
            return self._labelled("labels.supplier", [supplier.name, *lines])
        heading = face.wrapped(
            supplier.name,
            style.pick("name room", 170, 400, 400),
            align,
            scale if self.form == "large" else 1,
        )
        parts = [heading, self._motto(), face.lines(lines, align)]
        if self.form == "block" and style.has("brand over block", 0.2):
            parts.insert(0, stack([face.line(supplier.brand, scale), Panel(height=10)]))
        return stack(parts, align)

    def addressee(self) -> Panel:
        style, buyer = self._style, self.buyer
        if style.has("no buyer", 0.05):
            return Panel()
        self.truth["buyer"] = buyer.name
        title = style.phrase("words.person_titles")
        lines = [buyer.name]
        if self._is_private:
            lines = style.pick(
                "title", lines, lines, [title, buyer.name], [f"{title} {buyer.name}"]
            )
        elif style.has("contact person", 0.3):
            lines.insert(
                style.pick("person at", 1, 1, 1, 1, 1, 1, 0),
                style.pick("attention", buyer.person, f"{title} {buyer.person}"),
            )
        is_labelled = self.form == "labelled" or style.has(
            "buyer's label", 0.8 if style.language == "en" else 0.35
        )
        if not is_labelled or style.has("buyer's address", 0.8):
            lines += self._address(buyer, "buyer") + self._contacts(buyer, "buyer", 0.1)
        if not self._is_private and style.has("buyer's tax ID", 0.3):
            lines.append(f"{self._label('labels.supplier_tax_id')} {buyer.tax_id}")
        if is_labelled:
            return self._labelled(
                style.pick("buyer's key", *["labels.buyer"] * 7, "words.to"), lines
            )
        parts = [self._face.lines(lines)]
        if style.has("return address", 0.5):
            self.truth["supplier"] = self.supplier.name
            line = self._one_line()
            if style.has("return address is spaced", 0.25):
                line = line.replace(self._separator, f"    {self._separator}    ")
            parts.insert(0, self._face.line(line, style.pick("return size", 0.7, 0.8, 1)))
        return stack(parts, gap=style.between("window gap", 1, 12))

    def delivery(self) -> Panel:
        style = self._style
        if not style.has("ship to", 0.2):
            return Panel()
        party = (
            self.buyer
            if style.has("same place", 0.5)
            else make_party(style.dice("site"), style.market)
        )
        return self._labelled("other_labels.ship_to", [party.name, *party.address])

    def details(self) -> list[tuple[str, str]]:
        """Tax IDs that stand among the invoice's number and dates."""
        style, pairs = self._style, []
        if self._tax_at == "details":
            self._tax_id()
            pairs.append((style.label("labels.supplier_tax_id"), self.supplier.tax_id))
        if self._tax_at == "foot" and style.has("buyer's ID in details", 0.12):
            pairs.append((style.label("labels.supplier_tax_id"), self.buyer.tax_id))
        elif style.has("your tax ID", 0.12) and not self._is_private:
            label = f"{style.phrase('words.yours')} {style.phrase('labels.supplier_tax_id')}"
            pairs.append((label, self.buyer.tax_id))
        return pairs

    def payment(self, width: float) -> Panel:
        style = self._style
        if self._bank_at != "text":
            return Panel()
        lines = self._bank()
        if style.has("account holder", 0.3):
            self.truth["supplier"] = self.supplier.name
            lines.insert(1, f"{self._label('other_labels.account_holder')} {self.supplier.name}")
        if style.has("bank in prose", 0.35):
            return self._face.wrapped(
                style.prose(style.dice("bank prose"), ", ".join(lines)), width
            )
        if self._tax_at == "text":
            lines.append(" ".join(self._tax_id()))
        return self._face.lines([style.label("words.bank"), *lines])

    def farewell(self) -> Panel:
        if not self._style.has("signs off", 0.15):
            return Panel()
        return self._face.lines((self._style.phrase("words.thanks"), self.supplier.name))

    def foot(self, width: float) -> Panel:
        style, supplier = self._style, self.supplier
        groups = []
        if self.form == "foot" or style.has("name in foot", 0.85 if self.form == "logo" else 0.4):
            self.truth["supplier"] = supplier.name
            groups += [
                [supplier.name, *supplier.address[:2]],
                self._contacts(supplier, "foot", 0.6),
            ]
        dice, legal = style.dice("registry"), []
        if groups and dice.odds(0.7):
            legal = [
                f"{style.phrase('words.registry', str(at))} {own}"
                for at, own in enumerate(
                    (dice.name(), dice.fill("#####|### ### ###"), supplier.person)
                )
            ]
        if self._tax_at == "foot":
            legal.append(style.pick("tax ID gap", " ", " ", " ", "\n").join(self._tax_id()))
            if dice.odds(0.25) and supplier.tax_id[:2].isalpha():
                legal.insert(
                    0,
                    f"{self._label('other_labels.tax_number')} {dice.fill(_NATIONAL_NUMBERS)}",
                )
        dice.shuffle(legal)
        if groups and len(groups[0]) > 1 and dice.odds(0.2):
            groups[0][0] += f" {dice.words(2, 3).lower()} {dice.fill('## ###')}"
        groups += [legal, self._bank() if self._bank_at == "foot" else []]
        groups = [group for group in groups if group]
        if not groups:
            return Panel()
        if style.has("foot in columns", 0.5):
            columns = [
                self._face.lines("\n".join(group).split("\n"), LEFT, 0.75) for group in groups
            ]
            return grid([columns], [LEFT] * len(columns), 10, width)[0]
        lines = [
            self._face.wrapped(self._separator.join(group), width, CENTRE, 0.8) for group in groups
        ]
        return stack(lines, style.pick("foot align", CENTRE, CENTRE, LEFT), width=width)

    def _tax_id(self) -> list[str]:
        self.truth["supplier_tax_id"] = number = self.supplier.tax_id
        is_bare = number[:2].isalpha() and self._style.has("bare tax ID", 0.06)
        label = self._label(
            self._style.pick("tax ID key", *["labels.supplier_tax_id"] * 4, "words.tax")
        )
        return [number] if is_bare else [label, number]

    def _bank(self) -> list[str]:
        style, dice = self._style, self._style.dice("bank")
        lines = [f"{dice.name()} {dice.choice(('Bank', 'Bank AG', dice.name(), 'Bank plc'))}"]
        if account := self.supplier.account:
            self.truth["iban"] = account
            lines.append(f"{style.colon('IBAN', 'bank')} {account}" if dice.odds(0.92) else account)
            lines.append(f"{style.colon('BIC', 'bank')} {dice.fill('@@@@@@#@|@@@@@@@@XXX')}")
            if dice.odds(0.12):
                lines.append(f"IBAN {make_party(dice, style.market).account}")
        if not account or dice.odds(0.15):
            lines.append(
                f"{self._label('other_labels.other_number')} {dice.fill('##########|##-##-##')}"
            )
        return lines

    def _label(self, key: str) -> str:
        return self._style.colon(self._style.label(key, "letterhead"), "letterhead")

    def _labelled(self, key: str, lines: list[str]) -> Panel:
        style, face = self._style, self._face
        label = style.colon(style.label(key), "parties")
        block = face.lines(lines)
        if style.has("party numbers", 0.12):
            number = (style.odd_label("party", "number"), f": {style.dice(key).fill('#########')}")
            row = grid(
                [list(map(face.line, number))], (LEFT, LEFT), style.pick("number gap", 2, 30)
            )
            return stack([face.line(label), *row, block])
        form = style.pick("party label", "above", "above", "above", "beside", "inline")
        if form == "beside":
            return grid([[face.line(label), block]], (LEFT, LEFT), 14)[0]
        if form == "inline":
            return face.lines([f"{label.rstrip(': ')}: {lines[0]}", *lines[1:]])
        return stack([face.line(label), block], gap=style.pick("label gap", 0, 0, 4, 12))

    def _address(self, party: Party, place: str) -> list[str]:
        if self._style.has(f"one line {place}", 0.25 if place == "head" else 0.1):
            return [self._separator.join(party.address)]
        return list(party.address)

    def _contacts(self, party: Party, place: str, chance: float) -> list[str]:
        lines = (
            f"{self._label('other_labels.contact')} {party.telephone}",
            f"{self._style.pick('mailbox', 'info', 'sales', 'office')}@{party.domain}",
            f"www.{party.domain}",
        )
        return [
            line
            for at, line in enumerate(lines)
            if self._style.has(f"contact {place} {at}", chance)
        ]

    def _one_line(self) -> str:
        return self._separator.join((self.supplier.name, *self.supplier.address[:2]))

    def _motto(self) -> Panel:
        return (
            self._face.line(self._style.dice("motto").words(2, 5))
            if self._style.has("motto", 0.15)
            else Panel()
        )
