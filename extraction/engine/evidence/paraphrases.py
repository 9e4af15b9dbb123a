"""Recognises a field's name in a label that words it differently.

`delivery_date` is printed as "Delivered on", "Date of delivery" or "Lieferdatum". The words of a
name that say what it is about are its topics; the others only say what kind of value it is.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

from rapidfuzz.distance import Prefix

from extraction.engine.evidence.vocabulary import JOINERS, joined, words
from extraction.engine.text import is_unspaced
from scoring.languages import phrases, section

KIND_WORDS = words("number", "kinds")
_PLAIN_WORDS = KIND_WORDS | JOINERS | frozenset(map(joined, phrases("other_labels.address")))
# Hebrew and Arabic write articles and prepositions onto the front of a word.
_PREFIXING = re.compile("[\u0590-\u06ff]{4}")
_SHORTEST_ROOT = 4
# Some languages write the kind onto the end of the topic, as in "Lieferdatum".
_KIND_ENDINGS = tuple(sorted((w for w in KIND_WORDS if len(w) > 4 or w == "nr"), key=len))[::-1]
_SYNONYMS = [tuple(map(joined, group)) for group in section("topics").values()]
_PAIRS = (("start", "end"), ("gross", "net"), ("debit", "credit"), ("employee", "employer"))
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_LISTED = frozenset(chain(*_SYNONYMS))
# The words of languages that write compounds as one word.
_COMPOUNDING = frozenset(
    joined(word)
    for code in ("de", "nl", "tr")
    for own in section("topics", code).values()
    for word in own
) - frozenset(chain(*section("topics", "en").values()))


@dataclass(frozen=True, eq=False)
class Topic:
    word: str
    synonyms: tuple[str, ...]

    @lru_cache(maxsize=1 << 16)  # noqa: B019 - topics are few, and held by cached labels.
    def is_named_by(self, word: str) -> bool:
        forms = (word, f"{word}s", word[:-1] * (word[-1] in "sen")) if len(word) > 3 else (word,)
        if any(form in self.synonyms for form in forms):
            return True
        # "Insurer" is no form of "insured", since each is listed with a sense of its own.
        if _is_form_of(self.word, word) and not (self.synonyms and word in _LISTED):
            return True
        if _PREFIXING.match(word) and (word[1:] in self.synonyms or word[2:] in self.synonyms):
            return True
        return any(_is_part_of(root, word) for root in self._roots)

    @lru_cache(maxsize=1 << 16)  # noqa: B019
    def words_in(self, label: tuple[str, ...]) -> frozenset[str]:
        """The label's words that name it, alone or together, as "year to date" does."""
        named = (run for written, run in _short_runs(label) if written in self._names)
        return frozenset(chain(filter(self.is_named_by, label), *named))

    def is_opposed_in(self, label: tuple[str, ...]) -> bool:
        """As "Opening balance" opposes the end, and "Net weight" the gross."""
        opposite = _OPPOSITES.get(self.synonyms[0]) if self.synonyms else None
        return bool(opposite and topic_of(opposite).words_in(label) and not self.words_in(label))

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset((self.word, *self.synonyms))

    @cached_property
    def _roots(self) -> list[str]:
        """The words that are also found inside others."""
        return [
            root
            for root in (*self.synonyms, self.word)
            if (
                len(root) > 1
                if is_unspaced(root)
                else len(root) > _SHORTEST_ROOT and root in _COMPOUNDING
            )
        ]


@lru_cache(maxsize=1 << 12)
def _short_runs(label: tuple[str, ...]) -> list[tuple[str, tuple[str, ...]]]:
    runs = (label[at : at + size] for size in (2, 3) for at in range(len(label) - size + 1))
    return [("".join(run), run) for run in runs]


def topics_of(name: Sequence[str]) -> tuple[Topic, ...]:
    telling = [_without_kind(word) for word in name if word not in KIND_WORDS | JOINERS]
    return tuple(map(topic_of, telling or name[-1:]))


@lru_cache(maxsize=1 << 12)
def topic_of(word: str) -> Topic:
    """A word that heads a group has that group's sense, and any other has all of its senses."""
    forms = word, word.removesuffix("s")
    listed = [group for group in _SYNONYMS if group[0] in forms]
    listed = listed or [group for group in _SYNONYMS if any(form in group for form in forms)]
    inflected = (group for group in _SYNONYMS if len(word) > 5 and _is_form_of(group[0], word))
    return Topic(word, tuple(chain(*listed)) or next(inflected, ()))


def paraphrase_strength(topics: Sequence[Topic], described: Sequence[Topic], label: str) -> float:
    """Highest where the label names every topic and says nothing else.

    It is under 0.4 where the label has only some of the topics and a word that neither they nor
    the field's description explain: "Net weight" is no `gross_weight`.
    """
    every = tuple(label.split())
    naming = [topic.words_in(every) for topic in topics]
    describing = [topic.words_in(every) for topic in described]
    told = set().union(*naming, *describing)
    if not told or any(topic.is_opposed_in(every) for topic in topics):
        return 0.0
    # A lone letter is a possessive's ending or a box's mark.
    printed = [word for word in every if len(word) > 1 or not word.isascii() or word in told]
    explained = [word in told or word in _PLAIN_WORDS for word in printed]
    share = sum(explained) / len(printed)
    if topics and all(naming):
        return 0.4 + 0.35 * share + 0.15 * explained[-1]
    covered = max(sum(map(bool, own)) / max(len(own), 1) for own in (naming, describing))
    if share == 1:
        return 0.3 + 0.55 * covered
    # Print before the label, such as the previous value, says less against it.
    share = max(share, 0.8 * all(explained[-2:]))
    return covered * share * (0.75 if covered > 0.6 else 0.55)


@lru_cache(maxsize=1 << 14)
def _without_kind(word: str) -> str:
    ending = next((ending for ending in _KIND_ENDINGS if word.endswith(ending)), "")
    return word.removesuffix(ending) if len(word) >= len(ending) + 4 else word


def _is_part_of(root: str, word: str) -> bool:
    """What is left must be a word or an ending: "market" is not made of "Marke"."""
    rest = word.replace(root, "", 1)
    return rest != word and (
        len(rest) > 3 or rest in ("en", "er", "es", "ung", "nr") or is_unspaced(root)
    )


def _is_form_of(word: str, other: str) -> bool:
    """The same word in another inflection, cut short as in "Cert.", or ending a compound."""
    if word[0] != other[0] and not other.endswith(word[-3:]):
        return False
    word, other = _without_umlauts(word), _without_umlauts(_without_kind(other))
    if len(word) > _SHORTEST_ROOT and other.endswith(word):
        return True
    shared, shorter = Prefix.similarity(word, other), min(len(word), len(other))
    return word == other or shared >= max(_SHORTEST_ROOT + (shorter > 4), shorter - 3)


def _without_umlauts(word: str) -> str:
    """A name spells "ä" as "ae", and folded print as "a"."""
    return word.replace("ae", "a").replace("oe", "o").replace("ue", "u")
