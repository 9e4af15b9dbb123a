"""Whose block a name or a number stands in: the supplier's, the buyer's or somebody else's.

A name is often printed several times, and each block says something about it. The letterhead
gives the print size, the foot the bank account, and the envelope window the buyer.
"""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import islice
from operator import itemgetter

import numpy as np

from extraction.engine.caching import cached_on_first
from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.columns import Features, Traits, columns
from extraction.engine.evidence.label_classes import (
    PHRASES,
    announced,
    announcements,
    class_of,
    concepts,
)
from extraction.engine.evidence.names import (
    has_contact,
    has_legal_form,
    is_address,
    is_contact,
    is_legal_name,
    is_no_name,
    is_person,
)
from extraction.engine.evidence.vocabulary import (
    HEADINGS,
    HONORIFICS,
    LEGAL_FORMS,
    NAME_JOINERS,
    PERSON_TITLES,
    REGISTRY_WORDS,
    TRADES,
    is_legal_form,
    words,
)
from extraction.engine.layout import Layout, TextRun
from extraction.engine.structure import block_of, gap_between
from extraction.engine.text import fold, is_unspaced, terms
from scoring.parties import company_key

PARTIES = ("supplier", "buyer", "ship_to", "account_holder")
_SEPARATOR = re.compile(r"[·•●|]| [-–−—I*/] |, ")
_SECOND_LABEL = re.compile(r" ?[/(]")
_NOT_IN_A_NAME = re.compile(r"[:@|·•]|\d{3}")
_COMMON_IN_NAMES = TRADES | HEADINGS | LEGAL_FORMS | NAME_JOINERS | PERSON_TITLES
_OF_CODES = ("supplier_tax_id", "tax_number", "bank_account")
_MOST_MENTIONS = 8
_YOUR_ACCOUNT, _LONGEST_LEAD = words("your_account"), 70
_FIGURES = re.compile(r"\d{10}")


class PartyEvidence:
    """Works out what surrounds each run, once for all the fields of a document."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.surroundings = cache(self._surroundings)
        self._mentions = cache(self._other_mentions)

    def of_codes(self, candidates: Sequence[Candidate]) -> Features:
        has_vat_id = any(code.traits.get("like_vat") for code in candidates)
        lefts = (code.place.left if code.place else "" for code in candidates)
        return self._of_blocks(candidates) | {
            "unexplained": np.array(list(map(_is_unexplained, candidates))),
            "called_yours": np.array(["yours" in concepts(left) for left in lefts]),
            "beside_a_vat_id": np.array([has_vat_id and _is_national(c) for c in candidates]),
        }

    def of_names(self, candidates: Sequence[Candidate]) -> Features:
        features = self._of_blocks(candidates)
        if not features:
            return {}
        keys = [(company_key(c.text), c.span[0].cell) for c in candidates]
        firms = {brand_of(c.text) for c in candidates if is_a_firm(c)} - {""}
        shortened = [brand_of(c.text) in firms and not is_legal_name(c.text) for c in candidates]
        branded = [
            self._logos.get(brand_of(c.text)) not in (None, c.span[0].cell) for c in candidates
        ]
        elsewhere = np.array([self._mentions(*key) for key in keys])
        return (
            features
            | {"short_for_a_firm": np.array(shortened)}
            | {"named_by_logo": np.array(branded)}
            | {"no_name": np.array([_cannot_be_a_name(c.text) for c in candidates])}
            | {"beside_a_firm": np.array(list(map(_is_beside_a_firm, candidates)))}
            | {f"elsewhere {name}": row for name, row in zip(features, elsewhere.T, strict=True)}
        )

    def _of_blocks(self, candidates: Sequence[Candidate]) -> Features:
        return columns(self.surroundings, [candidate.span[0].cell for candidate in candidates])

    @cached_property
    def _logos(self) -> dict[str, TextRun]:
        """The runs that open the document or are in large print, by their first word."""
        cells, size = self._layout.cells, self._layout.size
        shown = (cell for cell in cells[:60] if cell.line.number < 2 or cell.size > 1.4 * size)
        return {brand: cell for cell in shown if (brand := brand_of(cell.text))}

    @cached_property
    def _titles(self) -> list[tuple[TextRun, str]]:
        """The runs that are a party's label and nothing else."""
        named = ((cell, _party_titled(cell)) for cell in self._layout.cells if len(cell.terms) < 7)
        return [(cell, party) for cell, party in named if party]

    def _section(self, cell: TextRun) -> tuple[str, float]:
        """The party whose title is nearest over the run, however that is aligned, and how near."""
        best = "", 0.0
        for title, party in self._titles:
            drop = (cell.top - title.top) * cell.line.aspect / cell.size
            if title is cell or title.line.page is not cell.line.page or not -0.5 < drop < 12:
                continue
            if title.line is cell.line and _has_own_value(title):
                continue
            is_centred = len(title.line.cells) == 1 and title.left > 0.3 and title.right < 0.7
            apart = max(cell.left - title.right, 3 * (title.left - cell.right), 0)
            nearness = 1 - drop / 14 - (0 if is_centred else 3 * apart)
            best = max(best, (party, nearness), key=itemgetter(1))
        return best

    def _other_mentions(self, key: str, own: TextRun) -> list[float]:
        cells = self._layout.cells_holding([key]) if len(key) > 3 else []
        others = [cell for cell in cells if cell is not own and "@" not in cell.text]
        rows = [list(self.surroundings(cell).values()) for cell in others[:_MOST_MENTIONS]]
        return list(map(max, zip(*rows, strict=True))) or [0.0] * len(self.surroundings(own))

    def _surroundings(self, cell: TextRun) -> Traits:
        block = block_of(cell)
        at = block.index(cell)
        party, distance = party_of(cell)
        upper, lower = block[:at], block[at + 1 :]
        wording = " ".join(term for near in block for term in near.terms)
        sender = next(
            (
                near
                for near in islice(cell.stacked(-1, cell.left, cell.right), 4)
                if is_return_address(near)
            ),
            None,
        )
        is_first_page = cell.line.page.number == self._layout.first_page
        named_before = sum(may_be_name(near) and not _has_value(near) for near in upper)
        section, nearness = self._section(cell)
        traits = {f"in {name} block": (party == name) * 0.75**distance for name in PARTIES}
        traits |= {f"under {name} title": (section == name) * nearness for name in PARTIES[:3]}
        return traits | {
            "opens_block": not upper,
            "alone": len(block) == 1,
            "names_before": min(named_before, 3),
            "first_name_of_party": bool(party) and not named_before and may_be_name(cell),
            "address_follows": any(is_address(near.text) for near in lower[:3]),
            "address_precedes": any(is_address(near.text) for near in upper),
            "block_has_contact": any(has_contact(near.text) for near in block),
            "block_has_registry": not REGISTRY_WORDS.isdisjoint(wording.split()),
            "block_has_bank": "bank" in concepts(wording) or "iban" in wording,
            "block_has_person": any(map(is_person, block[: at + 3])),
            "block_has_customer": "customer" in concepts(wording),
            "block_has_yours": "yours" in concepts(" ".join(block[0].terms[:1])),
            "block_has_invoice": any(
                "invoice" in concepts(" ".join(near.terms)) for near in (*upper, cell)
            ),
            "heads_an_address": may_be_name(cell)
            and not named_before
            and any(is_address(near.text) for near in lower[:3]),
            "named_by_label_above": any(_names_a_party(near) for near in upper),
            "return_address": is_return_address(cell),
            "under_return_address": sender is not None,
            "in_foot": cell.top > 0.85 or cell.line.number >= len(cell.line.page_lines) - 4,
            "in_head": is_first_page and cell.line.number < 3,
            "in_window": is_first_page and 0.13 < cell.top < 0.33,
            "large_print": cell.size > 1.3 * self._layout.size,
            "small_print": cell.size < 0.85 * self._layout.size,
            "signs_off": cell.above is not None
            and "thanks" in concepts(" ".join(cell.above.terms)),
        }


def _is_unexplained(code: Candidate) -> bool:
    """Neither its shape nor a label makes it a tax ID or an account."""
    if code.traits.get("like_vat") or code.traits.get("like_iban") or not code.place:
        return False
    place = code.place
    label = place.left or ("" if place.depth else place.above)
    is_listed = any(one.name in _OF_CODES for one in announcements(label))
    return not is_listed and concepts(label).isdisjoint(("tax", "bank"))


def is_debited(code: Candidate) -> bool:
    """The buyer's own account, which a direct debit is taken from or a refund goes to."""
    cell, start, _ = code.span[0]
    earlier = (near for near in (cell.above, cell.before) if near and near.text[-1] != ".")
    lead = "".join(near.folded for near in earlier)
    lead = (lead + fold(cell.text[:start]))[-_LONGEST_LEAD:]
    # What led to an earlier account does not lead to this one.
    lead = _FIGURES.split(lead)[-1]
    return any(phrase in lead for phrase in _YOUR_ACCOUNT)


def _is_national(code: Candidate) -> bool:
    """A tax number for use at home, which a VAT ID takes precedence over."""
    labels = announcements(code.place.left) if code.place else ()
    return not code.traits.get("like_vat") and any(one.name == "tax_number" for one in labels)


def _cannot_be_a_name(text: str) -> bool:
    is_only_form = all(map(is_legal_form, text.split(" & ")))
    return is_no_name(text) or is_only_form or text.endswith(HONORIFICS)


def _is_beside_a_firm(name: Candidate) -> bool:
    """A person, a department or a motto, in a block that also has a legal name."""
    return not has_legal_form(name.text) and _has_firm_near(name.span[0].cell)


@cached_on_first
def _has_firm_near(cell: TextRun) -> bool:
    block = block_of(cell)
    at = block.index(cell)
    return any(
        near is not cell
        and has_legal_form(near.text)
        and may_be_name(near)
        and "bank" not in concepts(" ".join(near.terms))
        for near in block[max(at - 1, 0) : at + 3]
    )


def brand_of(name: str) -> str:
    """The name's first word, unless many names begin with it."""
    word = "".join(terms(name)[:1])
    return word if len(word) > 2 and word not in _COMMON_IN_NAMES else ""


def is_a_firm(candidate: Candidate) -> bool:
    """A whole legal name, with no other print."""
    is_plain = len(candidate.span) == 1 and not _NOT_IN_A_NAME.search(candidate.text)
    return is_plain and candidate.text.count(" ") < 7 and has_legal_form(candidate.text)


@cached_on_first
def _party_titled(cell: TextRun) -> str:
    """In "Buyer / Käufer" and "Buyer (bill to)", the first label will do."""
    label, _, value = cell.text.partition(":")
    name = PHRASES.get("".join(terms(_SECOND_LABEL.split(label)[0])), "")
    is_number = cell.after is not None and cell.after.text.lstrip(": ")[:1].isdigit()
    return name if name in PARTIES and not is_number and not value.strip()[:1].isdigit() else ""


def party_of(cell: TextRun) -> tuple[str, int]:
    """The party whose label heads the run's block, and how many lines up that label is."""
    if cell.text.endswith(HONORIFICS) or (cell.after and cell.after.text.startswith(HONORIFICS)):
        # No label is as near, or as sure.
        return "buyer", -2
    block = block_of(cell)
    upwards = list(block[block.index(cell) :: -1])
    top = upwards[-1]
    if top.above and gap_between(top.above, top) < 3.5:
        upwards.append(top.above)
    for distance, near in enumerate(upwards):
        if name := _leading_party(near) or (_party_titled(near) if distance else ""):
            return name, max(distance - 1, 0)
        label, colon, _ = near.text.partition(":")
        is_heading = len(near.terms) < 6 and not has_legal_form(near.text)
        if colon or (distance and is_heading and not near.text[-1].isdigit()):
            name, strength, _ = announced(" ".join(terms(label)[-5:]))
            is_plain = strength > 0.72 or len(terms(label)) == 1
            if name in PARTIES and is_plain and "@" not in label:
                return name, max(distance - 1, 0)
        before = near.before
        if before and len(before.text) == 1 and (name := _party_written_down(before)):
            return name, 0
        if (
            before
            and not _has_own_value(before)
            and len(before.terms) < 5
            and near.left - before.right < 14 * near.size
        ):
            is_label = before.below is None or before.text[-1] == ":" or len(before.terms) < 3
            if (
                is_label
                and (name := class_of(before.text)) in PARTIES
                and not before.text[-1].isdigit()
            ):
                return name, distance
    return "", 0


def _party_written_down(character: TextRun) -> str:
    """A Chinese form has each party's title beside its box, from the top downwards."""
    title = "".join(each.folded for each in block_of(character) if len(each.text) == 1)
    name = PHRASES.get(title, "") if is_unspaced(title) else ""
    return name if name in PARTIES else ""


def _has_own_value(title: TextRun) -> bool:
    return bool(title.text.partition(":")[2].strip())


def _leading_party(cell: TextRun) -> str:
    """The party that a phrase such as "Sold by" leads to, with no colon."""
    names = (PHRASES.get("".join(cell.terms[:count])) for count in (3, 2) if cell.terms[count:])
    return next((name for name in names if name in PARTIES), "")


@cached_on_first
def is_return_address(cell: TextRun) -> bool:
    """A name, a street and a town on one line, as is printed over an envelope's window."""
    text = cell.text
    if (after := cell.after) and len(after.text) == 1:
        text = " ".join(other.text for other in cell.line.cells[cell.index : cell.index + 5])
    name, *rest = _SEPARATOR.split(text)
    return (
        len(rest) > 1 and is_address(" ".join(rest)) and not is_address(name) and name[:1].isalpha()
    )


def _names_a_party(cell: TextRun) -> bool:
    label, _, value = cell.text.partition(":")
    return bool(value.strip()) and class_of(label) in PARTIES


def _has_value(cell: TextRun) -> bool:
    return cell.after is not None and cell.after.text[0] == ":"


@cached_on_first
def may_be_name(cell: TextRun) -> bool:
    if len("".join(cell.terms)) < 3 or any(map(str.isdigit, cell.text)) or cell.text[-1] == ":":
        return False
    is_label = announced(" ".join(cell.terms[:5])).strength >= 0.9 or is_return_address(cell)
    is_label = is_label or is_contact(cell) or bool(_party_titled(cell) and ":" not in cell.text)
    return not is_label and not (is_person(cell) and len(cell.words) == 1)
