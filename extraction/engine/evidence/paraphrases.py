"""Recognises a field's name in a label that words it differently.

`delivery_date` is printed as "Delivered on", "Date of delivery" or "Lieferdatum". The words of a
name that say what it is about are its topics; the others only say what kind of value it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import Prefix

from extraction.engine.evidence.vocabulary import JOINERS, joined, words
from scoring.languages import section

KIND_WORDS = words("number", "kinds")
_SHORTEST_ROOT = 4
# Some languages write the kind onto the end of the topic, as in "Lieferdatum".
_KIND_ENDINGS = tuple(sorted((w for w in KIND_WORDS if len(w) > 4 or w == "nr"), key=len))[::-1]
_SYNONYMS = [tuple(map(joined, group)) for group in section("topics").values()]


@dataclass(frozen=True)
class Topic:
    word: str
    synonyms: tuple[str, ...]

    @lru_cache(maxsize=1 << 16)  # noqa: B019 - topics are few, and held by cached labels.
    def is_named_by(self, word: str) -> bool:
        if word in self.synonyms or _is_form_of(self.word, word):
            return True
        return any(root in word for root in self.synonyms if len(root) > _SHORTEST_ROOT)


def topics_of(name: Sequence[str]) -> tuple[Topic, ...]:
    telling = [_without_kind(word) for word in name if word not in KIND_WORDS | JOINERS]
    return tuple(
        Topic(word, next((group for group in _SYNONYMS if _is_among(word, group)), ()))
        for word in telling or name[-1:]
    )


def paraphrase_strength(topics: Sequence[Topic], described: Sequence[Topic], label: str) -> float:
    """Highest where the label names every topic and says nothing else.

    It is under 0.4 where the label has only some of the topics and a word that neither they nor
    the field's description explain: "Net weight" is no `gross_weight`.
    """
    printed = label.split()
    naming = [{word for word in printed if topic.is_named_by(word)} for topic in topics]
    describing = [{word for word in printed if topic.is_named_by(word)} for topic in described]
    told = set().union(*naming, *describing)
    if not told:
        return 0.0
    explained = [word in told or word in KIND_WORDS or word in JOINERS for word in printed]
    share = sum(explained) / len(printed)
    if topics and all(naming):
        return 0.4 + 0.35 * share + 0.15 * explained[-1]
    covered = max(sum(map(bool, own)) / max(len(own), 1) for own in (naming, describing))
    if share == 1:
        return 0.3 + 0.55 * covered
    # Print before the label, such as the previous value, says less against it.
    share = max(share, 0.8 * all(explained[-2:]))
    return covered * share * (0.75 if covered > 0.6 else 0.55)


def _is_among(word: str, group: tuple[str, ...]) -> bool:
    return word in group or word.removesuffix("s") in group or _is_form_of(group[0], word)


@lru_cache(maxsize=1 << 14)
def _without_kind(word: str) -> str:
    ending = next((ending for ending in _KIND_ENDINGS if word.endswith(ending)), "")
    return word.removesuffix(ending) if len(word) >= len(ending) + 4 else word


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
