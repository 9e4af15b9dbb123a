"""How a document's amounts add up: evidence for which is the net, the tax and the total.

Amounts are handled as whole hundredths, without their sign.
"""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain, combinations
from math import log1p

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.label_classes import PHRASES, announced
from extraction.engine.evidence.places import Place, heading_of
from extraction.engine.layout import TextLine

_MAX_VALUES = 70
_MAX_TAX_RATE = 0.28
_DOUBTFUL = ("percent", "fragment", "other_mark", "glued", "leading_zero")
_SHARED = (
    "total", "amount_due", "subtotal", "tax", "tendered", "card", "paid", "discount", "shipping",
    "change", "earlier_balance",
)  # fmt: skip

Amounts = dict[str, set[int]]
"""Amounts by what is said of them."""


def add_arithmetic(candidates: Sequence[Candidate], places: Sequence[Place]) -> list[Candidate]:
    """Give each candidate the traits that follow from the other amounts.

    Returns the taxes that are not printed, but are the sum of those at several rates.
    """
    cents = [abs(round(float(candidate.value or 0) * 100)) for candidate in candidates]
    rates = {value for c, value in zip(candidates, cents, strict=True) if c.traits["percent"]}
    rated = {c.span[0].cell.line for c in candidates if c.traits["percent"]}
    labelled: Amounts = defaultdict(set)
    money, classes = [], {}
    for at, (candidate, place) in enumerate(zip(candidates, places, strict=True)):
        if any(map(candidate.traits.get, _DOUBTFUL)):
            continue
        classes[at] = name = _class_of(candidate, place)
        labelled[name].add(cents[at])
        if not candidate.traits["bare"] or name in _SHARED[:5]:
            money.append(at)
        is_of_tax = "tax" in (name, announced(place.above).name)
        if is_of_tax and candidate.span[0].cell.line not in rated:
            rates.add(cents[at])
    values = sorted({cents[at] for at in money} - {0}, reverse=True)
    if len(values) > _MAX_VALUES:
        values = sorted({*values[:_MAX_VALUES], *sorted(labelled["tax"])[:8]} - {0}, reverse=True)
    rates = {rate for rate in rates if 0 < rate <= 100 * 100 * _MAX_TAX_RATE}
    items = _item_lines(candidates, cents)
    # The tax on each item is a part of the tax too, but says nothing of which sum is meant.
    summary = [at for at in money if candidates[at].span[0].cell.line not in items]
    has_cents = sum(candidates[at].traits["cents"] for at in money) > len(money) / 2
    # Among amounts with cents, a whole number after a tax's name is its code, rate or ID.
    summary = [at for at in summary if not (has_cents and candidates[at].traits["bare"])]
    taxes = [
        (cents[at], _tax_name(candidates[at], places[at]))
        for at in summary
        if classes[at] == "tax" and cents[at]
    ]
    several, unprinted = _several_rates(values, labelled, rates, taxes)
    sets = _sums(values, labelled, rates) | _payments(values, labelled) | several
    sets["sum_of_rows"] = _column_sums([(places[at], cents[at]) for at in money])
    totals = labelled["total"] | labelled["amount_due"]
    unpaid = [value for value in values if value not in labelled["tendered"] - totals]
    sets |= {"largest": set(values[:1]), "largest_unpaid": set(unpaid[:1])}
    sets |= {f"also_{name}": labelled[name] for name in _SHARED}
    for name in ("total", "subtotal", "amount_due"):
        sets[f"last_{name}"] = {cents[at] for at in [a for a in money if classes[a] == name][-1:]}
    # Each tax rate may have a total of its own, and those add up to the whole.
    own = {
        cents[a]
        for a in money
        if classes[a] == "total" and candidates[a].span[0].cell.line in rated
    }
    pairs = [pair for pair in combinations(sorted(own - {0})[-8:], 2) if sum(pair) in totals]
    sets |= {"total_of_a_rate": set(chain(*pairs)), "total_of_rates": set(map(sum, pairs))}
    sets["largest_total"] = set(sorted(totals)[-1:])
    ranks = {value: rank for rank, value in enumerate(values)}
    by_value = {
        value: {name: 1.0 for name, members in sets.items() if value in members}
        | {
            "smallness": log1p(ranks.get(value, len(values))),
            "of_largest": min(value / values[0], 2) if values else 0,
        }
        for value in set(cents) - {0}
    }
    zero = {"zero": 1.0, "nothing_added": bool(totals & labelled["subtotal"])}
    negative = [candidates[at].value or "" for at in money if cents[at] in values[:2]]
    sign = -1 if negative and all(value.startswith("-") for value in negative) else 1
    last_item = max(
        (at for at, c in enumerate(candidates) if c.span[0].cell.line in items), default=-1
    )
    for at, (candidate, value) in enumerate(zip(candidates, cents, strict=True)):
        candidate.traits = candidate.traits | by_value.get(value, zero)
        candidate.traits["in_item"] = candidate.span[0].cell.line in items
        candidate.traits["before_last_item"] = at < last_item
        candidate.traits["negative"] = (candidate.value or "").startswith("-") == (sign > 0)
        candidate.traits["lacks_cents"] = has_cents and not candidate.traits["cents"]
    return [
        Candidate(str(Decimal(sign * tax).scaleb(-2)), traits=traits, source="computed")
        for tax, traits in unprinted.items()
    ]


def _item_lines(candidates: Sequence[Candidate], cents: list[int]) -> set[TextLine]:
    """The lines on which a quantity times a price gives an amount."""
    lines = defaultdict(list)
    for candidate, value in zip(candidates, cents, strict=True):
        if value and not candidate.traits["percent"] and "other_mark" not in candidate.traits:
            lines[candidate.span[0].cell.line].append(value)
    return {
        line
        for line, own in lines.items()
        if any(abs(a * b / 100 - c) <= 1 + c / 2000 for a, b, c in combinations(own[-6:], 3))
        if PHRASES.get("".join(line.terms)) != "total"
    }


def _class_of(candidate: Candidate, place: Place) -> str:
    """A label on the left, unless that is a row's name and the column has a heading."""
    left = announced(place.left).name
    if left and not place.skipped and candidate.span[0].cell.after is None:
        return left
    heading = announced(heading_of(candidate.span[0])).name
    is_in_grid = heading in ("subtotal", "tax") or not place.left
    after = candidate.span[0].cell.after
    is_inside_tax_row = left == "tax" and after is not None and after.text[:1].isdigit()
    is_in_grid = is_in_grid or place.skipped > 1 or is_inside_tax_row
    return heading if heading and is_in_grid and left in ("", "total", "tax") else left


def _tax_name(candidate: Candidate, place: Place) -> str:
    """Two taxes may have a row each, or a column each."""
    return place.left if announced(place.left).name == "tax" else heading_of(candidate.span[0])


def _sums(values: list[int], labelled: Amounts, rates: set[int]) -> Amounts:
    sets: Amounts = defaultdict(set)
    present = set(values)
    taxes = labelled["tax"] - {0}
    change = labelled["change"] - taxes
    for at, total in enumerate(values):
        for net in values[at + 1 :]:
            rest = total - net
            if rest > net:
                break
            is_printed_rate = any(_is_share(rest, net, rate) for rate in rates)
            if rest in present:
                sets["a_sum"].add(total)
            elif is_printed_rate:
                sets["implied_gross"].add(total)
                sets["implied_net"].add(net)
            if rest in present and rest <= _MAX_TAX_RATE * net and rest not in change:
                kind = (
                    "labelled" if rest in taxes else "rated" if _is_rate(rest, net) else "possible"
                )
                for own in (kind, "printed_rate") if is_printed_rate else (kind,):
                    for part, value in (("gross", total), ("net", net), ("tax", rest)):
                        sets[f"{own}_{part}"].add(value)
                if total in labelled["total"] or total in labelled["amount_due"]:
                    sets["net_of_a_total"].add(net)
                    sets["tax_of_a_total"].add(rest)
    # Several rates, a discount or shipping may stand between the net and the total.
    extras = [sum(taxes), *sorted(taxes)[-4:], 0]
    for net in sorted(labelled["subtotal"])[-4:]:
        for shipping in (0, *sorted(labelled["shipping"])[-3:]):
            for discount in (0, *sorted(labelled["discount"])[-3:]):
                totals = {net + tax + shipping - discount for tax in extras} - {net}
                sets["adds_up"] |= totals & present
                sets["starts_a_sum"] |= {net} if totals & present else set()
    return sets


def _several_rates(
    values: list[int], labelled: Amounts, rates: set[int], taxes: list[tuple[int, str]]
) -> tuple[Amounts, dict[int, dict[str, float]]]:
    """Traits of the sums of taxes at several rates: for printed amounts, and for other sums."""
    # A small figure after a tax's name may be its rate, but only a round one is likely to be.
    present, plain = set(values), sorted(rate for rate in rates if rate >= 200 and rate % 10 == 0)
    bases = {
        tax: base
        for rate in plain[:12]
        for base in values
        for tax in (round(base * rate / 10_000) + step for step in (0, 1, -1))
        if tax in present and (tax > 40 or tax in labelled["tax"]) and tax not in plain
    }
    # Where prices include tax, a rate's gross may be printed and not its net.
    for rate in plain[:12]:
        for gross in values:
            tax = round(gross * rate / (10_000 + rate))
            is_open = tax not in bases or gross in labelled["total"]
            if is_open and tax in labelled["tax"] and tax in present and tax not in plain:
                bases[tax] = gross - tax
    # Two taxes may come to the same amount, under labels of their own.
    parts = [tax for tax, _ in sorted(set(taxes))] + sorted(bases.keys() - labelled["tax"])[::-1]
    totals = labelled["total"] | labelled["amount_due"] | set(values[:1])
    sets: Amounts = defaultdict(set)
    unprinted = {}
    for some in (c for count in (2, 3, 4) for c in combinations(parts[:8], count)):
        tax = sum(some)
        base = sum(bases[part] for part in some) if all(part in bases for part in some) else 0
        nets = {total - tax for total in totals} & (present | {base})
        nets = {net for net in nets if tax <= _MAX_TAX_RATE * net}
        is_whole = len(some) == len(set(taxes)) and labelled["tax"].issuperset(some)
        if nets:
            sets["part_of_tax"].update(some)
            sets["part_of_net"].update(bases[part] for part in some if base in nets)
            sets["sum_of_taxes"].add(tax)
            sets["net_of_taxes"] |= nets
            sets["gross_of_taxes"] |= {net + tax for net in nets}
        if tax not in present and (nets or is_whole):
            unprinted[tax] = {
                "summed": 1.0,
                "summed_to_total": bool(nets),
                "summed_from_subtotal": bool(nets & labelled["subtotal"]),
                "summed_bases": base in nets,
                "summed_all": is_whole,
            }
    return sets, unprinted


def _is_share(tax: int, net: int, rate: int) -> bool:
    unit = 100 if tax % 100 == net % 100 == 0 else 1
    return abs(net * rate / 10_000 - tax) <= min(1.5 * unit, tax / 20)


def _is_rate(tax: int, net: int) -> bool:
    """Whether the tax is a whole or half percentage of the net, give or take rounding."""
    unit = 100 if tax % 100 == net % 100 == 0 else 1
    halves = round(200 * tax / net)
    return halves >= 4 and net > 500 * unit and abs(halves * net / 200 - tax) <= unit


def _payments(values: list[int], labelled: Amounts) -> Amounts:
    def few(*names: str) -> list[int]:
        return [value for name in names for value in sorted(labelled[name])[-8:]]

    totals = few("total", "amount_due")
    rounded = {
        total + sign * step
        for total in totals + few("subtotal")
        for step in few("rounding")
        for sign in (1, -1)
        if 0 < step < total / 20
    }
    paid = {cash - change for cash in few("tendered", "paid") for change in few("change")}
    # A total may be printed exact, and then again a little changed as it is paid.
    settled = paid | rounded | labelled["card"]
    pairs = [
        (exact, near)
        for exact in totals + few("subtotal")
        for near in {*totals, *few("rounding"), *settled}
        if 0 < abs(exact - near) < min(exact / 50, 50) and _roundness(near) > _roundness(exact)
    ]
    balances = [
        (due + payment, due)
        for due in few("amount_due", "total")
        for payment in few("paid", "card", "tendered")
        if payment and due + payment in values
    ]
    earlier = set(few("earlier_balance")) - {0}
    arrears = [
        (due - old, due)
        for due in totals
        for old in earlier | {old - payment for old in earlier for payment in few("paid")}
        if old > 0 and due - old in values
    ]
    return {
        "paid_less_change": paid,
        "rounded": rounded,
        "unrounded": {exact for exact, _ in pairs},
        "cash_rounded": {near for _, near in pairs},
        "before_payment": {total for total, _ in balances},
        "after_payment": {due for _, due in balances},
        "before_arrears": {total for total, _ in arrears},
        "with_arrears": {due for _, due in arrears},
        "part_of_total": {
            one for one in totals for other in totals if other and one + other in totals
        },
    }


def _roundness(amount: int) -> int:
    return sum(amount % step == 0 for step in (5, 10, 100))


def _column_sums(amounts: list[tuple[Place, int]]) -> set[int]:
    """Amounts that equal two or more in a row of those above them."""
    columns: dict[int, tuple[int, dict[int, int]]] = {}
    sums = set()
    for place, value in amounts:
        edge = round(place.x1 * 25)
        edge = next((near for near in (edge, edge - 1, edge + 1) if near in columns), edge)
        running, earlier = columns.get(edge, (0, {0: 0}))
        if value and len(earlier) - earlier.get(running - value, len(earlier)) > 2:
            sums.add(value)
        earlier.setdefault(running + value, len(earlier))
        columns[edge] = running + value, earlier
    return sums
