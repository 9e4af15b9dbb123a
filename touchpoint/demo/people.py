"""Simulated staff. They work through the functions behind the screens, and are not perfect."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from accounts.models import User
from scoring.records import Record, Value, filled_values
from scoring.schema import Field, FieldType, Schema
from scoring.values import same_value
from verification.audits import keying
from verification.audits.disputes import AUDIT, DELIVERED, Dispute, disputes_in
from verification.audits.settling import settle
from verification.models import Audit, Review
from verification.reviewing import reviews
from verification.reviewing.drafts import Turn
from verification.reviewing.edits import Edit, Operation, field_at, name_rows, with_row_ids_of

SECONDS_TO_OPEN = 6
SECONDS_TO_CHECK_A_VALUE = 0.6
SECONDS_TO_FIND_A_VALUE = 3
SECONDS_A_KEYSTROKE = 0.35
_REASON = "Simulated approval."


@dataclass(frozen=True)
class Person:
    """`overlooks` is the chance of missing a wrong value, `mistypes` of a slip in a typed one."""

    user: User
    slowness: float
    overlooks: float
    mistypes: float
    chance: Random

    def review(self, review: Review, truth: Record) -> None:
        schema = reviews.schema_of(review.document)
        edits = [
            self._typed(edit, schema)
            for edit in _corrections(reviews.draft_of(review), truth, schema)
            if edit.operation != Operation.SET or self.chance.random() >= self.overlooks
        ]
        values = sum(1 for _ in filled_values(truth))
        checking = self._takes(SECONDS_TO_OPEN + SECONDS_TO_CHECK_A_VALUE * values)
        if edits:
            reviews.save_edits(review, Turn(self.user, review.version, _seconds(edits)), edits)
        reviews.approve(review, Turn(self.user, review.version, checking), reason=_REASON)

    def key(self, audit: Audit, truth: Record, *, slip_in: str = "") -> None:
        """Fill in the blind form. The field `slip_in` is certain to be mistyped."""
        schema = audit.definition.schema
        edits = [
            self._typed(edit, schema, slips=edit.field == slip_in)
            for edit in _corrections(keying.draft_of(audit), truth, schema)
        ]
        keying.save_edits(audit, Turn(self.user, audit.version, _seconds(edits)), edits)
        turn = Turn(self.user, audit.version, self._takes(SECONDS_TO_OPEN))
        keying.hand_in(audit, turn, reason=_REASON)

    def _typed(self, edit: Edit, schema: Schema, *, slips: bool = False) -> Edit:
        value = edit.value or ""
        seconds = self._takes(SECONDS_TO_FIND_A_VALUE + SECONDS_A_KEYSTROKE * len(value))
        field, column = field_at(schema, edit.field)
        can_slip = value[-1:].isdigit() and (column or field).type is not FieldType.DATE
        if can_slip and (slips or self.chance.random() < self.mistypes):
            edit = replace(edit, value=value[:-1] + str((int(value[-1]) + 1) % 10), text=None)
        return replace(edit, seconds=seconds)

    def _takes(self, seconds: float) -> float:
        return round(seconds * self.slowness * self.chance.lognormvariate(0, 0.2), 1)


def settle_by_the_page(audit: Audit, truth: Record, manager: User) -> None:
    rulings = {dispute.key: _ruling(dispute, truth) for dispute in disputes_in(audit)}
    settle(audit, rulings, manager=manager)


def _ruling(dispute: Dispute, truth: Record) -> str | dict[str, str | None]:
    if dispute.field is None:
        # A row that only one side has. A simulated auditor neither skips nor invents rows.
        return AUDIT
    if dispute.key in truth.fields:
        printed = truth.fields[dispute.key]
        right = [printed.value if printed else None]
    else:
        cells = (
            row.cells.get(dispute.field.name) for rows in truth.tables.values() for row in rows
        )
        right = [cell.value if cell else None for cell in cells]
    for side, value in ((AUDIT, dispute.audit), (DELIVERED, dispute.delivered)):
        if any(same_value(dispute.field, value, each) for each in right):
            return side
    return {"value": right[0]} if dispute.key in truth.fields else AUDIT


def _corrections(draft: Record, truth: Record, schema: Schema) -> Iterator[Edit]:
    """The edits that would turn the draft into the truth."""
    truth = with_row_ids_of(draft, truth, schema)
    name_rows(truth)
    for field in schema.scalars:
        old, new = draft.fields.get(field.name), truth.fields.get(field.name)
        yield from _correction(field, Edit(field.name), old, new)
    for table in schema.tables:
        drafted = {row.id or "": row.cells for row in draft.tables.get(table.name, [])}
        wanted = {row.id or "": row.cells for row in truth.tables[table.name]}
        yield from (Edit(table.name, Operation.DELETE_ROW, r) for r in drafted if r not in wanted)
        for position, (row, cells) in enumerate(wanted.items()):
            if row not in drafted:
                yield Edit(table.name, Operation.ADD_ROW, row, position)
            for column in table.columns:
                place = Edit(f"{table.name}.{column.name}", row=row)
                old = drafted.get(row, {}).get(column.name)
                yield from _correction(column, place, old, cells.get(column.name))


def _correction(field: Field, place: Edit, old: Value | None, new: Value | None) -> Iterator[Edit]:
    if new is None:
        if old:
            yield place
    elif not old or not same_value(field, old.value, new.value):
        yield replace(place, value=new.value, text=new.text, page=new.page, box=new.box)


def _seconds(edits: list[Edit]) -> float:
    return sum(edit.seconds or 0 for edit in edits)
