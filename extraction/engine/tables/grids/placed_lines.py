"""A line of print with its tokens by column, and whether they make it a row."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from extraction.engine.table_layout import Meaning, PrintedColumn
from extraction.engine.tables.candidates import read_cell
from extraction.engine.tables.grids.columns import overlap, place
from extraction.engine.tables.tokens import TableToken, TokenKind, TokenLine
from extraction.engine.tables.vocabulary import FIGURES, is_unit
from extraction.engine.text import is_unspaced
from scoring.schema import Field, FieldType


@dataclass(eq=False)
class PlacedLine:
    """A line with its tokens by column. `filled` names the columns that make it a row."""

    index: int
    line: TokenLine
    columns: Sequence[PrintedColumn]
    tokens: list[list[TableToken]]
    filled: frozenset[str]
    has_prose: bool
    amount: Decimal | None
    is_tidy: bool
    is_doubtful: bool = False
    around: list["PlacedLine"] = field(default_factory=list)

    def take_figures_of(self, other: "PlacedLine") -> None:
        """Leaves the other line as text."""
        for column, own, taken in zip(self.columns, self.tokens, other.tokens, strict=True):
            own += taken if column.holds == "numbers" else ()
        self.filled, other.filled = self.filled | other.filled, frozenset()
        self.amount = other.amount

    def under(self, meaning: Meaning) -> list[TableToken]:
        pairs = zip(self.columns, self.tokens, strict=True)
        return next((tokens for column, tokens in pairs if column.meaning is meaning), [])


def place_line(
    fields: dict[str, Field],
    index: int,
    line: TokenLine,
    columns: Sequence[PrintedColumn],
    locale: str,
) -> PlacedLine:
    columns = [column for column in columns if not column.offset]
    tokens = place(line, columns)
    filled, worded = set(), set()
    typed = has_prose = False
    amount, strays = None, 0
    for column, inside in zip(columns, tokens, strict=True):
        wanted = fields.get(column.column or "")
        name = column.column or str(column.meaning)
        if column.holds == "numbers":
            if wanted or column.meaning in FIGURES:
                typed = True
                strays += sum(map(_is_wording, inside))
                if token := figure_in(column, inside, line):
                    filled.add(name)
                    amount = token.number if column.meaning is Meaning.AMOUNT else amount
        elif wanted and wanted.type is FieldType.DATE:
            typed = True
            if inside and read_cell(wanted, inside, locale):
                filled.add(name)
        elif inside:
            has_prose = has_prose or (column.holds == "prose" and any(map(_is_wording, inside)))
            worded.add(name)
    has_amounts = any(column.meaning is Meaning.AMOUNT for column in columns)
    if (
        len(filled) == 1
        and amount is None
        and (strays > 1 or (has_amounts and len(tokens) > 3 and _is_note(line)))
    ):
        filled.clear()  # A sentence, or a footer, with a number that happens to fall in a column.
    if not typed and tokens[0] and len(worded) >= min(2, len(columns)):
        filled = worded
    is_tidy = strays <= 2 and (len(line.phrases) > 1 or len(line.tokens) < 8)
    return PlacedLine(index, line, columns, tokens, frozenset(filled), has_prose, amount, is_tidy)


def _is_note(line: TokenLine) -> bool:
    """One run of print, a label with its value, or figures with no name."""
    is_labelled = any(token.text.endswith(":") for token in line.tokens)
    return len(line.phrases) == 1 or is_labelled or not any(map(_is_wording, line.tokens))


def _is_wording(token: TableToken) -> bool:
    is_word = token.kind is TokenKind.WORD and not is_unit(token)
    return is_word and (len(token.text) > 1 or is_unspaced(token.letters))


def figure_in(
    column: PrintedColumn, tokens: list[TableToken], line: TokenLine
) -> TableToken | None:
    """The column's number, unless it is part of a sentence that merely crosses the column."""
    if sum(map(_is_wording, tokens)) > 2:
        return None
    numbers = [token for token in tokens if token.number is not None]
    if column.meaning in FIGURES:
        numbers = [token for token in numbers if token.kind is not TokenKind.PERCENT]
    if column.meaning is Meaning.AMOUNT:  # "4.5U" was misread, but "4.50A" has its tax class.
        numbers = [t for t in numbers if t.kind is TokenKind.NUMBER or t.has_cents]

    def shared(token: TableToken) -> float:
        return overlap(token.left, token.right, column.left, column.right)

    priced = [token for token in numbers if token.has_currency]
    if column.meaning is Meaning.PRICE and len(tokens) > 2 and priced:
        return priced[0]  # As in "$80 x 2 nights".
    token = max(numbers, key=shared, default=None)
    return token if token and shared(token) > -5 * line.em else None
