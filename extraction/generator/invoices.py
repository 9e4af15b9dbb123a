"""Generates invoices and credit notes."""

from datetime import date, timedelta

from extraction.generator.canvas import CENTRE, LEFT, RIGHT, Panel, Printout, stack
from extraction.generator.chance import Dice
from extraction.generator.letterheads import Letterhead
from extraction.generator.sales import Sale
from extraction.generator.style import Pair, Style
from extraction.generator.tables import Totals, Truth, item_rows

WIDTH, HEIGHT = 595, 842
_NUMBERS = (
    "#####", "########", "##########", "####", "##", "INV-#####", "INV-{year}-####", "{year}-###",
    "{year}/####", "RE-{year}####", "@@######", "@{year}####", "@@/{year}/##/####", "###/{year}",
    "@@ {year}/###", "@@@@@@@@-####", "#-####-#####", "@@-######", "@ ####",
    "@@ {year}@/###", "@@@ ####", "###/@", "##-#-#", "@@@/##-##/####",
    "@@### - ###### - ########", "#### ####",
)  # fmt: skip
_OTHER_NUMBERS = (
    *_NUMBERS[:4],
    *_NUMBERS[7:12],
    "PO-######",
    "@@@-##",
    "@@#@#@",
    "###-#######-#######",
)


class Invoice:
    """`truth` holds the header's values, and `tables` the rows, as a reviewer would enter them."""

    def __init__(self, style: Style, dice: Dice) -> None:
        self._style, self._dice = style, dice
        self._margin = style.between("margin", 25, 65)
        self._width = width = WIDTH - 2 * self._margin
        self._issued = date(2014, 1, 1) + timedelta(
            int(style.between("year", 0, 4400)) + dice.randrange(300)
        )
        self._is_credit = dice.odds(0.1)
        negative = self._is_credit and style.has("negative credits", 0.55)
        self._sale = sale = Sale(
            style, dice, inclusive=style.has("inclusive", 0.2), negative=negative
        )
        self.truth: Truth = {
            "kind": "credit_note" if self._is_credit else "invoice",
            "invoice_number": self._code("number", _NUMBERS),
            "issue_date": self._issued.isoformat(),
            "due_date": None,
            "order_number": None,
            "currency": style.currency,
        }
        self._notes: list[str] = []
        letterhead, totals = Letterhead(style, dice), Totals(style, sale, width)
        head = self._head(letterhead, totals)
        (heading, *rows), items = item_rows(style, sale, self._issued, width)
        notes = [style.face.wrapped(note, width) for note in self._remarks()]
        closing = [*totals.panels, *notes, letterhead.payment(width), letterhead.third_parties()]
        closing += [letterhead.farewell(), letterhead.slip(width)]
        self.printout = self._paginate(head, heading, rows, closing, letterhead.foot(width))
        self.truth |= letterhead.truth | totals.truth
        self.truth["supplier"] = self.truth["supplier"] or letterhead.supplier.brand
        self.tables = {"items": items, "taxes": totals.taxes}

    def _code(self, name: str, patterns: tuple[str, ...]) -> str:
        pattern = self._style.pick(f"pattern {name}", *patterns).format(year=self._issued.year)
        letters = self._style.dice(f"letters {name}").fill(pattern.replace("#", "_"))
        return self._dice.fill(letters.replace("_", "#"))

    def _head(self, letterhead: Letterhead, totals: Totals) -> list[Panel]:
        """The parts of the head, packed into bands of one to three."""
        style = self._style
        title, pairs = self._title()
        pairs += self._dates() + self._references() + letterhead.details()
        if style.has("amount in head", 0.1):
            key = "amount_due" if totals.truth["amount_due"] else "total"
            amount = self._sale.total - self._sale.paid * (key == "amount_due")
            pairs.append((style.label(f"labels.{key}", "head"), style.money(amount, "total", 0.8)))
        if style.has("shuffled", 0.5):
            pairs.sort(key=lambda pair: style.between(f"order {pair[0]}", 0, 1))
        forms = (
            "columns",
            "columns",
            "columns",
            "inline",
            "inline",
            "stacked",
            "grid",
            "grid",
            "two",
        )
        cut = len(pairs) // 2 if len(pairs) > 4 and style.has("two panels", 0.3) else len(pairs)
        details = [
            style.pairs(own, f"details {at}", self._width, forms)
            for at, own in enumerate((pairs[:cut], pairs[cut:]))
        ]
        if style.has("title over details", 0.35) and details[0].width < 0.5 * self._width:
            title, details[0] = (
                Panel(),
                stack([title, details[0]], style.pick("title side", LEFT, RIGHT), 8),
            )
        is_labelled = letterhead.form == "labelled"
        parts = [
            (0, letterhead.logo()),
            (style.between("head at", 0, 2 if is_labelled else 1.3), letterhead.head()),
            (style.between("title at", 0, 4), title),
            (buyer := style.between("buyer at", 1, 3), letterhead.addressee()),
            (buyer + 0.01, letterhead.delivery()),
            (style.between("details at", 0.6, 4.2), details[0]),
            (style.between("more at", 2, 5), details[1]),
        ]
        panels = [panel for _, panel in sorted(parts, key=lambda part: part[0]) if panel.texts]
        bands: list[Panel] = []
        while panels:
            count = style.pick(f"band {len(bands)}", 1, 2, 2, 2, 3)
            while count > 1 and sum(panel.width + 16 for panel in panels[:count]) > self._width:
                count -= 1
            bands.append(self._band(panels[:count], len(bands)))
            del panels[:count]
        if style.has("banner", 0.12):
            banner = style.dice("banner").words(1, 8)
            bands.insert(style.pick("banner at", 0, 0, 1), style.face.line(banner))
        if style.has("greeting", 0.3):
            salutation = f"{style.dice('dear').name()} {letterhead.buyer.person}," * style.has(
                "dear", 0.5
            )
            bands.append(
                stack(
                    [
                        style.face.line(salutation),
                        style.face.wrapped(style.prose(style.dice("greeting")), self._width),
                    ]
                )
            )
        return bands

    def _band(self, panels: list[Panel], number: int) -> Panel:
        style, band = self._style, Panel()
        panels = panels[:: style.pick(f"mirror {number}", 1, 1, -1)]
        spare = self._width - sum(panel.width for panel in panels)
        if len(panels) == 1:
            return stack(
                panels,
                style.pick(f"side {number}", LEFT, LEFT, LEFT, RIGHT, CENTRE),
                width=self._width,
            )
        gap = max(spare / (len(panels) - 1) * style.pick(f"spread {number}", 1, 1, 0.7), 16)
        x = 0.0
        for at, panel in enumerate(panels):
            band.put(panel, x, style.pick(f"drop {number} {at}", 0, 0, 0, 5, 17))
            x += panel.width + gap
        return band

    def _title(self) -> tuple[Panel, list[Pair]]:
        style, number = self._style, self.truth["invoice_number"]
        word = style.label("words.credit_note" if self._is_credit else "words.invoice")
        if self._is_credit and not style.has("odd credit title", 0.1):
            word = style.cased(style.phrase("words.credit_note"))
        labels = style.label("labels.document_number"), style.label("labels.issue_date")
        day = style.day(self._issued) + self._dice.fill(" 1#:3#") * style.has("timed", 0.06)
        sign = style.pick(
            "number sign",
            "",
            "",
            "#",
            "# ",
            f"{style.phrase('words.number')} ",
            f"{style.phrase('words.number')}. ",
        )
        form = style.pick(
            "title",
            "plain",
            "plain",
            "plain",
            "plain",
            "number",
            "number",
            "dated",
            "under",
            "none",
        )
        pairs = [(labels[0], "#" * style.has("hash", 0.05) + str(number)), (labels[1], day)]
        if style.has("date unlabelled", 0.1):
            pairs[1] = ("", f"{style.dice('town').name()}, " * style.has("place", 0.5) + day)
        elif style.has("compound", 0.04) and form == "plain":
            lead = style.pick("compound lead", labels[0], style.cased(style.phrase("words.number")))
            pairs = [(f"{lead} / {style.phrase('words.date')}", f"{number} / {day}")]
        elif style.has("bare number label", 0.08) and form == "plain":
            pairs[0] = (style.cased(style.phrase("words.number")), str(number))
        lines = {
            "plain": [word],
            "none": [word] * self._is_credit,
            "number": [f"{word} {sign}{number}"],
            "under": [word, f"{sign}{number}"],
            "dated": [f"{word} {sign}{number} {style.phrase('words.date_leads')} {day}"],
        }[form]
        if form in ("number", "under", "dated") and not style.has("number twice", 0.25):
            pairs = pairs[2 if form == "dated" else 1 :]
        elif form == "plain" and style.has("unnumbered", 0.06):
            self.truth["invoice_number"], pairs = None, [(labels[1], day)]
        scale = style.between("title size", 1, 1.4 if form == "dated" else 2.4)
        return stack(
            [style.face.line(line, 1 if at else scale) for at, line in enumerate(lines)]
        ), pairs

    def _dates(self) -> list[Pair]:
        style, dice, pairs = self._style, self._dice, []
        days = style.pick("days", 7, 10, 14, 14, 15, 30, 30, 30, 45, 60)
        due = self._issued + timedelta(days)
        term = style.phrase("patterns.payment_terms").format(days=days)
        form = (
            ""
            if self._is_credit
            else style.pick("due", "pair", "pair", "pair", "note", "term", "", "", "")
        )
        if form == "pair" and style.has("due at once", 0.1):
            due = self._issued
        elif form and (form == "term" or style.has("terms too", 0.35)):
            pair = style.label("other_labels.payment_terms"), term
            pairs += [pair] if style.has("terms in head", 0.5) else []
            self._notes += [] if pairs else [f"{style.colon(pair[0], 'notes')} {term}"]
        if form:
            self.truth["due_date"] = due.isoformat()
        if form == "pair":
            pairs.insert(0, (style.label("labels.due_date"), style.day(due)))
        elif form == "note":
            until = style.phrase("words.range_ends")
            composed = f"{style.phrase('words.payment')} {style.dice('by').word()} {until}"
            lead = style.pick("due lead", style.label("labels.due_date"), composed)
            note = style.prose(style.dice("due"), f"{lead} {style.day(due)}")
            sooner = style.day(self._issued + timedelta(5))
            early = f" 2% {style.phrase('other_labels.early_payment')} {until} {sooner}"
            self._notes.append(
                style.pick("due note", note, f"{lead} {style.day(due)}")
                + early * style.has("early payment", 0.25)
            )
        for at, chance in enumerate((0.4, 0.2, 0.22)):
            if style.has(f"other date {at}", chance):
                label = (
                    style.label("other_labels.other_date", str(at))
                    if at < 2
                    else style.odd_label("date", "date")
                )
                day = self._issued + timedelta(
                    dice.choice((0, -1, -3, -9, -20, 2, 30 if at < 2 else 365))
                )
                is_period = style.has(f"period {at}", 0.2)
                pairs.append(
                    (label, f"{style.day(day - timedelta(30))} - " * is_period + style.day(day))
                )
        return pairs

    def _references(self) -> list[Pair]:
        style, pairs = self._style, []
        if style.has("order", 0.4):
            label, number = style.label("labels.order_number"), self._code("order", _OTHER_NUMBERS)
            if style.has("order left blank", 0.08):
                pairs.append((label, ""))
            elif style.has("order in prose", 0.12):
                self.truth["order_number"] = number
                day = style.day(self._issued - timedelta(8))
                self._notes.append(f"{label} {number} {style.phrase('words.date_leads')} {day}")
            else:
                self.truth["order_number"] = number
                pairs.append((label, number))
                pairs += [(style.odd_label("order again"), number)] * style.has("order twice", 0.15)
        for at, chance in enumerate((0.55, 0.25, 0.25, 0.12)):
            if style.has(f"other number {at}", chance):
                label = (
                    style.label("other_labels.other_number", str(at))
                    if at < 2
                    else style.odd_label(str(at), "number")
                )
                pairs.append((label, self._code(f"other {at}", _OTHER_NUMBERS)))
        for key, is_printed in (
            ("document_number", self.truth["invoice_number"]),
            ("order_number", self.truth["order_number"]),
        ):
            if is_printed and (rival := style.weaker_label(f"labels.{key}")):
                pairs.append((rival, self._code(f"rival {key}", _OTHER_NUMBERS)))
        if style.has("customer is a number", 0.1):
            pairs.append((style.phrase("topics.customer"), self._code("customer", _OTHER_NUMBERS)))
        if style.has("clerk", 0.25):
            pairs.append((style.odd_label("clerk"), f"{self._dice.name()} {self._dice.name()}"))
        if style.has("names a contact", 0.15):
            name = f"{self._dice.name()} {self._dice.name()}"
            pairs.append((style.label("other_labels.attention", "clerk"), name))
        if style.has("names currency", 0.12):
            pairs.append((style.label("labels.currency"), style.currency))
        if self._is_credit and style.has("names original", 0.7):
            label = " ".join(style.phrase(f"words.{k}") for k in ("referring", "invoice", "number"))
            number = self._code("number", _NUMBERS)
            if style.has("dates original", 0.5):
                day = style.day(self._issued - timedelta(self._dice.randrange(5, 60)))
                number += f" {style.phrase('words.date_leads')} {day}"
            pairs.append((style.cased(label), number))
        return pairs

    def _remarks(self) -> list[str]:
        style, dice, notes = self._style, self._style.dice("remarks"), self._notes
        for _ in range(dice.choice((0, 0, 1, 1, 2, 4))):
            figures = (
                *("", "", dice.fill("#.#%|§ ##|####/###"), self.truth["invoice_number"] or ""),
                style.money(self._sale.rounded(self._sale.total / 7), "total"),
                style.money(self._sale.total, "total"),
                style.day(self._issued + timedelta(dice.choice((-400, -30, 20, 90)))),
                style.phrase("words.credit_note") * dice.odds(0.3),
                dice.choice(("USD", "EUR")) * dice.odds(0.3),
            )
            notes.append(style.prose(dice, dice.choice(figures)))
        return notes

    def _paginate(
        self,
        head: list[Panel],
        heading: Panel,
        rows: list[Panel],
        closing: list[Panel],
        foot: Panel,
    ) -> Printout:
        style, top = self._style, self._style.between("top", 20, 70)
        gap, floor = style.between("band gap", 6, 30), HEIGHT - 50 - foot.height
        pages, y = [Panel()], top
        flow = [*((band, gap) for band in head), (heading, 0.0), *((row, 0.0) for row in rows)]
        flow += [
            (Panel(), style.pick("table gap", 4, 12, 12, 90)),
            *((panel, gap / 2) for panel in closing if panel.texts),
        ]
        for panel, after in flow:
            if y + panel.height > floor:
                pages.append(Panel())
                y = top
                if any(panel is row for row in rows) and style.has("repeats heading", 0.7):
                    pages[-1].put(heading, self._margin, y)
                    y += heading.height
            pages[-1].put(panel, self._margin, y)
            y += panel.height + after
        for number, page in enumerate(pages, 1):
            page.put(foot, self._margin, floor + 8)
            if style.has("page numbers", 0.4):
                text = style.phrase("patterns.page_of").format(page=number, pages=len(pages))
                page.put(style.face.line(text, 0.8), WIDTH - 120, HEIGHT - 28)
        right = max(page.width for page in pages) + 10
        return Printout(max(WIDTH, right), HEIGHT, pages)
