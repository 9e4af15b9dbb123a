"""What calculators and printers are given and must do, and how they are found."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from scoring.comparison import Comparison, Scope, compare_records
from scoring.measures.outcomes import Convention, Evaluation
from scoring.records import Record
from scoring.schema import Field, Schema

CALCULATORS = "touchpoint.calculators"
PRINTERS = "touchpoint.printers"

Report = dict[str, Any]
Result = TypeVar("Result")


class PluginError(ValueError):
    """A calculator or printer that is unknown, or cannot be loaded."""


@dataclass(frozen=True)
class Settings:
    """What holds for a whole evaluation. The first of `evaluations` leads the report.

    `classified` says that types are being scored, and `follow_ids` that final rows carry ids.
    """

    schemas: tuple[Schema, ...]
    convention: Convention = Convention.STANDARD
    evaluations: tuple[Evaluation, ...] = (Evaluation.VALUE,)
    scope: Scope | None = None
    truth: str = "gold"
    classified: bool = False
    follow_ids: bool = False
    file_per_field: bool = False

    @cached_property
    def fields(self) -> dict[str, Field]:
        """Every field and column by its path, in the schemas' order."""
        return {path: each for schema in self.schemas for path, each in schema.paths.items()}


@dataclass
class Document:
    """One gold record, its type, and what the other files say of the same document."""

    settings: Settings
    schema: Schema
    gold: Record
    prediction: Record | None
    final: Record | None = None
    _compared: dict[tuple[str, bool], Comparison] = field(default_factory=dict, repr=False)

    def compare(self, evaluation: str = Evaluation.VALUE, *, final: bool = False) -> Comparison:
        """The prediction, or the final values, against gold. It is worked out only once."""
        key = (evaluation, final)
        if key not in self._compared:
            published = self.final if final else self.prediction
            self._compared[key] = compare_records(
                self.gold, published, self.schema, evaluation, self.settings.scope
            )
        return self._compared[key]

    @property
    def labels(self) -> tuple[str, str | None] | None:
        """The true and the predicted type, where types are being scored."""
        if not self.settings.classified or self.gold.type is None:
            return None
        return self.gold.type, self.prediction.type if self.prediction else None

    @property
    def touches(self) -> int:
        """The fewest edits that make the prediction right, a wrong type being one."""
        labels = self.labels
        return self.compare().tally.edits + bool(labels and labels[0] != labels[1])


class Calculator(ABC, Generic[Result]):
    """Works out part of the report. Results pass between processes, so they must pickle."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    def measure(self, document: Document) -> Result:
        """One small result for one document."""

    @abstractmethod
    def merge(self, total: Result, part: Result) -> Result:
        """Join two results, either of which may be merged already. `total` may be changed."""

    @abstractmethod
    def finish(self, total: Result) -> Report:
        """The keys to add to the report."""

    def measure_all(self, documents: Sequence[Document]) -> Result:
        """The merged result of one or more documents. Override it only to be quicker."""
        return reduce(self.merge, map(self.measure, documents))


class Printer(ABC):
    """Writes results into `folder`. One that is `on_request` runs only when it is named."""

    on_request: ClassVar[bool] = False

    def __init__(self, settings: Settings, folder: Path) -> None:
        self.settings = settings
        self.folder = folder

    def prepare(self, documents: Sequence[Document]) -> Any:
        """What `write` needs of some documents. It may run in a worker, and changes nothing."""
        return None

    def write(self, prepared: Any) -> None:
        """Takes each result of `prepare`, in the gold's order."""
        return None

    @abstractmethod
    def finish(self, report: Report) -> None:
        """Takes the finished report."""


def load_calculators() -> list[type[Calculator[Any]]]:
    """Those that other packages add."""
    return [_load(point, Calculator) for point in _registered(CALCULATORS).values()]


def load_printers(names: Sequence[str]) -> list[type[Printer]]:
    known = _registered(PRINTERS)
    for name in names:
        if name not in known:
            raise PluginError(f"There is no printer {name!r}. There are: {', '.join(known)}.")
    return [_load(known[name], Printer) for name in dict.fromkeys(names)]


def default_printers() -> list[str]:
    known = _registered(PRINTERS)
    return [name for name, point in known.items() if not _load(point, Printer).on_request]


@cache
def _registered(group: str) -> dict[str, EntryPoint]:
    points = sorted(entry_points(group=group), key=lambda point: point.name)
    if not points and group == PRINTERS:
        raise PluginError(f"Nothing is registered under {group}. Install Touchpoint with pip.")
    for name, times in Counter(point.name for point in points).items():
        if times > 1:
            raise PluginError(f"Two packages register {name!r} under {group}.")
    return {point.name: point for point in points}


def _load(point: EntryPoint, base: type) -> Any:
    try:
        loaded = point.load()
    except (ImportError, AttributeError) as error:
        raise PluginError(f"{point.name!r} ({point.value}) cannot be loaded: {error}") from error
    if not (isinstance(loaded, type) and issubclass(loaded, base)):
        raise PluginError(f"{point.name!r} ({point.value}) is not a {base.__name__} class.")
    return loaded
