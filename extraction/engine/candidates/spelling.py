"""Tells the slips of OCR from print that really says something else, and mends them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from extraction.engine.layout import Span
from extraction.engine.text import fold

# OCR is wrong about one word in four hundred above the first, and one in six below the second.
_SURE, _UNSURE = 0.98, 0.8
_LOOK_ALIKES = str.maketrans("0dq1lj582694", "oooiiisbzgga")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"[^\W_]+")
_INNER_CAPITAL_I = re.compile(r"(?<=[a-z])I(?=[a-z])|(?<=\b[A-Z])I(?=[a-z]+\b)")
_STOP_FOR_COMMA = re.compile(r"(?:^[^.a-z]{4,}|[^\W\d_]{5}|\d[A-Za-z]?|[/-][A-Z])\.$")


def read_words(span: Span) -> list[tuple[str, float]]:
    """The span's words, each with the confidence of its reading."""
    return [
        (text, word.confidence)
        for part in span
        for text, word in zip(
            part.text.split(" "), part.cell.words_in(part.start, part.end), strict=False
        )
    ]


def is_slip(words: Sequence[tuple[str, float]], known: str) -> bool:
    """Whether words, each with the confidence of its reading, could be the known text misread.

    Exact print is never a slip. A word that was read with confidence never turns into another
    word, nor a digit in it into another digit.
    """
    read, wanted = "".join(fold(text) for text, _ in words), fold(known)
    if read == wanted:
        same_numbers = _NUMBER.findall(" ".join(text for text, _ in words)) == _NUMBER.findall(
            known
        )
        return same_numbers or any(confidence < 1 for _, confidence in words)
    if not read or all(confidence == 1 for _, confidence in words):
        return False
    owners = [(confidence, at) for at, (text, confidence) in enumerate(words) for _ in fold(text)]
    changed: Counter[int] = Counter()
    edits = sure_edits = 0
    for op in Levenshtein.opcodes(read, wanted):
        old, new = read[op.src_start : op.src_end], wanted[op.dest_start : op.dest_end]
        if op.tag == "equal":
            continue
        reach = not old
        confidence, at = min(owners[max(op.src_start - reach, 0) : op.src_end + reach])
        size = max(len(old), len(new))
        if confidence >= _UNSURE and _changes_a_number(old, new):
            return False
        if _blurred(old) == _blurred(new):
            continue
        changed[at] += size
        # A letter more or less in a short word makes another name: "Fund II" and "Fund III".
        if confidence >= _UNSURE and len(old) != len(new) and len(fold(words[at][0])) < 5:
            return False
        if confidence >= _UNSURE and changed[at] > min((len(fold(words[at][0])) + 2) // 5, 2):
            return False
        edits += size
        # OCR takes "M" for "N" without a doubt.
        is_excused = {old, new} == {"m", "n"} and len(words[at][0]) > 3
        sure_edits += size * (confidence >= _SURE and not is_excused)
    # One letter in a long text is a misprint. In a short one it may make another name.
    return edits <= len(wanted) / 4 and sure_edits <= len(wanted) // 30


def _blurred(text: str) -> str:
    return text.translate(_LOOK_ALIKES).replace("rn", "m").replace("vv", "w")


def _changes_a_number(old: str, new: str) -> bool:
    if _DIGIT.search(old) and _DIGIT.search(new):
        return True
    return bool(_DIGIT.search(old + new)) and not (old and new)


def tidied(span: Span, *, accents: bool, address: bool) -> str:
    """The span's text without the marks that OCR typically gets wrong.

    `accents` says whether the document has accented letters beyond a stray one or two.
    """
    words = read_words(span)
    texts = []
    for at, (text, confidence) in enumerate(words):
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text).replace("。", ".")
            if not accents and confidence < 0.9:
                text = "".join(
                    c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c)
                )
        if confidence < _SURE:
            text = _INNER_CAPITAL_I.sub("l", text)
        if address and at + 1 < len(words) and confidence < 0.995 and _STOP_FOR_COMMA.search(text):
            text = text[:-1] + ","
        texts.append(text)
    return " ".join(texts)


def respelled(span: Span, text: str, lexicon: dict[str, str]) -> str:
    """The span's tidied text, with doubtful words spelled as in the nearest confirmed word."""

    def respell(match: re.Match[str]) -> str:
        known = _nearest(fold(match[0]), confidence, lexicon)
        if known is None:
            return match[0]
        if match[0].isupper():
            return lexicon[known].upper()
        return (
            lexicon[known].title()
            if match[0].istitle() and lexicon[known].isupper()
            else lexicon[known]
        )

    texts = []
    for word, (_, confidence) in zip(text.split(" "), read_words(span), strict=False):
        texts.append(_WORD.sub(respell, word) if confidence < _SURE else word)
    return " ".join(texts)


def _nearest(word: str, confidence: float, lexicon: Collection[str]) -> str | None:
    if len(word) < 3 or word in lexicon or sum(map(str.isdigit, word)) > 1:
        return None
    most = 1 + (len(word) > 8)
    near = process.extractOne(word, list(lexicon), scorer=Levenshtein.distance, score_cutoff=most)
    if near is None:
        return None
    alike = _blurred(word) == _blurred(near[0])
    doubtful = confidence < _UNSURE and len(word) > 5
    return near[0] if alike or (doubtful and word.isalpha()) else None


def lexicon_of(values: Collection[str]) -> dict[str, str]:
    """The words of confirmed values, by their folded form."""
    words = (word for value in values for word in _WORD.findall(value))
    return {fold(word): word for word in words if len(word) > 2 and word.isalpha()}
