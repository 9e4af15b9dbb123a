"""Proposes text values: after labels, where the neighbours had them, and where names stand."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from operator import itemgetter

from rapidfuzz import fuzz, process

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.spans import MAX_LINES, continuations, endings, find_text
from extraction.engine.evidence.history import FieldHistory
from extraction.engine.evidence.label_classes import PHRASES, class_of
from extraction.engine.evidence.labels import ADDRESS, FieldLabels
from extraction.engine.evidence.names import has_legal_form, is_address, is_person
from extraction.engine.evidence.paraphrases import KIND_WORDS
from extraction.engine.evidence.parties import is_return_address, may_be_name
from extraction.engine.evidence.places import label_of
from extraction.engine.evidence.vocabulary import (
    LEGAL_FORMS,
    NAME_JOINERS,
    REGISTRY_WORDS,
    is_legal_form,
)
from extraction.engine.layout import Layout, TextRun, TextSlice, span_text
from extraction.engine.structure import block_of
from extraction.engine.text import fold, terms
from scoring.schema import Field, FieldRole, FieldType

_PARTIES = (FieldRole.SUPPLIER, FieldRole.BUYER)
_MAX_STARTS = 24
# With a known sender there is less need to look around.
_SPARED_STARTS = 9
_LEAST_WEIGHT = 0.005
_MAX_SPANS = 320
_MAX_LENGTH = 600

Start = tuple[TextRun, int]


def text_candidates(
    layout: Layout, field: Field, own: FieldLabels, past: FieldHistory
) -> list[Candidate]:
    merit: dict[Start, float] = defaultdict(float)
    sources = [_after_labels(layout, own, past), _where_remembered(layout, past)]
    sources.append(_like_examples(layout, own))
    if field.type is FieldType.TEXT:
        sources.append(_by_role(layout, own.role))
    for source in sources:
        for start, score in source:
            merit[start] = max(merit[start], score)
    usual = max((place.lines for place in past.places), default=0)
    lines = max(usual + 1, {ADDRESS: 5, FieldRole.SUPPLIER: 3, FieldRole.BUYER: 2}.get(own.role, 4))
    if field.type is not FieldType.TEXT:
        lines = max(usual, 1)
    followers = {place.right for place in past.places if place.right.isalpha()}
    spans = dict.fromkeys(
        span
        for cell, start in sorted(merit, key=lambda start: -merit[start])[
            : _MAX_STARTS - round(past.trust * _SPARED_STARTS)
        ]
        for run in continuations(cell, start, min(lines, MAX_LINES))
        for span in endings(run, followers, every_word=bool(own.examples or own.shape))
    )
    texts = ((span, span_text(span)) for span in list(spans)[:_MAX_SPANS])
    return [
        Candidate(text, span, text)
        for span, text in texts
        if len(text) < _MAX_LENGTH and fold(text)
    ]


def choice_candidates(layout: Layout, field: Field) -> list[Candidate]:
    return [
        Candidate(choice, span, span_text(span), {"choice": 1, "in_passing": _runs_on(span[-1])})
        for choice in field.choices
        if fold(choice) in layout.everything
        for _, span in find_text(layout, choice, least=100)
    ]


def _runs_on(part: TextSlice) -> bool:
    """As "Office" does in "Office chair" and in "Regd. office: ..."."""
    rest = part.cell.text[part.end :].lstrip()
    is_answer = part.cell.text[: part.start].rstrip().endswith(":")
    return (rest[:1].isalpha() and not is_answer) or rest[:1] == ":" or part.text[-1] == ":"


def _after_labels(
    layout: Layout, own: FieldLabels, past: FieldHistory
) -> Iterator[tuple[Start, float]]:
    """Starts to the right of, and under, the field's hints and the labels that neighbours had."""
    labels: dict[str, float] = defaultdict(float)
    for summary, weight in zip(past.summaries, past.weights, strict=True):
        # With a known sender, the labels of the others only cost time.
        for place in summary.places if weight >= _LEAST_WEIGHT * past.trust else ():
            for label in filter(None, (place.left, place.above)):
                labels[label] += 0.03 + weight
    last_words = {label.rpartition(" ")[2] for label in labels} | own.last_words
    cues = last_words.union(filter(own.is_cue, layout.terms))
    known = list(labels)

    @cache
    def strength(label: str) -> float:
        near = process.extractOne(label, known, scorer=fuzz.ratio, score_cutoff=70)
        remembered = near[1] / 100 * min(0.5 + labels[near[0]], 1) if near else 0
        return max(own.match(label)[0], remembered)

    for cell in layout.cells:
        if cues.isdisjoint(cell.terms):
            continue
        # In "Service provider details", no name follows the first words.
        is_one_label = own.role in _PARTIES and "".join(cell.terms) in PHRASES
        words: list[str] = []
        for at, (start, end) in enumerate(cell.tokens):
            token = terms(cell.text[start:end])
            words += token
            # A reworded label may end in any word, so a colon or a gap must show its end.
            is_closed = cell.text[end - 1] == ":" or end == len(cell.text)
            is_reworded = bool(own.topics) and is_closed and not cues.isdisjoint(words[-7:])
            if is_one_label and not is_closed:
                continue
            if not token or not (token[-1] in cues or is_reworded):
                continue
            if not (
                score := strength(label_of(tuple(words)) if own.topics else " ".join(words[-6:]))
            ):
                continue
            score -= 0.02 * (cell.line.page.number != layout.first_page)
            if own.role in _PARTIES and len(token) > 1 and not is_closed:
                continue  # A word that only ends like a label is part of a name.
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
                if own.role in _PARTIES and not rest:
                    names = filter(may_be_name, block_of(cell.below))
                    yield from (((name, 0), score - 0.3) for name in names if name.top > cell.top)


def _where_remembered(layout: Layout, past: FieldHistory) -> Iterator[tuple[Start, float]]:
    for at in (-past.weights).argsort(kind="stable")[:4]:
        for place in past.summaries[at].places:
            near = [
                (
                    abs(cell.top - place.y)
                    + max(cell.left - place.x0, place.x0 - cell.right, 0) / 3,
                    cell,
                )
                for cell in layout.cells_at_height(place.page, place.y, slack=0.05)
            ]
            for distance, cell in sorted(near, key=itemgetter(0))[:3]:
                score = 0.4 + 0.5 * past.trust - 5 * distance
                yield (cell, _first_word(cell)), score
                if place.left and cell.tokens:
                    yield (
                        (cell, min(cell.tokens, key=lambda t: abs(cell.x_at(t[0]) - place.x0))[0]),
                        score,
                    )


def _like_examples(layout: Layout, own: FieldLabels) -> Iterator[tuple[Start, float]]:
    for example in own.examples[:5]:
        for _, span in find_text(layout, example, least=90)[:3]:
            yield (span[0].cell, span[0].start), 0.7
    if shape := own.shape:
        found = ((cell, shape.search(cell.text)) for cell in layout.cells)
        yield from (((cell, match.start()), 0.5) for cell, match in found if match)


def _by_role(layout: Layout, role: str) -> Iterator[tuple[Start, float]]:
    """Names and addresses often have no label."""
    for at, cell in enumerate(layout.cells):
        early = 0.6 - 0.02 * at if role else 0.3 - 0.02 * at
        if at < 14 and cell.terms:
            yield (cell, _first_word(cell)), early
            yield (cell.line.cells[0], _first_word(cell.line.cells[0])), early - 0.01
        if role == ADDRESS and at < 80 and is_address(cell.text):
            yield (cell, 0), max(early, 0.3) + 0.2
            yield (cell.line.cells[0], 0), max(early, 0.3) + 0.1
        if role in _PARTIES and cell.terms and cell.line not in layout.inner_rows:
            yield from _party_starts(cell, role, early)
        if role and at < 40 and (colon := cell.text.find(": ")) > 0:
            yield (cell, colon + 2), 0.2 * (class_of(cell.text[:colon]) in ("", role))


def _party_starts(cell: TextRun, role: str, early: float) -> Iterator[tuple[Start, float]]:
    if not LEGAL_FORMS.isdisjoint(cell.dotless[1:]) or has_legal_form(cell.text):
        yield from (((cell, start), max(early, 0.3) + 0.25) for start in _name_starts(cell))
        if cell.above and may_be_name(cell.above):
            yield (cell.above, 0), 0.3
    if is_person(cell) and len(cell.tokens) == 1 and cell.below:
        yield (cell.below, 0), 0.5
    elif is_person(cell) and len(cell.tokens) > 1:
        yield (cell, cell.tokens[1][0]), 0.5
    label, colon, value = cell.text.replace("：", ":").partition(":")
    if len(cell.terms) < 14 and class_of(label) == "name" and (colon or len(cell.terms) < 4):
        if value.strip():
            yield (cell, len(cell.text) - len(value.lstrip())), 0.6
        elif cell.after:
            yield (cell.after, _first_word(cell.after)), 0.6
    if is_return_address(cell):
        yield (cell, 0), 0.6
    elif is_address(cell.text) and len(cell.words) < 9:
        block = block_of(cell)
        for upper in block[: block.index(cell)]:
            if may_be_name(upper):
                yield (upper, _first_word(upper)), 0.52 - 0.04 * cell.line.page.number
    if role == FieldRole.SUPPLIER and not REGISTRY_WORDS.isdisjoint(cell.terms):
        for near in (block_of(cell)[0], cell.above):
            if near and may_be_name(near):
                yield (near, _first_word(near)), 0.3


def _first_word(cell: TextRun) -> int:
    if cell.text[:1].isalnum():
        return 0
    return next((start for start, end in cell.tokens if fold(cell.text[start:end])), 0)


def _name_starts(cell: TextRun) -> Iterator[int]:
    """Where the name may begin that a legal form ends, in a cell that may be a whole sentence."""
    words = [cell.text[start:end] for start, end in cell.tokens]
    end = next((at for at, word in enumerate(words) if at and is_legal_form(word)), 0)
    for at in reversed(range(end - 1)):
        word = words[at]
        is_prose = word.islower() and len(words) > 8
        # A year or a postcode ends what came before, but a short number may begin a name.
        is_number = len(word) > 3 and word[-4:].isdigit()
        if word[-1] in ":," or word in "-|·•©●–/" or is_prose or is_number:
            yield cell.tokens[at + 1][0]
            if not (word in NAME_JOINERS and at and words[at - 1].istitle()):
                return
    yield 0
