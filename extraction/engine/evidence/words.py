"""The words in and around each candidate, as hashes, so that a model holds no text."""

from functools import lru_cache
from zlib import crc32

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.shortlist import Shortlist
from extraction.engine.evidence.places import Place, outline
from extraction.engine.text import shape, terms
from scoring.schema import FieldType

Hashes = tuple[int, ...]


def words_of(shortlist: Shortlist, kind: FieldType) -> list[Hashes]:
    """For each candidate. One that is not in print has none."""
    rows = [
        _words(c, place, kind)
        for c, place in zip(shortlist.candidates, shortlist.places, strict=False)
    ]
    return rows + [()] * (len(shortlist.candidates) - len(rows))


def _words(candidate: Candidate, place: Place, kind: FieldType) -> Hashes:
    side = f"{min(place.skipped, 2)}{int(candidate.traits.get('range_end', 0))}"
    words = (
        _labels(side, place.left, place.depth, place.above)
        + _last_words("b", place.below)
        + _last_words("p", place.previous_line)
        + _last_words("n", place.next_line)
        + _hashes(
            f"R{place.right}",
            f"S{outline(place.shape)[:8]}",
            f"X{int(place.x0 * 8)},{int(place.y * 10)},{min(place.page, 2)}",
        )
    )
    if kind is FieldType.TEXT:
        first, last = candidate.span[0], candidate.span[-1]
        below, above = last.cell.below, first.cell.above
        words += _inside(candidate.text) + _last_part(last.text)
        words += _hashes(
            "B" + (_outline(below.text)[:4] if below else ""),
            "U" + (_outline(above.text)[:4] if above else ""),
        )
    elif kind is FieldType.CODE:
        words += _hashes(f"s{place.shape}")
    return words


def _hashes(*words: str) -> Hashes:
    return tuple(map(crc32, map(str.encode, dict.fromkeys(words))))


def _outline(text: str) -> str:
    return outline(shape(text))


@lru_cache(maxsize=1 << 12)
def _labels(side: str, left: str, depth: int, above: str) -> Hashes:
    whole = _hashes(f"L{side}{left}", f"A{depth}{side}{above}", f"LA{left}|{above}")
    return whole + _last_words(f"l{side}", left) + _last_words(f"a{side}", above)


@lru_cache(maxsize=1 << 13)
def _last_words(prefix: str, label: str) -> Hashes:
    return _hashes(*[prefix + word for word in label.split()[-4:]])


@lru_cache(maxsize=1 << 12)
def _inside(text: str) -> Hashes:
    words = terms(text)
    ends = f"F{words[:1]}", f"E{words[-1:]}", f"Z{_outline(text)[-3:]}"
    return _hashes(*ends, *[f"i{word}" for word in words[:16]])


@lru_cache(maxsize=1 << 12)
def _last_part(text: str) -> Hashes:
    return _hashes(f"T{_outline(text)[:4]}", *[f"e{word}" for word in terms(text)[:2]])
