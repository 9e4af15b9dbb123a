"""Decides whether print is a slip for a confirmed text, or says something else."""

import re

from rapidfuzz.distance import Levenshtein

from extraction.engine.text import fold

_LOOK_ALIKES = str.maketrans("0dq1lj582694", "oooiiisbzgga")
_DIGIT = re.compile(r"\d")
_SURE = 0.98


def is_slip(read: str, known: str, confidence: float | None) -> bool:
    """`confidence` is that of OCR, and None for a PDF's own text.

    A digit never turns into another, and a word never turns into another word.
    """
    mine, theirs = fold(read), fold(known)
    if mine == theirs:
        return _numbers(read) == _numbers(known) or confidence is not None
    changes = [
        (mine[op.src_start : op.src_end], theirs[op.dest_start : op.dest_end], op.dest_start)
        for op in Levenshtein.opcodes(mine, theirs)
        if op.tag != "equal"
    ]
    if any(_changes_a_number(old, new) for old, new, _ in changes):
        return False
    real = [(old, new, at) for old, new, at in changes if _blurred(old) != _blurred(new)]
    edits = sum(max(len(old), len(new)) for old, new, _ in real)
    if confidence is None or confidence > _SURE:
        # Clean print is believed, but for look-alikes and one letter in a long text.
        return edits <= (len(theirs) >= 20) and not _changes_a_word(known, real)
    return edits <= len(theirs) / 6 and not _changes_a_word(known, real)


def _numbers(text: str) -> list[str]:
    return re.findall(r"\d+", text)


def _blurred(text: str) -> str:
    return text.translate(_LOOK_ALIKES).replace("rn", "m").replace("vv", "w")


def _changes_a_number(old: str, new: str) -> bool:
    if _DIGIT.search(old) and _DIGIT.search(new):
        return True
    return bool(_DIGIT.search(old + new)) and not (old and new)


def _changes_a_word(known: str, changes: list[tuple[str, str, int]]) -> bool:
    if any(max(len(old), len(new)) > 3 for old, new, _ in changes):
        return True
    start = 0
    for word in filter(None, map(fold, known.split())):
        end = start + len(word)
        changed = sum(max(min(at + len(new), end) - max(at, start), 0) for _, new, at in changes)
        if changed > 0.39 * len(word):
            return True
        start = end
    return False
