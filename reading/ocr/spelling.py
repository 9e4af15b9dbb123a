"""Chooses between look-alike characters that the recogniser hesitated over, by their context.

Outside dotted abbreviations, only characters that it proposed are chosen. No dictionary is used.
"""

import re
from collections import Counter
from collections.abc import Iterable

from reading.ocr.recognition import Letter, RecognisedWord
from reading.scripts import script_of

# What a character's chance is multiplied by. A speck above a letter looks like an accent, a faint
# comma loses its tail, and one O among digits is nearly always a zero.
UNUSED_SCRIPT = 0.1
COMMA = 3
LIKE_NEIGHBOURS = 8

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_RUN = re.compile(r"[^\W_]{4,}")
# As in "S.r.l.", "d.o.o." and "Sp. z o.o.".
_IN_ABBREVIATION = re.compile(
    r"(?<=\b[a-z]\.)(?:I\b|0(?=\.[0o]\b|\.$))|^0(?=\.[0o]\.$)|(?<=\b0\.)(?<!\d\.0\.)0(?=\.$)"
)


def scripts_in_use(spans: Iterable[RecognisedWord]) -> frozenset[str]:
    """The kinds of letter that a page clearly shows, and not only once."""
    clear = Counter(
        script_of(character)
        for span in spans
        for character, chance in zip(span.text, span.chances, strict=True)
        if chance > 0.9
    )
    return frozenset(script for script, count in clear.items() if count > 1) | {""}


def spell(span: RecognisedWord, scripts: frozenset[str]) -> tuple[str, float]:
    """The word, and the chance of its weakest character."""
    chosen = [
        max(letter, key=lambda c: letter[c] * (1 if script_of(c) in scripts else UNUSED_SCRIPT))
        for letter in span.letters
    ]
    for run in _RUN.finditer("".join(chosen)):
        # A word in small letters may begin with a capital.
        for kind, skip in ((str.isupper, 0), (str.isdigit, 0), (str.islower, 1)):
            odd = [i for i in range(run.start() + skip, run.end()) if not kind(chosen[i])]
            if len(odd) == 1:
                index = odd[0]
                kin = filter(kind, span.letters[index])
                chosen[index] = _favour(span.letters[index], chosen[index], kin, LIKE_NEIGHBOURS)
    for index, character in enumerate(chosen):
        in_number = "".join(chosen[index + 1 : index + 2]).isdigit() and chosen[index - 1].isdigit()
        if character == "." and not in_number:
            chosen[index] = _favour(span.letters[index], ".", ",", COMMA)
        elif character == "~":
            chosen[index] = _favour(span.letters[index], "~", "-", LIKE_NEIGHBOURS)
    confidence = min(letter[c] for letter, c in zip(span.letters, chosen, strict=True))
    word = _IN_ABBREVIATION.sub(lambda odd: "l" if odd[0] == "I" else "o", "".join(chosen))
    return word.translate(_NARROW), round(confidence, 3)


def _favour(letter: Letter, current: str, rivals: Iterable[str], weight: float) -> str:
    rival = next((c for c in rivals if c.isascii()), current)
    return rival if letter.get(rival, 0) * weight > letter[current] else current
