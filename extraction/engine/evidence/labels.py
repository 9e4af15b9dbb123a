"""How strongly a printed label announces one field, by the field's own definition."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from extraction.engine.evidence.label_classes import (
    PHRASES,
    announced,
    announcements,
    concepts,
    phrase_strength,
    runs,
)
from extraction.engine.evidence.paraphrases import (
    KIND_WORDS,
    Topic,
    paraphrase_strength,
    topic_of,
    topics_of,
)
from extraction.engine.evidence.vocabulary import (
    DATE_LEADS,
    NUMBER_WORDS,
    RANGE_ENDS,
    RANGE_STARTS,
    REFERRING,
    joined,
    words,
)
from extraction.engine.text import is_unspaced, terms
from scoring.languages import section
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import NUMERIC

ADDRESS, TITLE = "address", "title"
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
# The number of a form's box, as in "box5_wages".
_BOX = re.compile(r"^[^\W\d_]{1,5}[_ ]?\d+[a-z]?[_ ]")
_EXAMPLES = re.compile(r"(?:\be\.g\.|\bsuch as|\bfor example|\bz\. ?B\.|\bp\. ?ex\.)[,:]? *([^)]*)")
_QUOTED = re.compile(r"""(?<!\w)['"“„«]([^'"“”«»]{1,80})['"”“»](?!\w)""")
_BRACKETED = re.compile(r"\(([^()]{2,40})\)")
# What follows says how to write the value, or what it is not.
_ASIDE = re.compile(r"[;(]|\. |\b(?:exactly|as printed|in yyyy|if any|do not|including)\b", re.I)


_ISSUERS, _ADDRESSEES = words("issuers"), words("addressees")
_STARTS = RANGE_STARTS.union(topic_of("start").synonyms)
_ENDS = RANGE_ENDS.union(topic_of("end").synonyms, topic_of("expiry").synonyms)
_SHAPES = {
    "email": re.compile(r"[\w.+-]+@[\w.-]+\w"),
    "phone": re.compile(r"(?!\d+[./-]\d\d?[./-]\d+$)[+(]{0,2}\d[\dX ()./-]{5,18}[\dX]"),
}
_DOCUMENTS = words("document") | {"report", "form"}
_AMOUNTS = ("subtotal", "tax", "total", "amount_due", "paid", "discount", "earlier_balance")
_KINDRED = (
    dict.fromkeys(_AMOUNTS, NUMERIC)
    | dict.fromkeys(("issue_date", "due_date"), (FieldType.DATE, FieldType.TEXT))
    | dict.fromkeys(("document_number", "order_number"), (FieldType.CODE, FieldType.TEXT))
)


@dataclass(frozen=True, eq=False)
class FieldLabels:
    """What a field's own definition says about how to find it."""

    # The field's role, or `ADDRESS`, or nothing.
    role: str
    phrases: dict[str, float]
    # The words that end its labels, by which they are quickly found.
    last_words: frozenset[str]
    # 1 for the start of a period, -1 for its end.
    range_side: int
    type: FieldType
    # What each of its names is about, and what its description is, where it has no role.
    topics: tuple[tuple[Topic, ...], ...]
    described: tuple[Topic, ...]
    # Values that its description gives as examples.
    examples: tuple[str, ...]
    # The last word of its name, where that says what kind of value it holds: "name", "number".
    ending: str
    # The class of labels that its name belongs to, where it has no role: see `akin_to`.
    akin: str
    # The words of its name.
    name: tuple[str, ...]

    @lru_cache(maxsize=1 << 14)  # noqa: B019 - instances are themselves cached.
    def is_cue(self, word: str) -> bool:
        """Whether a label with this word in it may be the field's."""
        if word in self.last_words:
            return True
        if is_unspaced(word):
            return any(last in word for last in self.last_words if is_unspaced(last))
        return any(topic.is_named_by(word) for topic in chain(*self.topics, self.described))

    @lru_cache(maxsize=1 << 16)  # noqa: B019 - instances are themselves cached.
    def match(self, label: str) -> tuple[float, float]:
        """How strongly the label announces this field, and how strongly something else."""
        if not label:
            return 0.0, 0.0
        name, strength, length = announced(label)
        own, own_length = max(
            (
                (self.phrases[run] * phrase_strength(len(run), label, last=last), len(run))
                for run, last in runs(label)
                if run in self.phrases
            ),
            default=(0.0, 0),
        )
        printed = label.split()
        is_dated = (name, self.role) == (FieldRole.DOCUMENT_NUMBER, FieldRole.ISSUE_DATE)
        if is_dated and printed[-1] in DATE_LEADS:
            # "Invoice no. 12 of 3 May 2024", unless that is another document's number.
            return (1.0, 0.0) if REFERRING.isdisjoint(printed) else (0.0, 1.0)
        if name and name == self.role and not self.topics:
            return max(own, strength), 0.0
        if self.topics and name == self.akin and name in _KINDRED and strength > 0.8:
            own, own_length = max(own, 0.7 * strength), length
        if any(topic.words_in(tuple(printed)) for topic in chain(*self.topics, self.described)):
            reworded = max(paraphrase_strength(t, self.described, label) for t in self.topics)
            # "Carrier no." is no carrier.
            if self.type is FieldType.TEXT and printed[-1] in NUMBER_WORDS and not self.is_numbered:
                reworded /= 2
            if reworded >= 0.4:
                return max(own, reworded), 0.0
            own = max(own, reworded)
        if self.topics and label == self.ending and label in ("name", "id"):
            # Under a title that says whose it is, or where there is only one.
            return max(own, 0.6), 0.0
        if own_length >= length:
            return own, 0.0
        if self.topics:
            return own / 2, strength / 2
        second = max((a.strength for a in announcements(label) if a.name == self.role), default=0)
        if second and concepts(label) >= {"number", "date"}:
            # "Order no./date" heads both.
            return max(second, 0.85), 0.0
        return second / 2, strength

    @property
    def shape(self) -> re.Pattern[str] | None:
        """What an email address or a telephone number looks like, if the field holds one."""
        is_text = self.type in (FieldType.TEXT, FieldType.CODE)
        about = [word for word in self.name if word not in KIND_WORDS and word != ADDRESS][-1:]
        shapes = (own for topic, own in _SHAPES.items() if topic_of(topic).words_in(tuple(about)))
        return next(shapes, None) if is_text else None

    def is_about(self, *topics: str) -> bool:
        """Whether a word of its name is one of these, in any language."""
        return any(topic_of(topic).words_in(self.name) for topic in topics)

    @property
    def is_numbered(self) -> bool:
        return self.ending in NUMBER_WORDS


@lru_cache(maxsize=2048)
def labels_of(field: Field) -> FieldLabels:
    spaced = (_CAMEL.sub(" ", name) for name in (field.name, field.label) if name)
    names = [terms(_BOX.sub("", name)) or terms(name) for name in spaced]
    role = "" if field.role in (None, FieldRole.NONE) else str(field.role)
    is_address = any(PHRASES.get(word) == ADDRESS for name in names for word in name[-1:])
    is_address = is_address and not any("mail" in word and word != "mailing" for word in names[0])
    if not role and field.type is FieldType.TEXT and is_address:
        role = ADDRESS
    examples, described, quoted = _read_description(field.description)
    phrases = dict.fromkeys(map(joined, quoted), 0.9)
    for name in filter(None, names):
        if len(name) > 1 and name[-1] in KIND_WORDS:
            # Labels spell the kind of value in many ways, or leave it out.
            kinds = NUMBER_WORDS if name[-1] in NUMBER_WORDS else ()
            phrases |= {"".join((*name[:-1], kind)): 0.95 for kind in kinds}
            phrases["".join(name[:-1])] = 0.8
        phrases["".join(name)] = 1.0
    # A hint that the role does not have outweighs the role's own phrases.
    phrases |= {joined(hint): 1.2 if role else 1.0 for hint in field.hints}
    phrases = {p: weight for p, weight in phrases.items() if p and PHRASES.get(p, "?") != role}
    akin = "" if role else akin_to(names[0], field.type)
    akin = FieldRole.TOTAL if role == FieldRole.AMOUNT_DUE else akin
    known = (section("labels") | section("other_labels")).get(role or akin * (akin in _KINDRED), ())
    labels = [*names, *map(terms, (*field.hints, *quoted, *known))]
    last_words = {word for label in labels if label for word in (label[-1], "".join(label))}
    last_words |= {word for name in names for word in name[-2:]}
    named = {word for name in names if len(name) > 1 for word in name}
    side = (field.type is FieldType.DATE) * (bool(named & _STARTS) - bool(named & _ENDS))
    if side:
        # "Cover: 1 May to 3 June" labels both "cover_from" and "cover_to".
        periods = [[w for w in name if w not in _STARTS | _ENDS] for name in names]
        periods += [period[:-1] for period in periods if period[1:] and period[-1] in KIND_WORDS]
        phrases = dict.fromkeys(filter(None, map("".join, periods)), 0.7) | phrases
    has_topics = not role or (role == ADDRESS and len(names[0]) > 1)
    return FieldLabels(
        role,
        phrases,
        frozenset(last_words),
        side,
        field.type,
        topics=tuple(dict.fromkeys(map(topics_of, names))) if has_topics else (),
        described=topics_of(terms(described)) if has_topics else (),
        examples=examples,
        ending=next((name[-1] for name in names if name and name[-1] in KIND_WORDS), ""),
        akin=akin,
        name=names[0],
    )


def akin_to(name: tuple[str, ...], kind: FieldType) -> str:
    """`total_amount_due` and `bank_name` have no role, and yet are printed as those that do."""
    if kind is FieldType.TEXT and (about := [word for word in name if word not in KIND_WORDS]):
        if name[-1] not in NUMBER_WORDS and about[-1] in _ADDRESSEES:
            return FieldRole.BUYER
        if name[-1] not in NUMBER_WORDS and about[-1] in _ISSUERS:
            return FieldRole.BUYER if not _ADDRESSEES.isdisjoint(about) else FieldRole.SUPPLIER
    if (
        kind is FieldType.TEXT
        and name[-1:] in (("title",), ("type",))
        and _DOCUMENTS.issuperset(name[:-1])
        and name != ("type",)
    ):
        return TITLE
    akin, strength, _ = announced(" ".join(name))
    fits = kind in _KINDRED.get(akin, ())
    return akin if fits and strength > 0.85 else ""


def _read_description(description: str) -> tuple[tuple[str, ...], str, list[str]]:
    """Its examples, the words that say what the field is, and phrases that may be its label."""
    examples = [
        example.strip(" .")
        for given in _EXAMPLES.findall(description)
        for example in _QUOTED.findall(given) or given.split(", ")
    ]
    rest = _EXAMPLES.sub("", description)
    gist = _ASIDE.split(rest)[0]
    asides = [part for aside in _BRACKETED.findall(rest) for part in aside.split(" / ")]
    foreign = [word for word in terms(gist) if is_unspaced(word)]
    quoted = [*_QUOTED.findall(rest), *asides, *foreign, *gist.split(" / ")]
    return tuple(filter(None, examples)), gist, [text for text in quoted if len(joined(text)) > 1]
