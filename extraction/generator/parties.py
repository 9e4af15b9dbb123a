"""Made-up companies and people, with addresses and numbers that pass their checks."""

from dataclasses import dataclass

from stdnum import iban, vatin

from extraction.generator.chance import Dice
from extraction.generator.style import Market
from scoring.languages import phrases


@dataclass(frozen=True)
class Party:
    """`brand` is the name without its legal form, as a logo shows it."""

    name: str
    brand: str
    address: tuple[str, ...]
    tax_id: str
    account: str
    telephone: str
    domain: str
    person: str


def make_party(dice: Dice, market: Market, *, private: bool = False) -> Party:
    person = dice.name() + dice.choice((" ", " ", " ", " ", ", ", dice.fill(" @. "))) + dice.name()
    trade = dice.choice(phrases("words.trades", dice.choice((market.language, "en"))) or ("",))
    joiner = dice.choice(phrases("words.name_joiners", market.language) or ("&",))
    first = dice.name()
    brand = dice.choice(
        (
            first,
            f"{first} {dice.name()}",
            f"{first} {trade}",
            f"{first} {trade}",
            f"{first} {dice.name()} {trade}",
            f"{first} & {dice.name()}",
            f"{first} {joiner} {dice.name()}",
            f"{trade} {first}",
            f"{dice.fill('@@@')} {dice.name()} {trade}",
            f"{first}-{dice.name()} {dice.name()} {dice.name()} {trade}",
        )
    ).strip()
    brand = dice.fill("# |## |#@ ") * dice.odds(0.03) + brand
    form = dice.choice(market.forms.split("|")) if dice.odds(0.72) else ""
    name = person if private else f"{brand}{',' * (dice.odds(0.1) and bool(form))} {form}".strip()
    if form and not private and dice.odds(0.04):
        name += f" {dice.name()}"
    elif form and not private and dice.odds(0.04):
        name = f"{form} {brand}"
    elif private:
        brand = name
    if dice.odds(0.18):
        name, brand = name.upper(), brand.upper()
    elif not private and dice.odds(0.04):
        name, brand = name.replace(first, first.lower()), brand.replace(first, first.lower())
    domain = (first if dice.odds(0.8) else dice.word()).lower()
    return Party(
        name,
        brand,
        _address(dice, market),
        _tax_id(dice, market),
        _account(dice, market),
        dice.fill(market.telephone),
        f"{domain}.{dice.choice(('com', market.country.lower().replace('gb', 'co.uk')))}",
        person,
    )


def _address(dice: Dice, market: Market) -> tuple[str, ...]:
    street = dice.early(phrases("words.streets", market.language) or ("",))
    parts = {
        "name": dice.name(),
        "street": street,
        "town": dice.name(),
        "number": dice.randint(1, 240),
    }
    lines = [dice.fill(pattern).format(**parts) for pattern in (market.street, market.town)]
    if dice.odds(0.15):
        lines = [f"{dice.words(1, 3).title()} {dice.fill('|##')}".strip(), dice.name()]
    # Buildings, estates and districts.
    for _ in range(dice.choice((0, 0, 0, 0, 0, 0, 1, 1, 1, 2))):
        place = f"{dice.name()} {dice.choice((dice.name(), dice.name(), dice.fill('#|##@')))}"
        lines.insert(dice.choice((0, 1, 1)), place)
    if dice.odds(0.15):
        lines = [*(f"{line.rstrip(',')}," for line in lines[:-1]), lines[-1]]
    return (*lines, dice.name()) if dice.odds(0.25) else tuple(lines)


def _tax_id(dice: Dice, market: Market) -> str:
    pattern = dice.choice(market.tax_id.split("|"))
    # Sample invoices, and misread ones, have numbers that fail their checks.
    tries = 60 if pattern[:2] == market.country and dice.odds(0.7) else 0
    drawn = (dice.fill(pattern) for _ in range(tries))
    return next(filter(vatin.is_valid, drawn), None) or dice.fill(pattern)


def _account(dice: Dice, market: Market) -> str:
    if not market.iban:
        return ""
    number = dice.fill(market.iban if dice.odds(0.93) else "############")
    digits = (
        iban.calc_check_digits(f"{market.country}00{number}")
        if dice.odds(0.88)
        else dice.fill("##")
    )
    whole = f"{market.country}{digits}{number}"
    return iban.format(whole) if dice.odds(0.65) else whole
