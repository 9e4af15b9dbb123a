"""Finds where a table's columns stand: from its headings, and from how its figures line up.

Neither is enough alone. Headings are often unknown or aligned unlike their values, and figures
say nothing of a column that is empty or holds words.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from extraction.engine.table_layout import Holds, Meaning
from extraction.engine.tables.grids.columns import overlap
from extraction.engine.tables.tokens import (
    TableToken,
    TokenKind,
    TokenLine,
    in_reading_order,
    letters,
)
from extraction.engine.tables.vocabulary import (
    FIGURES,
    TOTALS,
    heading_at,
    heading_meanings,
    is_unit,
    known,
    label_of,
)

_MOST_HEADER_LINES = 5
# How many lines may stand between two rows, and between a header and the first row.
_MOST_BETWEEN, _MOST_UNDER_HEADER = 14, 6
_OF_NUMBERS = {*FIGURES, Meaning.TAX, Meaning.DISCOUNT, Meaning.POSITION}
_OF_NUMBERS |= {Meaning.CREDIT, Meaning.BALANCE}


@dataclass(eq=False)
class GridColumn:
    left: float
    right: float
    holds: Holds = "words"
    heading: list[TableToken] = field(default_factory=list)

    @property
    def words(self) -> tuple[str, ...]:
        """The heading's folded words. A word that is hyphenated over two lines is one."""
        text = in_reading_order(self.heading).replace("- ", "-")
        return tuple(filter(None, map(letters, text.replace("/", " ").split())))

    def shares(self, tokens: Sequence[TableToken]) -> float:
        return overlap(self.left, self.right, tokens[0].left, tokens[-1].right)

    def take_in(self, tokens: Sequence[TableToken]) -> None:
        self.left, self.right = min(self.left, tokens[0].left), max(self.right, tokens[-1].right)


@dataclass
class Grid:
    """`first` and `last` are the places of its header's lines. With none, `last` is the smaller."""

    first: int
    last: int
    columns: list[GridColumn]
    rows: int = 1

    @property
    def size(self) -> int:
        """How much of a table it is: its columns of figures, times its rows and its header."""
        figures = sum(column.holds == "numbers" for column in self.columns)
        return figures * (self.rows + 3 * (self.last >= self.first))


def grids_by_headings(lines: Sequence[TokenLine], own: Collection[str]) -> Iterator[Grid]:
    """`own` holds further headings to know, as folded phrases and words."""
    done = -1
    for index, line in enumerate(lines):
        if index <= done or not _could_head(line) or _known_words(line, own) < 2:
            continue
        first, last = _header_lines(lines, index, own)
        stacks = _stacks(lines[max(first, done + 1) : last + 1])
        rows = list(islice(filter(_could_be_a_row, lines[last + 1 : last + _MOST_BETWEEN]), 3))
        columns = [column for stack in stacks for column in _parted(stack, own, rows)]
        named = sum(_is_known(column.words, own) for column in columns)
        is_prose = any(len(column.heading) > 9 for column in columns)
        if not is_prose and named >= 2 and named * 3 >= len(columns):
            done = last
            yield Grid(max(first, 0), last, _with_contents(columns), len(rows))


def grids_by_alignment(lines: Sequence[TokenLine], own: Collection[str]) -> Iterator[Grid]:
    taken: set[int] = set()
    for index, line in enumerate(lines):
        if index in taken or not _could_be_a_row(line):
            continue
        members = _aligned_with(lines, index)
        taken.update(members)
        columns = _body_columns([lines[at] for at in members])
        if len(columns) < 2:
            continue
        if (head := _header_over(lines, index, columns, own)) is not None:
            first, last = _header_lines(lines, head, own)
            _name(columns, _stacks(lines[first : last + 1]), own)
            yield Grid(first, last, sorted(columns, key=lambda column: column.left), len(members))
        elif len(members) > 1 or len(columns) > 2:
            yield Grid(index, index - 1, columns, len(members))


def _could_head(line: TokenLine) -> bool:
    """Headings hold no amounts, dates or codes, though they may hold a year or a rate."""
    return len(line.tokens) <= 40 and not any(
        sum(map(str.isdigit, token.text)) > 2 and token.kind is not TokenKind.PERCENT
        for token in line.tokens
        if not _is_year(token) and token.kind is not TokenKind.MEASURE
    )


def _is_year(token: TableToken) -> bool:
    return len(token.text) == 4 and token.text.isdigit() and token.text[:2] in ("19", "20")


def _is_known(words: tuple[str, ...], own: Collection[str]) -> bool:
    is_own = any(word in own for word in ("".join(words), *words))
    return is_own or bool(heading_meanings(words))


def _known_words(line: TokenLine, own: Collection[str]) -> int:
    if len(line.phrases) < 2 and len(line.tokens) > 8:
        return 0
    words = [token.letters for token in line.tokens]
    return sum(word in own or bool(heading_at(words, at)[1]) for at, word in enumerate(words))


def _header_lines(lines: Sequence[TokenLine], index: int, own: Collection[str]) -> tuple[int, int]:
    """The lines over which the headings on one line are stacked."""
    main = lines[index]

    def belongs(at: int, upper: int) -> bool:
        if not 0 <= at < len(lines) or not _could_head(line := lines[at]):
            return False
        gap = lines[upper + 1].below(lines[upper])
        if gap > 0.6 or len(main.phrases) < 2 or any(len(p) > 4 for p in line.phrases):
            return False
        if any(token.kind is TokenKind.NUMBER for token in line.tokens):
            return False
        words = [token.letters for token in line.tokens]
        qualifiers = known("including", "excluding")
        plain = sum(not word or word in qualifiers for word in words)
        is_known = (_known_words(line, own) + plain) * 2 >= len(words)
        is_over_figures = line.tokens[0].left > main.phrases[-2][0].left - line.em
        is_as_wide = len(line.phrases) >= max(3, len(main.phrases) - 1) and at < index
        return gap < -0.1 or is_over_figures or is_as_wide or (is_known and at > index)

    first = last = index
    while last - first + 1 < _MOST_HEADER_LINES and belongs(last + 1, last):
        last += 1
    while last - first + 1 < _MOST_HEADER_LINES and belongs(first - 1, first - 1):
        first -= 1
    return first, last


def _stacks(lines: Sequence[TokenLine]) -> list[list[list[TableToken]]]:
    """The phrases of a header's lines, with those that stand on one another put together."""
    main = max(lines, key=lambda line: len(line.phrases))
    stacks = [[phrase] for phrase in main.phrases]
    for phrase in (phrase for line in lines if line is not main for phrase in line.phrases):
        left, right = phrase[0].left, phrase[-1].right
        shared = [overlap(left, right, top[0].left, top[-1].right) for top, *_ in stacks]
        if max(shared) > 0:
            stacks[shared.index(max(shared))].append(phrase)
        else:
            stacks.append([phrase])
    return sorted(stacks, key=lambda stack: stack[0][0].left)


def _parted(
    stack: list[list[TableToken]], own: Collection[str], rows: Sequence[TokenLine] = ()
) -> list[GridColumn]:
    """The headings in a phrase: several where narrow columns stand a mere space apart."""
    first, *others = stack
    parts = _own_headings(first, own) or _known_headings(first, rows)
    columns = [GridColumn(part[0].left, part[-1].right, heading=list(part)) for part in parts]
    for phrase in others:
        for piece in [phrase] if len(columns) == 1 else [[token] for token in phrase]:
            column = max(columns, key=lambda column: column.shares(piece))
            column.heading += piece
            column.take_in(piece)
    return columns


def _own_headings(tokens: list[TableToken], own: Collection[str]) -> list[list[TableToken]]:
    """The phrase, if it is one of the type's own headings, or its halves if both are."""

    def is_own(part: list[TableToken]) -> bool:
        return letters(in_reading_order(part)) in own

    is_compound = len(tokens) > 2 and all(token.letters for token in tokens)
    halves = ([tokens[:at], tokens[at:]] for at in range(1, len(tokens)) if is_compound)
    return next((parts for parts in ([tokens], *halves) if all(map(is_own, parts))), [])


def _known_headings(tokens: list[TableToken], rows: Sequence[TokenLine]) -> list[list[TableToken]]:
    words = [token.letters for token in tokens]
    qualifiers = known("including", "excluding")
    parts: list[list[TableToken]] = [[]]
    meanings: Collection[Meaning] = ()
    at = 0
    while at < len(tokens):
        size, fits = heading_at(words, at)
        is_joined = at and (words[at - 1] in qualifiers or tokens[at - 1].text[-1] in "/&-")
        is_named = fits and not is_joined and (words[at] not in qualifiers or size > 1)
        is_another = is_named and meanings and fits.keys().isdisjoint(meanings)
        if (is_another and _may_part(meanings, fits)) or (
            at and not is_joined and _starts_a_column(tokens[at], rows)
        ):
            parts.append([])
            meanings = ()
        meanings = meanings or (fits if is_named else ())
        parts[-1] += tokens[at : at + size]
        at += size
    return parts


def _starts_a_column(word: TableToken, rows: Sequence[TokenLine]) -> bool:
    """Whether each row has words flush with this word of a heading. One row must have a gap too."""

    def is_flush(row: TokenLine) -> bool:
        starts = row.tokens if len(rows) > 2 else [phrase[0] for phrase in row.phrases]
        return any(t.number is None and abs(t.left - word.left) < 0.1 * row.em for t in starts[1:])

    return bool(rows) and all(map(is_flush, rows))


def _may_part(before: Collection[Meaning], after: Collection[Meaning]) -> bool:
    """Two known words may be one heading, as "Service date" and "Discount amount" are."""
    is_named_amount = Meaning.AMOUNT in after and Meaning.DISCOUNT in before
    return not is_named_amount and not (Meaning.DATE in after and Meaning.DESCRIPTION in before)


def _with_contents(columns: list[GridColumn]) -> list[GridColumn]:
    """Guess from its heading what each column holds. Descriptions often have no heading."""
    meanings = [heading_meanings(column.words) for column in columns]
    for column, fits in zip(columns, meanings, strict=True):
        if fits and max(fits, key=fits.__getitem__) in _OF_NUMBERS:
            column.holds = "numbers"
    fits_prose = [fits.get(Meaning.DESCRIPTION, 0) for fits in meanings]
    if max(fits_prose):
        columns[fits_prose.index(max(fits_prose))].holds = "prose"
    elif columns[0].left > 0.25:
        columns.insert(0, GridColumn(0, 0.2, "prose"))
    else:
        room = {a: b.left - a.left for a, b in pairwise(columns) if a.holds == "words"}
        if room:
            max(room, key=room.__getitem__).holds = "prose"
    return columns


def _figures(line: TokenLine) -> list[TableToken]:
    """The numbers that stand for themselves, and are no part of a name."""
    found = []
    for phrase in line.phrases:
        worded = [at for at, token in enumerate(phrase) if _is_word(token)]
        for at, token in enumerate(phrase):
            # A position and a quantity may both stand a mere space before the name.
            leads = all(len(before.text) < 4 and before.text.isdigit() for before in phrase[:at])
            is_inside = bool(worded) and at < worded[-1] and not leads
            trails = len(worded) > 0 and at > worded[0] and not token.has_cents
            if token.number is not None and not is_inside and not trails:
                found.append(token)
    return found


def _is_word(token: TableToken) -> bool:
    return token.kind is TokenKind.WORD and token.letters != "" and not is_unit(token)


def _could_be_a_row(line: TokenLine) -> bool:
    if len(line.phrases) < 2 or not (figures := _figures(line)) or all(map(_is_year, figures)):
        return False
    return figures[-1].left > line.phrases[0][-1].right and (
        len(figures) > 2 or label_of(line) not in TOTALS
    )


def _aligned_with(lines: Sequence[TokenLine], start: int) -> list[int]:
    """The lines from one on whose figures stand under one another."""
    members = [start]
    columns = _figures(lines[start])
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if line.page != lines[start].page or index > members[-1] + _MOST_BETWEEN:
            break
        if not _could_be_a_row(line):
            is_total = bool(line.numbers) and label_of(line) in TOTALS
            if is_total or (
                len(line.phrases) > 2 and _could_head(line) and _known_words(line, ()) > 2
            ):
                break
            continue
        figures = _figures(line)
        met = [f for f in figures if any(_meet(f, other, line.em) for other in columns)]
        if len(met) * 2 > len(figures) and len(met) * 3 > len(columns):
            members.append(index)
            columns += [figure for figure in figures if figure not in met]
    return members


def _meet(one: TableToken, other: TableToken, em: float) -> bool:
    return overlap(one.left, one.right, other.left, other.right) > -0.3 * em


def _body_columns(rows: Sequence[TokenLine]) -> list[GridColumn]:
    """Columns of figures first, since a long description may run on under them."""
    figures = [token for row in rows for token in _figures(row)]
    words = [token for row in rows for token in row.tokens if _is_word(token)]
    columns = []
    for group in _overlapping([[token] for token in figures]):
        column = GridColumn(group[0].left, max(token.right for token in group), "numbers")
        if len(group) > sum(column.shares([word]) > 0 for word in words):
            columns.append(column)
    pieces: list[list[TableToken]] = []
    for row in rows:
        for phrase in row.phrases:
            pieces.append([])
            for token in phrase:
                if any(column.shares([token]) > 0 for column in columns):
                    pieces.append([])
                elif not _goes_with_a_figure(token, phrase) or pieces[-1]:
                    pieces[-1].append(token)
    texts = [
        (sum(len(t.letters) for t in group), GridColumn(group[0].left, right))
        for group in _overlapping([piece for piece in pieces if piece])
        if (right := max(token.right for token in group))
    ]
    if texts:
        max(texts, key=lambda pair: pair[0])[1].holds = "prose"
    return sorted([*columns, *(column for _, column in texts)], key=lambda column: column.left)


def _goes_with_a_figure(token: TableToken, phrase: list[TableToken]) -> bool:
    return token.kind is TokenKind.CURRENCY or (is_unit(token) and token is not phrase[0])


def _overlapping(pieces: list[list[TableToken]]) -> list[list[TableToken]]:
    groups: list[list[TableToken]] = []
    reach = -1.0
    for piece in sorted(pieces, key=lambda piece: piece[0].left):
        if piece[0].left >= reach:
            groups.append([])
        groups[-1] += piece
        reach = max(reach, piece[-1].right)
    return groups


def _header_over(
    lines: Sequence[TokenLine], row: int, columns: list[GridColumn], own: Collection[str]
) -> int | None:
    merits = {}
    for index in range(row - 1, max(row - 1 - _MOST_UNDER_HEADER, -1), -1):
        line = lines[index]
        # A header with values of its own under it heads another grid.
        if line.page != lines[row].page or (len(line.phrases) > 2 and not _could_head(line)):
            break
        if not _could_head(line) or len(line.phrases) < 2 or max(map(len, line.phrases)) > 7:
            continue
        over = [c for c in columns if any(c.shares(p) > -line.em for p in line.phrases)]
        if sum(column.holds == "numbers" for column in over) and len(over) * 2 >= len(columns):
            merits[index] = len(over) + _known_words(line, own) - 0.3 * (row - index)
    return max(merits, key=merits.__getitem__, default=None)


def _name(
    columns: list[GridColumn], stacks: list[list[list[TableToken]]], own: Collection[str]
) -> None:
    """Give each column its heading. One with nothing under it makes a column of its own."""
    headings = [heading for stack in stacks for heading in _parted(stack, own)]
    body = list(columns)

    def shared(pair: tuple[GridColumn, GridColumn]) -> float:
        return overlap(pair[0].left, pair[0].right, pair[1].left, pair[1].right)

    for heading, column in sorted(((h, c) for h in headings for c in body), key=shared)[::-1]:
        is_near = shared((heading, column)) > (-0.3 if column.holds == "prose" else -0.06)
        if heading in headings and not column.heading and is_near:
            column.heading = heading.heading
            headings.remove(heading)
    for heading in headings:
        column = max(body, key=lambda column: shared((heading, column)))
        if shared((heading, column)) > 0:
            column.heading = column.heading + heading.heading
        else:
            columns.append(heading)
            heading.holds = (
                "numbers" if _OF_NUMBERS & heading_meanings(heading.words).keys() else "words"
            )
