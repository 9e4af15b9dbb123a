"""Generates till receipts."""

from datetime import date, timedelta
from decimal import Decimal

from extraction.generator.canvas import CENTRE, LEFT, RIGHT, Panel, Printout, grid, stack
from extraction.generator.chance import Dice
from extraction.generator.parties import make_party
from extraction.generator.sales import Sale
from extraction.generator.style import Pair, Style
from extraction.generator.tables import Truth

_MARGIN = 12


class Receipt:
    """`truth` has the invoice's fields, since a receipt is often booked as one, and an address."""

    def __init__(self, style: Style, dice: Dice) -> None:
        self._style, self._dice = style, dice
        self._width = style.face.size * style.between("roll", 22, 30)
        self._sale = Sale(style, dice, inclusive=style.has("inclusive", 0.65))
        empty = ("buyer", "invoice_number", "due_date", "order_number", "supplier_tax_id", "iban")
        self.truth: Truth = dict.fromkeys((*empty, "subtotal", "tax", "amount_due"))
        self.truth |= {"kind": "invoice", "currency": style.currency}
        self.tables: dict[str, list[Truth]] = {"items": []}
        self._foot: list[str] = []
        head, details = self._head(), self._details()
        body = [self._items(), self._spread(self._totals()), self._tax_summary()]
        body.insert(style.pick("details at", 0, 0, 0, 3), details)
        notes = [style.face.wrapped(line, self._width, CENTRE) for line in self._notes()]
        parts = [head, *body, self._card_slip(), style.face.lines(self._foot, CENTRE), *notes]
        page = Panel()
        page.put(stack(parts, CENTRE, style.between("air", 0, 12), self._width), _MARGIN, 25)
        self.printout = Printout(page.width + _MARGIN, page.height + 25, [page])

    def _head(self) -> Panel:
        style, face, dice = self._style, self._style.face, self._style.dice("head")
        shop = make_party(style.dice("supplier"), style.market)
        case = str.upper if dice.odds(0.7) else str
        align, lines = style.pick("head align", CENTRE, CENTRE, CENTRE, LEFT), []
        if dice.odds(0.12):
            lines.append(
                face.line(
                    self._dice.choice((self._dice.words(2, 3).lower(), self._dice.fill("####")))
                )
            )
        if dice.odds(0.1):
            lines.append(face.line(style.label("words.receipt")))
        if dice.odds(0.25) and shop.name != shop.brand:
            lines.append(
                face.line(dice.choice((shop.brand.split()[0], dice.words(1, 2).upper())), 1.7)
            )
        number = dice.fill("(######-@)|(@@#######-@)|#######-@") * dice.odds(0.4)
        is_joined = number[:1] == "(" and dice.odds(0.4)
        name = f"{case(shop.name)} {number * is_joined}"
        lines.append(face.wrapped(name, self._width, align, dice.choice((1, 1, 1.2, 1.5))))
        if dice.odds(0.15):
            lines.append(face.line(case(dice.words(2, 4))))
        rest = [
            f"{dice.choice(('', style.odd_label('registered', 'number')))} {number}".strip()
        ] * (bool(number) and not is_joined)
        contacts = [
            f"{style.colon(style.label('other_labels.contact'), 'head')} {shop.telephone}"
        ] * dice.odds(0.75) or [shop.telephone] * dice.odds(0.5)
        if dice.odds(0.6):
            self.truth["supplier_tax_id"] = shop.tax_id
            key = "labels.supplier_tax_id"
            if dice.odds(0.25):
                key = "other_labels.tax_number"
                self.truth["supplier_tax_id"] = dice.fill("###/###/#####|### ### #####")
            line = f"{style.colon(style.label(key), 'head')} {self.truth['supplier_tax_id']}"
            dice.choice((rest, contacts, self._foot, self._foot)).append(line)
        address = [case(line) for line in shop.address]
        if dice.odds(0.3):
            address = [
                text.text
                for text in face.wrapped(
                    ", ".join(a.strip(",") for a in address), self._width
                ).texts
            ]
        self.truth |= {"supplier": case(shop.name), "address": " ".join(address)}
        title = [style.label(dice.choice(("words.receipt", "words.invoice")))] * dice.odds(0.6)
        lines += [
            face.lines([*rest, *address, *contacts], align),
            Panel(height=dice.choice((0.1, 8))),
            face.lines(title),
        ]
        return stack(lines, align, width=self._width)

    def _details(self) -> Panel:
        style, dice = self._style, self._dice
        day = date(2015, 1, 1) + timedelta(dice.randrange(4000))
        self.truth["issue_date"] = day.isoformat()
        time = dice.fill(" 1#:4#| 1#:2#:3#") * style.has("timed", 0.75)
        pairs = [
            (
                style.label("labels.issue_date") * style.has("date label", 0.55),
                style.day(day) + time,
            )
        ]
        if style.has("numbered", 0.7):
            self.truth["invoice_number"] = number = dice.fill(
                style.pick("number", "#####", "@@########", "###-#####")
            )
            pairs.append((style.label("labels.document_number"), number))
        if style.has("ordered", 0.15):
            self.truth["order_number"] = order = dice.fill("######|@@@@@#@@#")
            pairs.append((style.label("labels.order_number"), order))
        for at, pattern in enumerate(("##", "@####", dice.name(), "###")):
            if style.has(f"till {at}", 0.5):
                known = style.label("other_labels.other_number", f"till {at}")
                label = style.pick(f"till label {at}", style.odd_label(f"till {at}"), known)
                pairs.append((label, "#" * style.has("hash", 0.2) + dice.fill(pattern)))
        pairs.sort(key=lambda pair: style.between(f"order {pair[0]}", 0, 1))
        panel = style.pairs(pairs, "details", self._width, ("inline", "columns", "two"))
        return stack([panel], width=self._width)

    def _items(self) -> Panel:
        style, rows = self._style, []
        form = style.pick("item form", "count first", "name only", "two lines")
        for item in self._sale.items[:8] if len(self._sale.items) > 12 else self._sale.items:
            name, count = item.description[:24].strip().upper(), f"{item.quantity:g}"
            amount = style.number(item.amount) + style.pick("tax mark", "", "", " A", " SR")
            if form == "two lines":
                rows += [(name, ""), (f"{count} x {style.number(item.price)}", amount)]
            else:
                rows.append((f"{count} {name}" if form == "count first" else name, amount))
            self.tables["items"].append({
                "description": name,
                "quantity": None if form == "name only" else count,
                "unit_price": str(item.price) if form == "two lines" else None,
                "amount": str(item.amount),
            })  # fmt: skip
        return self._spread(rows)

    def _totals(self) -> list[Pair]:
        style, sale, pairs = self._style, self._sale, []

        def add(key: str, amount: Decimal, variant: str = "", ending: str = "") -> None:
            pairs.append((style.label(key, variant) + ending, style.money(amount, "totals", 0.3)))

        if style.has("counts", 0.25):
            pairs.append((style.label("other_labels.count"), str(len(sale.items))))
        if style.has("subtotal", 0.35 if sale.inclusive else 0.9):
            add("labels.subtotal", sale.goods)
            self.truth["subtotal"] = None if sale.inclusive and sale.tax else str(sale.goods)
        for key, amount in (("discount", sale.discount), ("shipping", sale.shipping)):
            if amount or style.has(f"nil {key}", 0.1):
                add(f"other_labels.{key}", amount)
        rate = f" {style.percent(sale.taxes[0][0])}" * (
            len(sale.taxes) == 1 and style.has("says rate", 0.6)
        )
        if sale.is_taxed and not sale.inclusive:
            add("labels.tax", sale.tax, ending=rate)
            self.truth["tax"] = str(sale.tax)
        if len(sale.taxes) > 1 and style.has("totals by rate", 0.5):
            with_tax = f" {style.phrase('words.including')} {style.phrase('words.tax')}"
            for percent, base, tax in sale.taxes:
                ending = f" {style.percent(percent)}{with_tax * style.has('says so', 0.5)}"
                add("labels.total", base + tax, ending=ending)
        total = sale.total
        add("labels.amount_due" if style.has("total is due", 0.15) else "labels.total", total)
        if style.has("rounds", 0.3):
            step = Decimal(100 if style.market.whole else "0.05")
            total = round(sale.total / step) * step
            add("other_labels.rounding", total - sale.total)
            add(
                style.pick("rounded", "labels.total", "labels.total", "labels.amount_due"),
                total,
                "rounded",
            )
        self.truth["total"] = str(total)
        if self._dice.odds(0.6):
            note = self._dice.choice((1, 10, 50, 100)) * (100 if style.market.whole else 1)
            add("other_labels.tendered", cash := (total // note + 1) * note)
            add("other_labels.change", cash - total)
        elif self._dice.odds(0.8):
            add("other_labels.card", total)
        if sale.is_taxed and sale.inclusive and not style.has("tax grid", 0.6):
            pairs.append(
                (
                    f"{style.phrase('words.including')} {style.phrase('words.tax')}{rate}",
                    style.number(sale.tax),
                )
            )
            self.truth["tax"] = str(sale.tax)
        if style.has("suggests tips", 0.08):
            pairs.append((style.label("other_labels.tip"), ""))
            for share in (15, 18, 20):
                tip = sale.rounded(total * share / 100)
                pairs.append(
                    (
                        f"{share}% {style.number(tip)} {style.phrase('words.sum')}",
                        style.number(total + tip),
                    )
                )
        return pairs

    def _tax_summary(self) -> Panel:
        style, sale = self._style, self._sale
        if not (sale.is_taxed and style.has("tax grid", 0.6)):
            return Panel()
        rows = [
            [
                style.label(key, "grid")
                for key in ("columns.tax_rate", "columns.tax_base", "words.tax")
            ]
        ]
        # Some tills print each rate's gross in place of its net.
        is_gross = sale.inclusive and style.has("grid of gross", 0.25)
        if is_gross:
            rows[0][1] = style.label("labels.total", "grid")
        rows += [
            [style.percent(rate), style.number(base + tax * is_gross), style.number(tax)]
            for rate, base, tax in sale.taxes
        ]
        if is_summed := style.has("grid sum", 0.4) and not is_gross:
            rows.append([style.phrase("words.sum"), style.number(sale.net), style.number(sale.tax)])
        self.truth["tax"] = str(sale.tax)
        if sale.inclusive and not is_gross and (is_summed or len(sale.taxes) == 1):
            self.truth["subtotal"] = str(sale.net)
        cells = [[style.face.line(text) for text in row] for row in rows]
        return stack(grid(cells, (LEFT, RIGHT, RIGHT), 10, self._width))

    def _card_slip(self) -> Panel:
        """The terminal's long numbers, of which none is the receipt's."""
        style, dice = self._style, self._dice
        if not style.has("card slip", 0.4):
            return Panel()
        shapes = "@#############|########|######|####-#####-#####|@@#@@@|####################"
        labels = (style.odd_label(f"slip {at}", "number") for at in range(dice.randint(2, 7)))
        return self._spread([(label * dice.odds(0.7), dice.fill(shapes)) for label in labels])

    def _notes(self) -> list[str]:
        style, dice = self._style, self._style.dice("notes")
        figures = (
            "",
            "",
            "",
            dice.fill("7|##"),
            style.day(date(2019, 12, 31)),
            f"www.{dice.word()}.com",
            dice.fill("#.###.###.####|@#@#-@#@#-@@#@"),
            make_party(dice, style.market).name,
        )
        return [
            style.phrase("words.thanks"),
            *(style.prose(dice, dice.choice(figures)) for _ in range(dice.choice((0, 1, 2, 3, 7)))),
        ]

    def _spread(self, pairs: list[Pair]) -> Panel:
        face, align = self._style.face, self._style.pick("labels align", LEFT, LEFT, RIGHT)
        rows = [(face.line(label), face.line(value)) for label, value in pairs]
        return stack(grid(rows, (align if len(pairs) < 9 else LEFT, RIGHT), 10, self._width, 0))
