"""How a sheet's amounts add up: evidence for which is the net, the tax and the total."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations
from math import log1p

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.labels import announced
from extraction.engine.evidence.places import Place

_MAX_VALUES = 70
_MAX_TAX_RATE = 0.28
_DOUBTFUL = ("percent", "fragment", "other_mark", "glued", "leading_zero")


def add_arithmetic(candidates: Sequence[Candidate], places: Sequence[Place]) -> None:
    """Give each candidate the traits that follow from the other amounts."""
    cents = [abs(round(float(candidate.value or 0) * 100)) for candidate in candidates]
    roles: dict[str, set[int]] = defaultdict(set)
    money = []
    for at, (candidate, place) in enumerate(zip(candidates, places, strict=True)):
        if any(map(candidate.traits.get, _DOUBTFUL)):
            continue
        role = announced(place.left)[0] or (announced(place.above)[0] if not place.left else "")
        roles[role].add(cents[at])
        if not candidate.traits["bare"] or role in ("total", "subtotal", "tax", "tendered"):
            money.append(at)
    counts = Counter(cents[at] for at in money if cents[at])
    values = sorted(counts, reverse=True)
    if len(values) > _MAX_VALUES:
        values = sorted({*values[:_MAX_VALUES], *sorted(roles["tax"])[:8]} - {0}, reverse=True)
    sets = _sums(values, roles) | _payments(roles)
    sets["sum_of_rows"] = _column_sums([(places[at], cents[at]) for at in money])
    unpaid = [value for value in values if value not in roles["tendered"] - roles["total"]]
    sets |= {"largest": set(values[:1]), "largest_unpaid": set(unpaid[:1])}
    sets |= {f"also_{role}": roles[role] for role in ("total", "subtotal", "tendered", "card")}
    last_totals = [at for at in money if announced(places[at].left)[0] == "total"][-1:]
    sets["last_total"] = {cents[at] for at in last_totals}
    ranks = {value: rank for rank, value in enumerate(values)}
    by_value = {
        value: {name: 1.0 for name, members in sets.items() if value in members}
        | {
            "smallness": log1p(ranks.get(value, len(values))),
            "of_largest": min(value / values[0], 2) if values else 0,
        }
        for value in set(cents) - {0}
    }
    has_cents = sum(candidates[at].traits["cents"] for at in money) > len(money) / 2
    for candidate, value in zip(candidates, cents, strict=True):
        candidate.traits = candidate.traits | by_value.get(value, {"zero": 1.0})
        candidate.traits["negative"] = (candidate.value or "").startswith("-")
        candidate.traits["lacks_cents"] = has_cents and not candidate.traits["cents"]


def summed_tax(candidates: Sequence[Candidate], places: Sequence[Place]) -> list[Candidate]:
    """The tax at several rates, where only the parts are printed and they explain the total."""
    by_role: dict[str, set[Decimal]] = defaultdict(set)
    # Two taxes may come to the same amount, under labels of their own.
    taxes = set()
    for candidate, place in zip(candidates, places, strict=True):
        if candidate.traits["cents"] and not any(map(candidate.traits.get, _DOUBTFUL)):
            by_role[""].add(amount := Decimal(candidate.value or 0))
            if place.right == "|" or not place.skipped:
                by_role[role := announced(place.left)[0]].add(amount)
                taxes |= {(amount, place.left)} if role == "tax" and amount else set()
    parts = [amount for amount, _ in sorted(taxes)[:8]]
    sums = {sum(some, Decimal(0)) for count in (2, 3, 4) for some in combinations(parts, count)}
    gaps = {
        total - net
        for total in sorted(by_role["total"])[-8:]
        for net in sorted(by_role["subtotal"])[-8:]
    }
    return [
        Candidate(str(tax), traits={"summed": 1}, source="computed")
        for tax in sorted(sums & gaps - by_role[""])
    ]


def _sums(values: list[int], roles: dict[str, set[int]]) -> dict[str, set[int]]:
    sets: dict[str, set[int]] = defaultdict(set)
    present = set(values)
    taxes = roles["tax"] - {0}
    change = roles["change"] - taxes
    for at, total in enumerate(values):
        for net in values[at + 1 :]:
            rest = total - net
            if rest > net:
                break
            if rest in present:
                sets["a_sum"].add(total)
                if rest <= _MAX_TAX_RATE * net and rest not in change:
                    kind = (
                        "labelled"
                        if rest in taxes
                        else "rated"
                        if _is_rate(rest, net)
                        else "possible"
                    )
                    for part, value in (("gross", total), ("net", net), ("tax", rest)):
                        sets[f"{kind}_{part}"].add(value)
    # Several rates, a discount or shipping may stand between the net and the total.
    extras = [sum(taxes), *sorted(taxes)[-4:], 0]
    for net in sorted(roles["subtotal"])[-4:]:
        for shipping in (0, *sorted(roles["shipping"])[-3:]):
            for discount in (0, *sorted(roles["discount"])[-3:]):
                totals = {net + tax + shipping - discount for tax in extras} - {net}
                sets["adds_up"] |= totals & present
    return sets


def _is_rate(tax: int, net: int) -> bool:
    """Whether the tax is a whole or half percentage of the net, give or take rounding."""
    unit = 100 if tax % 100 == net % 100 == 0 else 1
    halves = round(200 * tax / net)
    return halves >= 4 and net > 500 * unit and abs(halves * net / 200 - tax) <= unit


def _payments(roles: dict[str, set[int]]) -> dict[str, set[int]]:
    def few(role: str) -> list[int]:
        return sorted(roles[role])[-8:]

    rounded = {
        total + sign * step
        for total in few("total") + few("subtotal")
        for step in few("rounding")
        for sign in (1, -1)
        if 0 < step < total / 20
    }
    paid = {cash - change for cash in few("tendered") for change in few("change")}
    # Where small coins are gone, the total is printed exact and then again as it is paid.
    settled = {
        value for role in ("total", "rounding", "card") for value in roles[role] if value % 5 == 0
    }
    pairs = [(exact, round(exact / 5) * 5) for exact in few("total") + few("subtotal") if exact % 5]
    pairs = [(exact, near) for exact, near in pairs if near in settled | paid | rounded]
    totals = roles["total"]
    return {
        "paid_less_change": paid,
        "rounded": rounded,
        "unrounded": {exact for exact, _ in pairs},
        "cash_rounded": {near for _, near in pairs},
        "part_of_total": {
            one for one in few("total") for other in few("total") if other and one + other in totals
        },
    }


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
