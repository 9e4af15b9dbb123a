"""What a generated document bills: its items, taxes and payments, all adding up."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property

from extraction.generator.chance import Dice
from extraction.generator.style import Style

ZERO = Decimal(0)


@dataclass(frozen=True)
class SaleItem:
    code: str
    description: str
    note: str
    quantity: Decimal
    price: Decimal
    discount: Decimal
    rate: Decimal
    amount: Decimal


class Sale:
    """With `inclusive` prices, the items' amounts hold the tax. A credit may be `negative`."""

    def __init__(
        self, style: Style, dice: Dice, *, inclusive: bool, negative: bool = False
    ) -> None:
        self._unit = Decimal(1) if style.market.whole else Decimal("0.01")
        self.is_taxed, self.inclusive = not style.has("untaxed", 0.12), inclusive
        rates = [Decimal(str(rate)) for rate in style.market.rates]
        if not self.is_taxed or style.has("exempt", 0.06):
            rates = [ZERO]
        elif not style.has("several rates", 0.38) or style.market.split_tax:
            rates = [style.pick("rate", *rates)]
        count = dice.choice((1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12, 30 if dice.odds(0.4) else 4))
        self.items = [self._item(style, dice, rates, -1 if negative else 1) for _ in range(count)]
        self.goods = sum((item.amount for item in self.items), ZERO)
        is_plain = inclusive or negative
        self.discount = self.rounded(self.goods * dice.choice((2, 5, 10)) / 100)
        self.discount *= style.has("discount", 0.12) and not is_plain
        self.shipping = self.rounded(self.goods * Decimal(dice.uniform(0.01, 0.15)))
        self.shipping *= style.has("shipping", 0.16) and not is_plain
        self.net = sum((base for _, base, _ in self.taxes), ZERO)
        self.tax = sum((tax for _, _, tax in self.taxes), ZERO)
        self.total = self.net + self.tax
        if style.has("does not add up", 0.06):
            # A levy or a slip that the page does not explain. The labels must then decide.
            self.total += self.rounded(self.net * Decimal(dice.uniform(-0.05, 0.1)))
        # What the buyer pays straight to the tax office, and what is left from earlier bills.
        self.withheld = self.rounded(self.net * 15 / 100) * (
            style.has("withholds", 0.04) and not is_plain
        )
        self.total -= self.withheld
        self.arrears = self.rounded(self.total * Decimal(dice.uniform(0.3, 1.4)))
        share = dice.choice((1, 1, 0.1, 0.3, 0.5)) * (style.has("payments", 0.22) and not negative)
        self.paid = self.rounded(self.total * Decimal(share))

    @cached_property
    def taxes(self) -> list[tuple[Decimal, Decimal, Decimal]]:
        """Each rate, with its base and its tax."""
        sums: dict[Decimal, Decimal] = defaultdict(Decimal)
        for item in self.items:
            sums[item.rate] += item.amount
        sums[self.items[0].rate] += self.shipping - self.discount
        taxes = []
        for rate, amount in sorted(sums.items()):
            tax = self.rounded(amount * rate / (100 + rate * self.inclusive))
            taxes.append((rate, amount - tax * self.inclusive, tax))
        return taxes

    def rounded(self, amount: Decimal) -> Decimal:
        return amount.quantize(self._unit, ROUND_HALF_UP)

    def _item(self, style: Style, dice: Dice, rates: list[Decimal], sign: int) -> SaleItem:
        quantity = (
            Decimal(dice.choice((1, 1, 1, 1, 2, 2, 3, 4, 5, 10, 12, 25, "1.5", "2.25"))) * sign
        )
        if style.market.whole:
            quantity = quantity.to_integral_value()
        price = Decimal(10 ** (style.between("prices", 0.3, 2.4) + dice.uniform(-0.4, 0.6)))
        price = round(price) + 1 + ZERO if style.has("round prices", 0.3) else price
        price = self.rounded(price) * 100 if style.market.whole else self.rounded(price)
        discount = Decimal(dice.choice((0, 0, 5, 10)) * style.has("item discounts", 0.12))
        amount = self.rounded(quantity * price * (100 - discount) / 100)
        description = dice.words(1, 5) + dice.fill("|||| ##| ###ml| @@-###| ##x## cm")
        note = dice.words(2, 9) if style.has("item notes", 0.3) and dice.odds(0.6) else ""
        code = dice.fill(style.pick("item code", "#####", "@@-####", "@###", "#############"))
        return SaleItem(
            code, description, note, quantity, price, discount, dice.choice(rates), amount
        )
