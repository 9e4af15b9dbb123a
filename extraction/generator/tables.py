"""The lower half of a generated invoice: its items, its tax summary and its totals."""

from datetime import date, timedelta
from decimal import Decimal

from extraction.generator.canvas import CENTRE, LEFT, RIGHT, Panel, grid, stack
from extraction.generator.sales import ZERO, Sale, SaleItem
from extraction.generator.style import Pair, Style

Truth = dict[str, str | None]
"""True values by field or column."""


def item_rows(
    style: Style, sale: Sale, issued: date, width: float
) -> tuple[list[Panel], list[Truth]]:
    """The heading and a panel for each item, and the cells that they show."""
    chances = {
        "position": 0.35, "date": 0.15, "item_code": 0.3, "description": 1, "quantity": 0.9,
        "unit": 0.2, "unit_price": 0.9, "discount": float(style.has("item discounts", 0.12)),
        "tax_rate": 0.35 * sale.is_taxed, "tax_amount": 0.1 * sale.is_taxed, "line_amount": 1,
    }  # fmt: skip
    columns = [name for name, chance in chances.items() if style.has(f"column {name}", chance)]
    if "quantity" in columns and style.has("quantity moves", 0.3):
        columns.remove("quantity")
        columns.insert(style.pick("quantity at", columns.index("description"), -1), "quantity")
    face, room = style.face, width * (0.62 - 0.05 * len(columns))
    figures = style.pick("figures", RIGHT, RIGHT, RIGHT, CENTRE, LEFT)
    aligns = [
        LEFT if name in ("position", "item_code", "description", "unit") else figures
        for name in columns
    ]
    headings = [
        face.wrapped(_heading(style, name), 60, align)
        for name, align in zip(columns, aligns, strict=True)
    ]
    rows, truths = [headings], []
    for number, item in enumerate(sale.items, 1):
        day = issued + timedelta(number // 2 + style.pick("item days", -20, -9, -3, 5))
        cells = _cells(style, sale, item, number) | {"date": style.day(day)}
        row = [face.line(cells[name]) for name in columns]
        text = [face.wrapped(line, room) for line in (item.description, item.note) if line]
        row[columns.index("description")] = stack(text)
        rows.append(row)
        truths.append({
            "description": f"{item.description} {item.note}".strip(),
            "quantity": str(item.quantity) if "quantity" in columns else None,
            "unit_price": str(item.price) if "unit_price" in columns else None,
            "amount": str(item.amount),
        })  # fmt: skip
    panels = grid(rows, aligns, face.size * 1.2, width, columns.index("description"))
    for panel in panels:
        panel.height += style.pick("row air", 0, 2, 5, 9)
    return [Panel() if style.has("no headings", 0.04) else panels[0], *panels[1:]], truths


def _heading(style: Style, name: str) -> str:
    is_plain_tax = name.startswith("tax") and style.has(f"plain {name}", 0.5)
    return style.label("words.tax" if is_plain_tax else f"columns.{name}")


def _cells(style: Style, sale: Sale, item: SaleItem, number: int) -> dict[str, str]:
    is_whole = item.quantity == int(item.quantity) and not style.has("long quantities", 0.25)
    return {
        "position": str(number),
        "item_code": item.code,
        "description": "",
        "quantity": style.number(item.quantity, 0 if is_whole else 2),
        "unit": style.phrase("words.units", str(number % 2)),
        "unit_price": style.money(item.price, "items", 0.35),
        "discount": style.percent(item.discount),
        "tax_rate": style.percent(item.rate),
        "tax_amount": style.number(item.amount * item.rate / (100 + item.rate * sale.inclusive)),
        "line_amount": style.money(item.amount, "items", 0.35),
    }


class Totals:
    """The amounts under the items. `truth` and `taxes` hold those that are printed."""

    def __init__(self, style: Style, sale: Sale, width: float) -> None:
        self._style, self._sale = style, sale
        self._pairs: list[Pair] = []
        self.truth: Truth = {
            "subtotal": None,
            "tax": None,
            "total": str(sale.total),
            "amount_due": None,
        }
        self.taxes: list[Truth] = []
        self._has_grid = sale.is_taxed and style.has("tax grid", 0.6 if sale.inclusive else 0.22)
        if sale.inclusive:
            self._inclusive()
        else:
            self._exclusive()
        forms = ("columns",) * 9 + ("inline", "grid", "grid")
        own = style.pairs(self._pairs, "totals", width * 0.9, forms)
        own = stack([own], style.pick("totals side", *[RIGHT] * 7, LEFT), width=width)
        summary = self._tax_grid(width) if self._has_grid else Panel()
        if (
            own.texts
            and summary.width + 20 < min(text.x for text in own.texts)
            and style.has("grid beside", 0.4)
        ):
            own.put(summary, 0, 0)
            summary = Panel()
        self.panels = [summary, own] if style.has("grid first", 0.45) else [own, summary]

    def _add(self, label: str, amount: Decimal, field: str = "") -> None:
        place = "total" if field in ("total", "amount_due") else "totals"
        self._pairs.append(
            (label, self._style.money(amount, place, 0.8 if place == "total" else 0.6))
        )
        if field:
            self.truth[field] = str(amount)

    def _exclusive(self) -> None:
        style, sale = self._style, self._sale
        net = style.label("labels.subtotal")
        if style.has("net is called total", 0.13) and sale.tax:
            net = style.cased(style.pick("net word", style.phrase("words.sum"), "Total"))
        elif style.has("net is composed", 0.12):
            net = self._composed("excluding")
        has_extras = bool(sale.discount or sale.shipping)
        is_restated = has_extras and style.has("net after extras", 0.5)
        if is_restated:
            self._add(
                style.pick(
                    "goods", style.label("labels.subtotal", "goods"), style.odd_label("goods")
                ),
                sale.goods,
            )
        elif has_extras or style.has("subtotal", 0.93 if sale.is_taxed else 0.4):
            self._add(net, sale.goods, "subtotal")
        for key, amount in (("discount", -sale.discount), ("shipping", sale.shipping)):
            if amount or style.has(f"nil {key}", 0.07):
                self._add(
                    style.label(f"other_labels.{key}"),
                    abs(amount) if style.has("unsigned", 0.4) else amount + 0,
                )
        if is_restated:
            self._add(net, sale.net, "subtotal")
        if sale.is_taxed:
            self._tax_lines("")
        if sale.withheld:
            label = f"{style.label('other_labels.discount', 'withheld')} 15%"
            self._add(label, sale.withheld * style.pick("withheld sign", 1, -1))
        self._settle()

    def _inclusive(self) -> None:
        style, sale = self._style, self._sale
        if style.has("gross subtotal", 0.3):
            self._add(style.phrase("labels.subtotal"), sale.goods)
        self._settle()
        if len(sale.taxes) == 1 and sale.tax and style.has("tax in a sentence", 0.15):
            words = style.phrase("words.including"), style.money(sale.tax, "total")
            self._pairs.append((f"({' '.join(words)} {style.phrase('words.tax')})", ""))
            self.truth["tax"] = str(sale.tax)
        elif sale.is_taxed and not self._has_grid:
            self._tax_lines(
                style.phrase("words.including") if style.has("says included", 0.6) else ""
            )
            if style.has("subtotal", 0.6):
                self._add(
                    style.pick(
                        "net", style.label("labels.subtotal", "net"), self._composed("excluding")
                    ),
                    sale.net,
                    "subtotal",
                )

    def _composed(self, key: str) -> str:
        words = (self._style.phrase(f"words.{own}") for own in ("sum", key, "tax"))
        return self._style.cased(" ".join(words))

    def _tax_lines(self, lead: str) -> None:
        style, sale = self._style, self._sale
        self.truth["tax"] = str(sale.tax)
        is_split = bool(style.market.split_tax) and style.has("split", 0.6)
        by_rate = not self._has_grid or style.has("rates twice", 0.3)
        for rate, base, tax in sale.taxes if by_rate else ():
            half = sale.rounded(tax / 2)
            names = style.market.split_tax if is_split else (style.label("words.tax"),)
            for name, amount in zip(
                names, (half, tax - half) if is_split else (tax,), strict=False
            ):
                own = rate / len(names)
                forms = [
                    "{t} {r}",
                    "{t} {r}",
                    "{t} ({r})",
                    "{r} {t}",
                    "{t} {r} {w} {b}",
                    "{w} {r} {t}",
                ]
                form = style.pick("tax line", *forms, *["{t}"] * 2 * (len(sale.taxes) == 1))
                word = style.dice("tax word").word()[:4]
                text = form.format(t=name, r=style.percent(own), w=word, b=style.number(base))
                self._add(f"{lead} {text}".strip(), amount)
                if "{r}" in form and not self._has_grid:
                    self.taxes.append(
                        {
                            "rate": str(own),
                            "base": str(base) if "{b}" in form else None,
                            "amount": str(amount),
                        }
                    )
        if not by_rate or ((len(sale.taxes) > 1 or is_split) and style.has("tax total", 0.4)):
            self._add(style.label("labels.tax"), sale.tax)

    def _settle(self) -> None:
        style, sale = self._style, self._sale
        total = (
            self._composed("including")
            if style.has("gross is composed", 0.08)
            else style.label("labels.total")
        )
        if not sale.paid and sale.total > 0 and style.has("running account", 0.07):
            self._carry_over(total)
            return
        if not sale.paid and style.has("total is due", 0.3):
            self._add(style.label("labels.amount_due"), sale.total, "amount_due")
            return
        self._add(total, sale.total, "total")
        if sale.paid or style.has("nil paid", 0.06):
            key = style.pick("paid", "paid", "paid", "paid", "card")
            self._add(
                style.label(f"other_labels.{key}"), sale.paid * style.pick("paid sign", 1, -1) + 0
            )
        if style.has("balance", 0.9 if sale.paid else 0.12):
            self._add(style.label("labels.amount_due"), sale.total - sale.paid, "amount_due")
        if style.has("converted", 0.04):
            other = style.number(sale.total * Decimal(style.between("exchange", 0.2, 3)))
            self._pairs.append(
                (style.odd_label("converted"), f"{other} {style.pick('other', 'USD', 'CHF')}")
            )

    def _carry_over(self, total: str) -> None:
        """The balance of the last bill, which may have been paid since."""
        style, sale = self._style, self._sale
        self._add(total, sale.total, "total")
        count, is_settled = len(self._pairs), style.has("settled since", 0.6)
        self._add(style.label("other_labels.earlier_balance"), sale.arrears)
        if is_settled:
            self._add(style.label("other_labels.paid"), -sale.arrears)
        if style.has("balance first", 0.6):
            self._pairs = self._pairs[count:] + self._pairs[:count]
        due = sale.total + sale.arrears * (not is_settled)
        self._add(style.label("labels.amount_due"), due, "amount_due")

    def _tax_grid(self, width: float) -> Panel:
        style, sale = self._style, self._sale
        keys = [
            "columns.tax_rate",
            "columns.tax_base",
            style.pick("tax head", "columns.tax_amount", "words.tax"),
        ]
        keys += ["labels.total"] * style.has("gross column", 0.5)
        rows = [[style.label(key, "grid") for key in keys]]
        lead = f"{style.phrase('words.tax')} " * style.has("rows name the tax", 0.3)
        lines = [(lead + style.percent(rate), base, tax) for rate, base, tax in sale.taxes]
        if style.has("nil rate", 0.15):
            lines.insert(0, (lead + style.percent(Decimal(3)), ZERO, ZERO))
        is_summed = style.has("grid sum", 0.5)
        if is_summed:
            lines.append(
                (
                    style.pick("sum row", "", style.label("labels.total", "grid row")),
                    sale.net,
                    sale.tax,
                )
            )
        for lead, base, tax in lines:
            rows.append(
                [lead, *(style.money(own, "grid", 0.25) for own in (base, tax, base + tax))][
                    : len(keys)
                ]
            )
        order = style.pick("grid order", (0, 1, 2, 3), (0, 1, 2, 3), (1, 0, 2, 3), (0, 2, 1, 3))
        cells = [[style.face.line(row[at]) for at in order[: len(keys)]] for row in rows]
        self.truth["tax"] = str(sale.tax)
        if sale.inclusive and (is_summed or len(sale.taxes) == 1):
            self.truth["subtotal"] = str(sale.net)
        self.taxes = [{"rate": str(r), "base": str(b), "amount": str(t)} for r, b, t in sale.taxes]
        return stack(
            grid(cells, [RIGHT] * len(keys), 14, width * style.between("grid width", 0.3, 0.8))
        )
