"""The stored outcomes of a report's documents, as arrays."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Aggregate, BinaryField, QuerySet
from numpy.typing import NDArray

from documents.models import Definition
from metrics.models import Outcome
from metrics.outcomes.packing import (
    FACTS,
    FLOATS,
    KINDS,
    OF_THE_APPROVAL,
    STATES,
    TRUTHS,
)
from scoring.measures.intervals import Moments, terms
from scoring.schema import Field, Schema

Array = NDArray[Any]

FACTS_TYPE = np.dtype([(name, f"<{kind}") for name, kind in FACTS.items()])
# Small results reuse their memory, which makes several of them quicker than one large one.
_IDS_AT_A_TIME = 10_000
_MOST_PARTS = 100


class _Joined(Aggregate):
    """A binary column's values, end to end. All those in one query take the rows in one order."""

    output_field = BinaryField()
    template = "string_agg(%(expressions)s, ''::bytea)"

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        filled = "FILTER (WHERE %(expressions)s > x'')"
        template = f"CAST(group_concat(%(expressions)s, '') {filled} AS BLOB)"
        return self.as_sql(compiler, connection, template=template, **extra)


class FieldKey(NamedTuple):
    """A field, table or column, across the versions of its type."""

    type: str
    path: str


class Loaded:
    """What was read from the database, which every part of a report shares."""

    def __init__(self, facts: Array, columns: Mapping[str, Array]) -> None:
        self.facts, self.columns = facts, columns
        self._facts: dict[str, Array] = {}
        self._coded: dict[str, Array] = {}

    def fact(self, name: str) -> Array:
        if name not in self._facts:
            wide = np.int64 if FACTS[name] in "IiB" else None
            self._facts[name] = np.array(self.facts[name], wide)
        return self._facts[name]

    @cached_property
    def schemas(self) -> dict[int, Schema]:
        """By definition, oldest first."""
        used = np.bincount(np.r_[self.fact("truth_definition"), self.fact("final_definition")])
        definitions = Definition.objects.filter(pk__in=used.nonzero()[0].tolist()).order_by("pk")
        return {definition.pk: definition.schema for definition in definitions}

    @cached_property
    def fields(self) -> dict[FieldKey, Field]:
        """In the order and with the labels of each type's newest version, then any it dropped."""
        fields: dict[FieldKey, Field] = {}
        for _, schema in sorted(self.schemas.items(), key=lambda item: (item[1].name, -item[0])):
            for path, field in schema.paths.items():
                fields.setdefault(FieldKey(schema.name, path), field)
        return fields

    def coded(self, column: str) -> Array:
        """The column's codes, with each field's place now its place in `fields`."""
        if column not in self._coded:
            self._coded[column] = self._recode(column)
        return self._coded[column]

    def title(self, key: FieldKey) -> str:
        table, _, column = key.path.partition(".")
        own = self.fields[key].title
        return f"{self.fields[FieldKey(key.type, table)].title}: {own}" if column else own

    def _recode(self, column: str) -> Array:
        places = {key: at for at, key in enumerate(self.fields)}
        starts = np.zeros(max(self.schemas, default=0) + 1, np.int32)
        shared: list[int] = []
        for pk, schema in self.schemas.items():
            starts[pk] = len(shared) * KINDS
            shared += (places[FieldKey(schema.name, path)] for path in schema.paths)
        definitions = self.fact(f"{'final' if column in OF_THE_APPROVAL else 'truth'}_definition")
        own = np.repeat(starts[definitions], self.fact(f"{column}_size"))
        own += self.columns[column].view(np.int32)
        if shared == list(range(len(shared))):
            return own
        recoded = np.add.outer(np.array(shared, np.int32) * KINDS, np.arange(KINDS, dtype=np.int32))
        return recoded.ravel()[own]


class Selection:
    """Some of the loaded documents. `selection["htp"]` is that fact for each of them."""

    def __init__(self, loaded: Loaded, rows: Array) -> None:
        self.loaded, self.rows = loaded, rows
        self._counts: dict[str, dict[FieldKey, list[int]]] = {}
        self._facts: dict[str, Array] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Array:
        if name not in self._facts:
            self._facts[name] = self.loaded.fact(name)[self.rows]
        return self._facts[name]

    def where(self, keep: Array) -> "Selection":
        """By a mask, or by positions in the order wanted."""
        if keep.dtype == bool and keep.all():
            return self  # With all that it has worked out.
        return Selection(self.loaded, self.rows[keep])

    def in_state(self, *states: str) -> Array:
        return np.array([state in states for state in STATES])[self["state"]]

    def has_truth(self, *truths: str) -> Array:
        return np.array([truth in truths for truth in TRUTHS])[self["truth"]]

    def split(self, keys: Array) -> Iterator[tuple[Any, "Selection"]]:
        """Each distinct key in rising order, with its documents."""
        order = np.argsort(keys, kind="stable")
        ordered, rows = keys[order], self.rows[order]
        cuts = (np.flatnonzero(ordered[1:] != ordered[:-1]) + 1).tolist()
        if len(self):
            for start, end in zip([0, *cuts], [*cuts, len(self)], strict=True):
                yield ordered[start].item(), Selection(self.loaded, rows[start:end])

    def moments(self, prefix: str, names: Sequence[str]) -> Moments:
        return moments_of({name: self[prefix + name] for name in names})

    def items(self, column: str, values: Array) -> Array:
        """Of `values`, which has one for each code in the column, those of these documents."""
        sizes = self.loaded.fact(f"{column}_size")
        if sizes[self.rows].sum() == len(values):
            return values
        chosen = np.zeros(len(sizes), bool)
        chosen[self.rows] = True
        return values[np.repeat(chosen, sizes)]

    def codes(self, column: str) -> Array:
        return self.items(column, self.loaded.coded(column))

    def spread(self, column: str, values: Array) -> Array:
        """Of `values`, which has one for each document, the one for each of `codes`."""
        order = np.argsort(self.rows, kind="stable")
        return np.repeat(values[order], self[f"{column}_size"][order])

    def having(self, column: str, key: FieldKey, kinds: Sequence[int]) -> Array:
        """Which documents have one of those kinds of code for the field."""
        wanted = np.zeros((len(self.loaded.fields), KINDS), bool)
        wanted[np.ix_([each == key for each in self.loaded.fields], kinds)] = True
        return self.owning(column, wanted.ravel()[self.codes(column)])

    def owning(self, column: str, chosen: Array) -> Array:
        """Which documents have any of the `chosen` among `codes`."""
        found = np.zeros(len(self), bool)
        found[self.spread(column, np.arange(len(self), dtype=np.int32))[chosen]] = True
        return found

    def count_by_field(self, column: str) -> dict[FieldKey, list[int]]:
        """How often each of the column's kinds occurs, for the fields that have any."""
        if column not in self._counts:
            fields = self.loaded.fields
            counts = np.bincount(self.codes(column), minlength=len(fields) * KINDS)
            rows = zip(fields, counts.reshape(-1, KINDS).tolist(), strict=True)
            self._counts[column] = {key: row for key, row in rows if any(row)}
        return self._counts[column]


def moments_of(counts: Mapping[str, Array]) -> Moments:
    sums = {
        term: (counts[term[0]].sum() if len(term) == 1 else _dot(*map(counts.get, term))).item()
        for term in terms(list(counts)).values()
    }
    return Moments(len(next(iter(counts.values()))), sums)


def load(outcomes: QuerySet[Outcome], columns: Sequence[str] = ()) -> Selection:
    """All of those outcomes, with the packed columns named, in the order of their documents."""
    types = {"facts": FACTS_TYPE} | {name: "<f8" if name in FLOATS else "<u4" for name in columns}
    joins = {f"all_{name}": _Joined(name) for name in types}
    ids = Outcome.objects.values_list("pk", flat=True)
    first, last = ids.first() or 0, ids.last() or 0
    step = max(_IDS_AT_A_TIME, (last - first) // _MOST_PARTS + 1)
    parts = [
        outcomes.filter(pk__gte=start, pk__lt=start + step).aggregate(**joins)
        for start in range(first, last + 1, step)
    ]
    arrays = {
        name: np.concatenate(
            [np.frombuffer(part[f"all_{name}"] or b"", np.uint8) for part in parts]
        ).view(kind)
        for name, kind in types.items()
    }
    loaded = Loaded(arrays.pop("facts"), arrays)
    return Selection(loaded, np.argsort(loaded.fact("document"), kind="stable"))


def latest_runs(documents: Selection, *, by_source: bool = False) -> Selection:
    """Without the documents of a test set that were run again in a later batch."""
    tested = np.flatnonzero(documents["test_file"])
    keys = documents["test_file"][tested]
    if by_source:
        keys = keys ^ documents["source"][tested]
    batches = documents["batch"][tested]
    distinct, files = np.unique(keys, return_inverse=True)
    newest = np.zeros(len(distinct), batches.dtype)
    np.maximum.at(newest, files, batches)
    keep = np.ones(len(documents), bool)
    keep[tested] = batches == newest[files]
    return documents.where(keep)


def _dot(left: Any, right: Any) -> Any:
    # Not `@`, which would start BLAS's threads in the web server.
    return np.einsum("i,i", left, right)
