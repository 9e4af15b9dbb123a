"""Whose block a name or a number stands in: the supplier's, the buyer's or somebody else's.

A name is often printed several times, and each block says something about it. The letterhead
gives the print size, the foot the bank account, and the envelope window the buyer.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.columns import Features, Traits, columns
from extraction.engine.evidence.label_classes import announced, class_of, concepts
from extraction.engine.evidence.names import has_contact, has_legal_form, is_address, is_person
from extraction.engine.evidence.vocabulary import REGISTRY_WORDS
from extraction.engine.layout import Layout, TextRun
from extraction.engine.structure import block_of, gap_between
from extraction.engine.text import terms
from scoring.parties import company_key

PARTIES = ("supplier", "buyer", "ship_to", "account_holder")
_SEPARATOR = re.compile(r"[·•●|]| [-–−—I*/] |, ")
_MOST_MENTIONS = 8


class PartyEvidence:
    """Works out what surrounds each run, once for all the fields of a document."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.surroundings = cache(self._surroundings)
        self._mentions = cache(self._other_mentions)

    def of_codes(self, candidates: Sequence[Candidate]) -> Features:
        return columns(self.surroundings, [candidate.span[0].cell for candidate in candidates])

    def of_names(self, candidates: Sequence[Candidate]) -> Features:
        features = self.of_codes(candidates)
        if not features:
            return {}
        keys = [(company_key(c.text), c.span[0].cell) for c in candidates]
        firms = {terms(c.text)[:1]: c.span[0].cell for c in candidates if has_legal_form(c.text)}
        shortened = [
            firms.get(terms(c.text)[:1]) not in (None, c.span[0].cell)
            and not has_legal_form(c.text)
            for c in candidates
        ]
        elsewhere = np.array([self._mentions(*key) for key in keys])
        return (
            features
            | {"short_for_a_firm": np.array(shortened)}
            | {f"elsewhere {name}": row for name, row in zip(features, elsewhere.T, strict=True)}
        )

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
        words = " ".join(term for near in block for term in near.terms)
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
        return {f"in {name} block": (party == name) * 0.75**distance for name in PARTIES} | {
            "opens_block": not upper,
            "alone": len(block) == 1,
            "names_before": min(named_before, 3),
            "first_name_of_party": bool(party) and not named_before and may_be_name(cell),
            "address_follows": any(is_address(near.text) for near in lower[:3]),
            "address_precedes": any(is_address(near.text) for near in upper),
            "block_has_contact": any(has_contact(near.text) for near in block),
            "block_has_registry": not REGISTRY_WORDS.isdisjoint(words.split()),
            "block_has_bank": "bank" in concepts(words) or "iban" in words,
            "block_has_person": any(map(is_person, block[: at + 3])),
            "block_has_customer": "customer" in concepts(words),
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


def party_of(cell: TextRun) -> tuple[str, int]:
    """The party whose label heads the run's block, and how many lines up that label is."""
    block = block_of(cell)
    upwards = list(block[block.index(cell) :: -1])
    top = upwards[-1]
    if top.above and gap_between(top.above, top) < 3.5:
        upwards.append(top.above)
    for distance, near in enumerate(upwards):
        label, colon, _ = near.text.partition(":")
        is_heading = len(near.terms) < 6 and not has_legal_form(near.text)
        if colon or (distance and is_heading and not near.text[-1].isdigit()):
            name, strength, _ = announced(" ".join(terms(label)[-5:]))
            is_plain = strength > 0.72 or len(terms(label)) == 1
            if name in PARTIES and is_plain and "@" not in label:
                return name, max(distance - 1, 0)
        before = near.before
        if before and len(before.terms) < 5 and near.left - before.right < 14 * near.size:
            is_label = before.below is None or before.text[-1] == ":" or len(before.terms) < 3
            if (
                is_label
                and (name := class_of(before.text)) in PARTIES
                and not before.text[-1].isdigit()
            ):
                return name, distance
    return "", 0


@lru_cache(maxsize=1 << 10)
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


@lru_cache(maxsize=1 << 10)
def may_be_name(cell: TextRun) -> bool:
    if len("".join(cell.terms)) < 3 or any(map(str.isdigit, cell.text)) or cell.text[-1] == ":":
        return False
    is_label = announced(" ".join(cell.terms[:5])).strength >= 0.9 or is_return_address(cell)
    return not is_label and not (is_person(cell) and len(cell.words) == 1)
