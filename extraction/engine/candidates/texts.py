"""Proposes text values: after labels, where the neighbours had them, and where names stand."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from operator import itemgetter

from rapidfuzz import fuzz, process

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.spans import MAX_LINES, continuations, endings, find_text
from extraction.engine.evidence.labels import Profile, announced
from extraction.engine.evidence.names import is_address
from extraction.engine.evidence.paraphrases import KIND_WORDS
from extraction.engine.evidence.precedents import Precedents
from extraction.engine.evidence.vocabulary import LEGAL_FORMS, REGISTRY_WORDS
from extraction.engine.layout import Cell, Part, Sheet, span_text
from extraction.engine.text import fold, terms
from scoring.schema import Field, FieldType

_MAX_STARTS = 20
# With a known sender there is less need to look around.
_SPARED_STARTS = 9
_LEAST_WEIGHT = 0.005
_MAX_SPANS = 320
_MAX_LENGTH = 600

Start = tuple[Cell, int]


def text_candidates(
    sheet: Sheet, field: Field, profile: Profile, past: Precedents
) -> list[Candidate]:
    merit: dict[Start, float] = defaultdict(float)
    sources = [_after_labels(sheet, profile, past), _where_remembered(sheet, past)]
    if field.type is FieldType.TEXT:
        sources.append(_by_role(sheet, profile.role))
    for source in sources:
        for start, score in source:
            merit[start] = max(merit[start], score)
    usual = max((place.lines for place in past.places), default=0)
    lines = max(usual + 1, 5 if profile.role == "address" else 3)
    if field.type is not FieldType.TEXT:
        lines = max(usual, 1)
    followers = {place.right for place in past.places if place.right.isalpha()}
    spans = dict.fromkeys(
        span
        for cell, start in sorted(merit, key=lambda start: -merit[start])[
            : _MAX_STARTS - round(past.trust * _SPARED_STARTS)
        ]
        for run in continuations(cell, start, min(lines, MAX_LINES))
        for span in endings(run, followers)
    )
    texts = ((span, span_text(span)) for span in list(spans)[:_MAX_SPANS])
    return [
        Candidate(text, span, text)
        for span, text in texts
        if len(text) < _MAX_LENGTH and fold(text)
    ]


def choice_candidates(sheet: Sheet, field: Field) -> list[Candidate]:
    return [
        Candidate(choice, span, span_text(span), {"choice": 1, "in_passing": _runs_on(span[-1])})
        for choice in field.choices
        if fold(choice) in sheet.everything
        for _, span in find_text(sheet, choice, least=100)
    ]


def _runs_on(part: Part) -> bool:
    """As "Office" does in "Office chair" and in "Regd. office: ..."."""
    rest = part.cell.text[part.end :].lstrip()
    return rest[:1].isalpha() or rest[:1] == ":" or part.text[-1] == ":"


def _after_labels(
    sheet: Sheet, profile: Profile, past: Precedents
) -> Iterator[tuple[Start, float]]:
    """Starts to the right of, and under, the field's hints and the labels that neighbours had."""
    labels: dict[str, float] = defaultdict(float)
    for trace, weight in zip(past.traces, past.weights, strict=True):
        # With a known sender, the labels of the others only cost time.
        for place in trace.places if weight >= _LEAST_WEIGHT * past.trust else ():
            for label in filter(None, (place.left, place.above)):
                labels[label] += 0.03 + weight
    last_words = {label.rpartition(" ")[2] for label in labels} | profile.last_words
    cues = last_words.union(filter(profile.is_cue, sheet.terms)) if profile.topics else last_words
    known = list(labels)

    @cache
    def strength(label: str) -> float:
        near = process.extractOne(label, known, scorer=fuzz.ratio, score_cutoff=70)
        remembered = near[1] / 100 * min(0.5 + labels[near[0]], 1) if near else 0
        return max(profile.match(label)[0], remembered)

    for cell in sheet.cells:
        if cues.isdisjoint(cell.terms):
            continue
        words: list[str] = []
        for at, (start, end) in enumerate(cell.tokens):
            own = terms(cell.text[start:end])
            words += own
            # A reworded label may end in any word, so a colon or a gap must show its end.
            is_closed = cell.text[end - 1] == ":" or end == len(cell.text)
            is_reworded = profile.topics and is_closed and not cues.isdisjoint(words[-3:])
            if not own or not (own[-1] in last_words or is_reworded):
                continue
            if not (score := strength(" ".join(words[-6:]))):
                continue
            score -= 0.02 * (cell.line.page.number != sheet.first_page)
            rest = [first for first, last in cell.tokens[at + 1 :] if fold(cell.text[first:last])]
            if len(rest) == 1 and fold(cell.text[rest[0] :]) in KIND_WORDS:
                rest = []  # In "Carrier name", that is the rest of the label.
            if rest:
                yield (cell, rest[0]), score
            elif cell.after:
                after = cell.after if cell.after.folded else cell.after.after
                if after:
                    yield (after, _first_word(after)), score
            if cell.below:
                yield (cell.below, _first_word(cell.below)), score - 0.2 * bool(rest)


def _where_remembered(sheet: Sheet, past: Precedents) -> Iterator[tuple[Start, float]]:
    for at in (-past.weights).argsort(kind="stable")[:4]:
        for place in past.traces[at].places:
            near = [
                (
                    abs(cell.top - place.y)
                    + max(cell.left - place.x0, place.x0 - cell.right, 0) / 3,
                    cell,
                )
                for cell in sheet.cells_at_height(place.page, place.y, slack=0.05)
            ]
            for distance, cell in sorted(near, key=itemgetter(0))[:3]:
                score = 0.4 + 0.5 * past.trust - 5 * distance
                yield (cell, _first_word(cell)), score
                if place.left and cell.tokens:
                    yield (
                        (cell, min(cell.tokens, key=lambda t: abs(cell.x_at(t[0]) - place.x0))[0]),
                        score,
                    )


def _by_role(sheet: Sheet, role: str) -> Iterator[tuple[Start, float]]:
    """Names and addresses often have no label."""
    for at, cell in enumerate(sheet.cells):
        early = 0.6 - 0.02 * at if role else 0.3 - 0.02 * at
        if at < 14 and cell.terms:
            yield (cell, _first_word(cell)), early
            yield (cell.line.cells[0], _first_word(cell.line.cells[0])), early - 0.01
        if role == "supplier" and not REGISTRY_WORDS.isdisjoint(cell.terms) and cell.above:
            yield (cell.above, _first_word(cell.above)), 0.25
        if role == "address" and at < 80 and is_address(cell.text):
            yield (cell, 0), max(early, 0.3) + 0.2
            yield (cell.line.cells[0], 0), max(early, 0.3) + 0.1
        if role in ("supplier", "buyer") and not LEGAL_FORMS.isdisjoint(cell.dotless):
            yield (cell, _name_start(cell)), max(early, 0.3) + 0.2
        if role and at < 40 and (colon := cell.text.find(": ")) > 0:
            label = " ".join(terms(cell.text[:colon]))
            if announced(label)[0] in ("", role):
                yield (cell, colon + 2), 0.2


def _first_word(cell: Cell) -> int:
    if cell.text[:1].isalnum():
        return 0
    return next((start for start, end in cell.tokens if fold(cell.text[start:end])), 0)


def _name_start(cell: Cell) -> int:
    """Where the name begins that a legal form ends, in a cell that may be a whole sentence."""
    words = [cell.text[start:end] for start, end in cell.tokens]
    end = next((at for at, word in enumerate(words) if at and fold(word) in LEGAL_FORMS), 0)
    for at in reversed(range(end - 1)):
        word = words[at]
        if word[-1] in ":," or word in "-|·•©" or (word.islower() and len(words) > 8):
            return cell.tokens[at + 1][0]
    return 0
