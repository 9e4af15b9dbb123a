"""The shape that every vendor's response is brought to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import msgspec

from scoring.records import Box


@dataclass
class VendorValue:
    """A value under the vendor's name for it. `normal` is the vendor's own parsing of `text`."""

    name: str
    text: str
    normal: str | None = None
    confidence: float | None = None
    page: int | None = None
    box: Box | None = None


@dataclass
class Response:
    source: str
    fields: list[VendorValue] = field(default_factory=list)
    rows: list[list[VendorValue]] = field(default_factory=list)
    kind: str | None = None
    """The vendor's word for the type of document."""
    uri: str = ""
    failure: str | None = None
    warnings: list[str] = field(default_factory=list)
    """What the values lack, though they can be used."""
    is_numbered: bool = False
    """The vendor saved it with a number after the document's name."""
    is_part: bool = False
    is_cut_short: bool = False

    def extend(self, later: "Response") -> None:
        self.fields += later.fields
        self.rows += later.rows
        self.warnings += [each for each in later.warnings if each not in self.warnings]
        self.failure = self.failure or later.failure
        self.is_cut_short = later.is_cut_short


def _fold(name: str) -> str:
    return name.replace("_", "").lower()


class ResponsePart(msgspec.Struct, rename=_fold, kw_only=True):
    """A piece of a response. REST and each SDK spell the keys in a case of their own."""


def folded(data: dict[str, Any]) -> dict[str, Any]:
    return {_fold(key): value for key, value in data.items() if value is not None}


def convert(data: Any, shape: Any, *, skip: Sequence[str] = ()) -> Any:
    """Check a list of parts. `skip` names keys of theirs that are large and of no use here."""
    if isinstance(data, list):
        data = [
            {key: item[key] for key in item if _fold(key) not in skip}
            if isinstance(item, dict)
            else item
            for item in data
        ]
    # Not strict, because Google writes 64-bit integers as strings.
    return msgspec.convert(_fold_all(data), shape, strict=False)


def _fold_all(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _fold_all(value) for key, value in folded(data).items()}
    return [_fold_all(item) for item in data] if isinstance(data, list) else data


def box_around(points: Sequence[tuple[float, float]], width: float, height: float) -> Box | None:
    if not points or not (width > 0 and height > 0):
        return None
    xs = [round(min(max(x / width, 0), 1), 5) for x, _ in points]
    ys = [round(min(max(y / height, 0), 1), 5) for _, y in points]
    return min(xs), min(ys), max(xs), max(ys)


def decimal_text(number: float) -> str:
    return format(Decimal(repr(number)).normalize(), "f")
