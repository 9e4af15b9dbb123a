"""Tells the slips of OCR from print that really says something else, and mends them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from extraction.engine.evidence.vocabulary import STREET_ENDINGS
from extraction.engine.layout import Span
from extraction.engine.text import fold

# OCR is wrong about one word in four hundred above the first, and one in six below the second.
SURE, UNSURE = 0.98, 0.8
_LOOK_ALIKES = str.maketrans("0dq1lj582694", "oooiiisbzgga")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"[^\W_]+")
_INNER_CAPITAL_I = re.compile(r"(?<=[a-z])I(?=[a-z])|(?<=\b[A-Z])I(?=[a-z]+\b)")
_L_AFTER_CAPITALS = re.compile(r"(?<=[A-Z]{2})l")
_ONE_IN_A_NAME = re.compile(r"[A-Z][a-z]+1+[a-z]+")
_STOP_BEFORE_POSTCODE = re.compile(r"(?<=[^\W\d_]{5})\.(?=\d{5})")
_STOP_FOR_COMMA = re.compile(r"(?:^[^.a-z]{4,}|[^\W\d_]{5}|\d[A-Za-z]?|[/-][A-Z])\.$")


def is_scanned(span: Span) -> bool:
    return bool(span) and span[0].cell.line.page.source == "ocr"


def read_words(span: Span) -> list[tuple[str, float]]:
    """The span's words, each with the confidence of its reading."""
    return [
        (text, part.cell.confidence_of(word))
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
    for start, old, new in _differences(read, wanted):
        reach = not old
        confidence, at = min(owners[max(start - reach, 0) : start + len(old) + reach])
        size = max(len(old), len(new))
        if confidence >= UNSURE and _changes_a_number(old, new):
            return False
        if blurred(old) == blurred(new):
            continue
        changed[at] += size
        # A letter more or less in a short word makes another name: "Fund II" and "Fund III".
        if confidence >= UNSURE and len(old) != len(new) and len(fold(words[at][0])) < 5:
            return False
        if confidence >= UNSURE and changed[at] > min((len(fold(words[at][0])) + 2) // 5, 2):
            return False
        edits += size
        # OCR takes "M" for "N" without a doubt.
        is_excused = {old, new} == {"m", "n"} and len(words[at][0]) > 3
        sure_edits += size * (confidence >= SURE and not is_excused)
    # One letter in a long text is a misprint. In a short one it may make another name.
    return edits <= len(wanted) / 4 and sure_edits <= len(wanted) // 30


def _differences(read: str, wanted: str) -> Iterator[tuple[int, str, str]]:
    """Where each stretch that differs starts, and what it is in either text."""
    start = other = 0
    for block in Levenshtein.editops(read, wanted).as_matching_blocks():
        if (block.a, block.b) != (start, other):
            yield start, read[start : block.a], wanted[other : block.b]
        start, other = block.a + block.size, block.b + block.size


def blurred(text: str) -> str:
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
        if confidence < SURE:
            text = _L_AFTER_CAPITALS.sub("I", _INNER_CAPITAL_I.sub("l", text))
        if _ONE_IN_A_NAME.fullmatch(text):
            text = text.replace("1", "l")
        # A faint comma is read as a stop, but "Hauptstr." has its own.
        if address and confidence < 0.995 and not fold(text).endswith(STREET_ENDINGS):
            text = _STOP_BEFORE_POSTCODE.sub(",", text)
            if at + 1 < len(words) and _STOP_FOR_COMMA.search(text):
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
        texts.append(_WORD.sub(respell, word) if confidence < SURE else word)
    return " ".join(texts)


def _nearest(word: str, confidence: float, lexicon: Collection[str]) -> str | None:
    if len(word) < 3 or word in lexicon or sum(map(str.isdigit, word)) > 1:
        return None
    most = 1 + (len(word) > 8)
    near = process.extractOne(word, list(lexicon), scorer=Levenshtein.distance, score_cutoff=most)
    if near is None:
        return None
    alike = blurred(word) == blurred(near[0])
    doubtful = confidence < UNSURE and len(word) > 5
    return near[0] if alike or (doubtful and word.isalpha()) else None


def lexicon_of(values: Collection[str]) -> dict[str, str]:
    """The words of confirmed values, by their folded form."""
    words = (word for value in values for word in _WORD.findall(value))
    return {fold(word): word for word in words if len(word) > 2 and word.isalpha()}
