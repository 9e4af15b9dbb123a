"""Decides how strongly a printed label announces a field, and which role a field plays."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from extraction.engine.evidence.paraphrases import Topic, paraphrase_strength, topics_of
from extraction.engine.evidence.vocabulary import (
    DATE_LEADS,
    EXCLUDING,
    FIELD_NAMES,
    INCLUDING,
    LONE_LABELS,
    NUMBER_WORDS,
    RANGE_ENDS,
    RANGE_STARTS,
    REFERRING,
    ROLES,
    WEAK_LABELS,
)
from extraction.engine.phrasebook import Phrasebook
from extraction.engine.text import terms
from scoring.schema import Field, FieldType

_MONEY = ("subtotal", "tax", "total", "tendered", "change", "rounding", "discount", "shipping")
_NAMES = ("supplier", "buyer", "address")
CODE_ROLES = ("invoice_number", "order_number", "supplier_tax_id", "iban", "currency")
_ROLES_BY_TYPE = {
    FieldType.AMOUNT: _MONEY,
    FieldType.NUMBER: (),
    FieldType.DATE: ("issue_date", "due_date"),
    FieldType.CODE: CODE_ROLES,
    FieldType.TEXT: _NAMES + CODE_ROLES,
    FieldType.CHOICE: ("currency",),
}
# "vendor_address" is an address, and "receipt_total" a total.
_OWNERS = frozenset(
    {"invoice", "receipt", "document", "bill", "supplier", "vendor", "merchant", "store", "company"}
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Words of a field's name that say what kind of value it is, and that labels spell in many ways.
_KIND_WORDS = {
    "number": ("no", "nr", "id", "num", ""),
    "no": ("number", "nr", ""),
    "id": ("no", "number", ""),
    "name": ("",),
    "amount": ("total", "amt", ""),
    "date": ("",),
    "code": ("",),
    "reference": ("ref",),
}


def _joined(phrase: str) -> str:
    return "".join(terms(phrase))


_PHRASES = {_joined(phrase): role for role in reversed(ROLES) for phrase in ROLES[role]}
_MISREAD = Phrasebook(_PHRASES, least=87)
# In a short label, one wrong letter takes more of the likeness.
_MISREAD_BY_LENGTH = {
    length: Phrasebook((phrase for phrase in _PHRASES if len(phrase) == length), least=80)
    for length in (5, 6, 7)
}


@lru_cache(maxsize=1 << 14)
def _runs(label: str) -> tuple[tuple[str, bool], ...]:
    """Each run of the label's words, joined, and whether it ends the label."""
    words = label.split()
    return tuple(
        ("".join(words[start:end]), end == len(words))
        for start in range(len(words))
        for end in range(start + 1, len(words) + 1)
    )


def _strength(phrase: str, label: str, *, last: bool) -> float:
    covered = len(phrase) / len(label.replace(" ", ""))
    return min(0.45 + 0.45 * covered + 0.1 * last, 1.0)


@lru_cache(maxsize=1 << 14)
def announced(label: str) -> tuple[str, float, int]:
    """The role that a label announces, how strongly, and the length of the phrase that says so."""
    found = [(len(run), last, run) for run, last in _runs(label) if run in _PHRASES]
    whole = label.replace(" ", "")
    if whole in LONE_LABELS:
        return LONE_LABELS[whole], 0.7, len(whole)
    if whole not in _PHRASES:
        near = _MISREAD.closest(whole) or _MISREAD_BY_LENGTH.get(len(whole), _MISREAD).closest(
            whole
        )
        found += [(len(near) - 1, False, near)] if near else []
    if not found:
        return "", 0.0, 0
    length, last, phrase = max(found)
    role = _PHRASES[phrase]
    roles = {_PHRASES[run] for _, _, run in found}
    if "total" in roles and role in ("total", "tax") and INCLUDING.intersection(label.split()):
        leads = label.startswith(("tot", "ges", "sum", "gran", "net", "mont", "imp"))
        return ("total" if leads else "tax"), 0.9, len(whole)
    if "total" in roles and role in ("total", "tax") and EXCLUDING.intersection(label.split()):
        return "subtotal", 0.9, len(whole)
    if phrase in WEAK_LABELS and (others := roles - {role}):
        role = min(others)
    return role, _strength(phrase, label, last=last) * (0.8 if phrase in WEAK_LABELS else 1), length


@lru_cache(maxsize=1 << 14)
def mentions(label: str, role: str) -> bool:
    return any(_PHRASES.get(run) == role for run, _ in _runs(label))


@dataclass(frozen=True, eq=False)
class Profile:
    """What a field's own definition says about how to find it."""

    role: str
    phrases: dict[str, float]
    words: frozenset[str]
    # The words that end its labels, by which they are quickly found.
    last_words: frozenset[str]
    # 1 for the start of a period, -1 for its end.
    range_side: int
    is_money: bool
    is_text: bool
    # What each of its names is about, where it plays no known role.
    topics: tuple[tuple[Topic, ...], ...]

    @lru_cache(maxsize=1 << 14)  # noqa: B019 - profiles are themselves cached.
    def is_cue(self, word: str) -> bool:
        """Whether a label with this word in it may be the field's."""
        topics = chain.from_iterable(self.topics)
        return word in self.last_words or any(topic.is_named_by(word) for topic in topics)

    @lru_cache(maxsize=1 << 16)  # noqa: B019 - profiles are themselves cached.
    def match(self, label: str) -> tuple[float, float]:
        """How strongly the label announces this field, and how strongly something else."""
        if not label:
            return 0.0, 0.0
        role, strength, length = announced(label)
        own, own_length = max(
            (
                (self.phrases[run] * _strength(run, label, last=last), len(run))
                for run, last in _runs(label)
                if run in self.phrases
            ),
            default=(0.0, 0),
        )
        words = label.split()
        if (role, self.role) == ("invoice_number", "issue_date") and words[-1] in DATE_LEADS:
            # "Invoice no. 12 of 3 May 2024", unless that is another document's number.
            return (1.0, 0.0) if REFERRING.isdisjoint(words) else (0.0, 1.0)
        if role and role == self.role:
            return max(own, strength), 0.0
        if self.topics and any(map(self.is_cue, words)):
            reworded = max(paraphrase_strength(topics, label) for topics in self.topics)
            # "Carrier no." is no carrier.
            if reworded and not (self.is_text and words[-1] in NUMBER_WORDS):
                return max(own, reworded), 0.0
        if own_length < length:
            return (0.0, strength) if self.role else (own / 2, strength / 2)
        shared = self.words.intersection(words)
        return own or 0.4 * len(shared) / max(len(self.words), 1), 0.0


@lru_cache(maxsize=2048)
def profile(field: Field) -> Profile:
    names = [terms(_CAMEL.sub(" ", name)) for name in (field.name, field.label) if name]
    role = _role(field, names)
    phrases: dict[str, float] = {}
    for name in filter(None, names):
        for other in _KIND_WORDS.get(name[-1], ()) if len(name) > 1 else ():
            phrases["".join((*name[:-1], other))] = 0.95 if other else 0.8
        phrases["".join(name)] = 1.0
    phrases |= {_joined(hint): 1.0 for hint in field.hints}
    # The role's own phrases are graded there, and have more rivals to give way to.
    phrases = {p: weight for p, weight in phrases.items() if p and _PHRASES.get(p, "?") != role}
    if role and phrases.keys() & {_joined(hint) for hint in field.hints}:
        phrases = {phrase: 1.2 * weight for phrase, weight in phrases.items()}
    words = {word for name in names for word in name if len(word) > 2 and word not in _KIND_WORDS}
    labels = [*names, *map(terms, (*field.hints, *ROLES.get(role, ())))]
    last_words = {word for label in labels if label for word in (label[-1], "".join(label))}
    last_words |= {word for name in names for word in name[-2:]}
    named = {word for name in names if len(name) > 1 for word in name}
    side = bool(named & RANGE_STARTS) - bool(named & RANGE_ENDS)
    if side:
        # "Cover: 1 May to 3 June" labels both "cover_from" and "cover_to".
        periods = ["".join(w for w in name if w not in RANGE_STARTS | RANGE_ENDS) for name in names]
        phrases = dict.fromkeys((*filter(None, periods), "period"), 0.7) | phrases
    return Profile(
        role,
        phrases,
        frozenset(() if role else words),
        frozenset(last_words),
        side,
        is_money=field.type is FieldType.AMOUNT,
        is_text=field.type is FieldType.TEXT,
        topics=() if role else tuple(dict.fromkeys(map(topics_of, names))),
    )


def _role(field: Field, names: list[tuple[str, ...]]) -> str:
    roles = _ROLES_BY_TYPE.get(field.type, ())
    spellings = ["".join(name) for name in names]
    spellings += ["".join(name[:-1]) for name in names if name[1:] and name[-1] in _KIND_WORDS]
    spellings += ["".join(name[1:]) for name in names if name[1:] and name[0] in _OWNERS]
    for spelling in (*spellings, *map(_joined, field.hints)):
        for role in roles:
            aliases = (role, *FIELD_NAMES.get(role, ()))
            if _PHRASES.get(spelling) == role or spelling in map(_joined, aliases):
                return role
    return ""
