"""Where a generated invoice names its parties: the letterhead, the address blocks and the foot."""

from extraction.generator.canvas import CENTRE, LEFT, RIGHT, Panel, grid, stack
from extraction.generator.chance import Dice
from extraction.generator.parties import Party, make_party
from extraction.generator.style import Style
from extraction.generator.tables import Truth
from scoring.languages import phrases

_NATIONAL_NUMBERS = "###/###/#####|##############|### ### #####|##/###/#####"


class Letterhead:
    """`truth` gains each value as it is printed."""

    def __init__(self, style: Style, dice: Dice) -> None:
        self._style, self._dice, self._face = style, dice, style.face
        is_sole_trader = style.has("sole trader", 0.08)
        self.supplier = make_party(style.dice("supplier"), style.market, private=is_sole_trader)
        # A marketplace or an agent puts its own name at the head and the foot.
        is_agent = style.has("sold through an agent", 0.06)
        self._agent = make_party(style.dice("agent"), style.market) if is_agent else None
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
            "labelled",
        )
        self.form = "labelled" if is_agent else self.form
        self._separator = style.pick("separator", " · ", " | ", ", ", " - ", " • ", " / ")
        self._tax_at = style.pick(
            "tax ID at", "block", "block", "foot", "foot", "foot", "details", "text", ""
        )
        self._tax_at = (
            "foot" if self._tax_at == "block" and self.form in ("logo", "foot") else self._tax_at
        )
        if self.form == "labelled" and (is_agent or style.has("tax ID in section", 0.7)):
            self._tax_at = "block"
        self._bank_at = style.pick("bank at", "foot", "foot", "text", "text", "text", "block", "")
        if self._bank_at == "block" and self.form in ("logo", "foot"):
            self._bank_at = "foot"

    def logo(self) -> Panel:
        """A word in large print that stands apart from the name: the supplier's, or its agent's."""
        style = self._style
        is_named_in_full = self.form in ("block", "labelled", "foot")
        if not self._agent and not (is_named_in_full and style.has("logo apart", 0.3)):
            return Panel()
        word = (self._agent or self.supplier).brand.split()[0]
        word = style.pick("logo case", word, word, word.upper(), word.lower())
        return self._face.line(word, style.between("logo size", 1.5, 2.6))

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
                joiner = f"{style.phrase('words.name_joiners')} " * style.has("joined", 0.4)
                name = f"{name.split()[0]} {joiner}{style.dice('trades as').words(1, 2).title()}"
                return face.lines([name, *self._address(supplier, "head")], align)
            return stack([face.line(name, scale), self._motto()], align)
        self.truth["supplier"] = supplier.name
        lines = [*self._address(supplier, "head"), *self._contacts(supplier, "head", 0.55)]
        lines += [" ".join(self._tax_id())] if self._tax_at == "block" else []
        lines += self._bank()[style.pick("bank named", 0, 1) :] if self._bank_at == "block" else []
        if self.form == "labelled":
            return self._labelled("labels.supplier", [supplier.name, *lines])
        heading = face.wrapped(
            supplier.name,
            style.pick("name room", 110, 170, 400, 400, 400),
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
        elif style.has("contact person", 0.35):
            attention = self._label("other_labels.attention")
            lead = style.pick("attention", "", f"{title} ", f"{attention} ")
            person = [lead + buyer.person, style.dice("post").words(1, 3).title()]
            # Only a legal form or a label tells a firm from the person over it.
            at = int(not (style.has("person first", 0.35) and (lead or buyer.name != buyer.brand)))
            lines[at:at] = person[: 1 + style.has("person's post", 0.2)]
        if honorifics := phrases("words.honorifics", style.language):
            lines[0] += style.pick("honorific gap", "", " ") + style.pick("honorific", *honorifics)
        is_labelled = self.form == "labelled" or style.has(
            "buyer's label", 0.8 if style.language == "en" else 0.35
        )
        if not is_labelled or style.has("buyer's address", 0.8):
            lines += self._address(buyer, "buyer") + self._contacts(buyer, "buyer", 0.1)
        if not self._is_private and style.has(
            "buyer's tax ID", 0.7 if self.form == "labelled" else 0.3
        ):
            whose = f"{style.phrase('topics.customer')} " * style.has("says whose ID", 0.15)
            lines.append(f"{whose}{self._label('labels.supplier_tax_id')} {buyer.tax_id}")
        if buyer.account and self._bank_at and style.has("buyer's account", 0.03):
            lines.append(f"IBAN: {buyer.account}")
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
            label, number = ["", *self._tax_id()][-2:]
            pairs.append((label.rstrip(": "), number))
        if self._tax_at in ("foot", "block") and style.has("buyer's ID in details", 0.15):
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

    def third_parties(self) -> Panel:
        """Carriers, insurers and payment firms, and the supplier as the one to pay."""
        style, dice, lines = self._style, self._style.dice("third parties"), []
        for at in range(dice.choice((0, 0, 0, 1, 1, 2))):
            label = style.label("other_labels.third_party", str(at))
            lines.append(f"{label}: {make_party(dice, style.market).name}")
        if dice.odds(0.1):
            self.truth["supplier"] = self.supplier.name
            payee = f"{style.phrase('labels.supplier', 'payee').lower()} {self.supplier.name}"
            lines.append(f"{dice.words(2, 5)} {payee} {dice.words(1, 6).lower()}.")
        return self._face.lines(lines)

    def farewell(self) -> Panel:
        if not self._style.has("signs off", 0.15):
            return Panel()
        self.truth["supplier"] = self.supplier.name
        return self._face.lines((self._style.phrase("words.thanks"), self.supplier.name))

    def slip(self, width: float) -> Panel:
        """The part to tear off and send back, which names both parties again."""
        if not self.truth["buyer"] or not self._style.has("payment slip", 0.1):
            return Panel()
        self.truth["supplier"] = self.supplier.name
        parties = (self.buyer, self.supplier)[:: self._style.pick("slip order", 1, -1)]
        blocks = [self._face.lines((party.name, *party.address)) for party in parties]
        return stack([Panel(height=40), *grid([blocks], (LEFT, LEFT), 20, 0.8 * width)])

    def foot(self, width: float) -> Panel:
        style, supplier = self._style, self.supplier
        groups = []
        if agent := self._agent:
            tax_id = f"{self._label('labels.supplier_tax_id')} {agent.tax_id}"
            groups.append([agent.name, *agent.address[:2], tax_id, f"www.{agent.domain}"])
        elif self.form == "foot" or style.has("name in foot", 0.85 if self.form == "logo" else 0.4):
            self.truth["supplier"] = supplier.name
            groups += [
                [self._legal_notice(), *supplier.address[:2]],
                self._contacts(supplier, "foot", 0.6),
            ]
        dice, legal = style.dice("registry"), []
        if groups and dice.odds(0.7):
            legal = [
                f"{style.phrase('words.registry', '0')} {dice.name()}",
                f"{self._label('other_labels.other_number')} {dice.fill('#####|### ### ###')}",
                f"{style.phrase('words.registry', '2')} {supplier.person}",
            ]
        elif not groups and supplier.name != supplier.brand and dice.odds(0.15):
            # Only the legal form and the capital, under a letterhead that has the name.
            form = style.market.forms.split("|")[0]
            groups.append([f"{form} {dice.words(2, 3).lower()} {dice.fill('# ###')}"])
        is_repeated = self._tax_at in ("block", "details") and not agent and dice.odds(0.25)
        if self._tax_at == "foot" or is_repeated:
            legal.append(style.pick("tax ID gap", " ", " ", " ", "\n").join(self._tax_id()))
            if dice.odds(0.25) and str(self.truth["supplier_tax_id"])[:2].isalpha():
                legal.insert(
                    0,
                    f"{self._label('other_labels.tax_number')} {dice.fill(_NATIONAL_NUMBERS)}",
                )
        dice.shuffle(legal)
        groups += [legal, self._bank() if self._bank_at == "foot" else []]
        if dice.odds(0.05):
            maker = make_party(dice, style.market).name
            groups.append([f"{style.label('other_labels.third_party', 'software')} {maker}"])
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

    def _legal_notice(self) -> str:
        """The supplier's name, by itself or in a sentence."""
        dice, name, brand = self._style.dice("notice"), self.supplier.name, self.supplier.brand
        prose, more = dice.words(2, 5).lower(), dice.words(2, 4).lower()
        sentences: tuple[str, ...] = (
            f"{name} {prose} {dice.fill('## ###')}",
            f"{name}, {prose} {dice.name()}",
            f"© {dice.fill('20##')} {name}",
            f"{self._label('labels.supplier')} {name}",
        )
        if name != brand and name.startswith(brand):
            sentences += (f"{brand.split()[0]} {prose} {name}, {more}",)
        return dice.choice(sentences) if dice.odds(0.3) else name

    def _tax_id(self) -> list[str]:
        self.truth["supplier_tax_id"] = number = self.supplier.tax_id
        if self._style.has("national number only", 0.1):
            self.truth["supplier_tax_id"] = number = self._style.dice("national").fill(
                _NATIONAL_NUMBERS
            )
            return [self._label("other_labels.tax_number"), number]
        is_bare = number[:2].isalpha() and self._style.has("bare tax ID", 0.06)
        label = self._label(
            self._style.pick("tax ID key", *["labels.supplier_tax_id"] * 4, "words.tax")
        )
        return [number] if is_bare else [label, number]

    def _bank(self) -> list[str]:
        style, dice = self._style, self._style.dice("bank")
        form = dice.choice(style.market.forms.split("|"))
        lines = [f"{dice.name()} {dice.choice(('Bank', f'Bank {form}', dice.name(), 'Bank plc'))}"]
        if account := self.supplier.account:
            self.truth["iban"] = account
            label = dice.choice(("", dice.words(1, 3), style.label("other_labels.other_number")))
            label = style.colon("IBAN", "bank") if dice.odds(0.8) else label
            lines.append(f"{label} {account}".strip())
            if dice.odds(0.75):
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
        if key != "other_labels.ship_to" and style.has("parties as forms", 0.12):
            return self._as_form(label, lines)
        if style.has("party numbers", 0.12):
            name = style.pick("party number", style.odd_label("party", "number"), "")
            name = name or style.cased(style.phrase("words.number"))
            number = (name, f": {style.dice(key).fill('#########')}")
            row = grid(
                [list(map(face.line, number))], (LEFT, LEFT), style.pick("number gap", 2, 30)
            )
            return stack([face.line(label), *row, block])
        form = style.pick("party label", "above", "above", "above", "beside", "inline")
        if form == "beside":
            return grid([[face.line(label), block]], (LEFT, LEFT), 14)[0]
        if form == "inline":
            colon = ":" * (" " not in label or style.has("inline colon", 0.6))
            return face.lines([f"{label.rstrip(': ')}{colon} {lines[0]}", *lines[1:]])
        if style.has("party indented", 0.15):
            block = grid([[Panel(), block]], (LEFT, LEFT), style.between("indent", 20, 90))[0]
        align = CENTRE if style.has("party title centred", 0.1) else LEFT
        return stack([face.line(label), block], align, style.pick("label gap", 0, 0, 4, 12))

    def _as_form(self, title: str, lines: list[str]) -> Panel:
        """Under the party's title, each line has a label of its own."""
        style = self._style
        labels = (style.phrase(f"other_labels.{key}") for key in ("name", "address"))
        pairs = [(f"{label}:", line) for label, line in zip(labels, lines, strict=False)]
        pairs += [("", line) for line in lines[2:]]
        if style.has("numbers first", 0.3):
            pairs.insert(0, pairs.pop() if len(pairs) > 3 else ("", ""))
        rows = [[self._face.line(text) for text in pair] for pair in pairs]
        body = stack(grid(rows, (LEFT, LEFT), style.pick("form gap", 3, 3, 25)))
        return stack([self._face.line(title), body], style.pick("form title", LEFT, LEFT, CENTRE))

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
            if self._style.has("motto", 0.2)
            else Panel()
        )
