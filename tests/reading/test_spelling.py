import pytest

from reading.ocr.recognition import RecognisedWord
from reading.ocr.spelling import scripts_in_use, spell


def span(before, doubt, after=""):
    return RecognisedWord([*({c: 1.0} for c in before), doubt, *({c: 1.0} for c in after)], 0, 1)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        (span("S", {"0": 0.7, "O": 0.3}, "ON"), ("SOON", 0.3)),
        (span("S", {"0": 0.99, "O": 0.01}, "ON"), ("S0ON", 0.99)),
        (span("46", {"O": 0.6, "0": 0.4}, "00"), ("46000", 0.4)),
        (span("Ja", {"I": 0.6, "l": 0.4}, "an"), ("Jalan", 0.4)),
        (span("Road", {".": 0.6, ",": 0.4}), ("Road,", 0.4)),
        (span("9", {".": 0.6, ",": 0.4}, "50"), ("9.50", 0.6)),
        (span("CAF", {"É": 0.7, "E": 0.3}), ("CAFE", 0.3)),
        (span("S.r.", {"I": 0.9, "l": 0.1}, "."), ("S.r.l.", 0.9)),
        (span("d.", {"0": 0.9, "o": 0.1}, ".o."), ("d.o.o.", 0.9)),
        (span("10.", {"0": 0.9, "o": 0.1}, "."), ("10.0.", 0.9)),
    ],
)
def test_context_settles_only_what_the_recogniser_doubted(word, expected):
    assert spell(word, scripts_in_use([word])) == expected


def test_a_doubtful_accent_stays_on_a_page_that_has_clear_ones():
    word = span("CAF", {"É": 0.7, "E": 0.3})

    assert spell(word, scripts_in_use([word, span("été", {"s": 1.0})]))[0] == "CAFÉ"
