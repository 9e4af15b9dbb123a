"""Fits the base model on generated documents, and writes `extraction/engine/base_model.json`.

    python -m extraction.generator.fit [--invoices N] [--only SCORER...]

Run it after changing a feature, a word list or the generator.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from multiprocessing import Pool
from pathlib import Path

import msgspec
import numpy as np
from scipy import sparse

from extraction.engine.candidates.document import DocumentIndex
from extraction.engine.candidates.search import FieldSearch
from extraction.engine.candidates.shortlist import all_candidates
from extraction.engine.ranking.base import (
    BASE_MODEL,
    FIXED_FEATURES,
    RERANKED,
    Scorer,
    base_model,
    scorer_name,
    with_standing,
)
from extraction.engine.ranking.boosting import fit_forest
from extraction.engine.ranking.fitting import fit_linear
from extraction.engine.ranking.trees import Forest
from extraction.engine.text import fold
from extraction.generator import Generated, Kind, generate
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import NUMERIC, key_function

# Tests and benchmarks use the seeds below this.
FIRST_SEED = 1_000_000
# For each invoice.
_SHARES: dict[Kind, float] = {"invoice": 1, "receipt": 0.3, "form": 0.35}
_ADDRESS = Field("address", FieldType.TEXT, role=FieldRole.NONE)
# Generated documents are tidier than real ones, so no one feature may carry too much.
_PENALTY, _TREES, _DEPTH, _RATE = 2.0, 60, 4, 0.08
_DROPPED, _ALWAYS = 0.2, ("empty", "printed", "size", "line", "length", "characters")
# Where a value stands and what else is near it say more about the generator than about documents.
_INCIDENTAL = re.compile(
    r"(?:right|heading|beside|above): (?:word|other_|contact)|elsewhere |"
    r"(?:x0|x1|y|line|size|repeats|left_words|under_figure|in_window|last_page|gap_above)$"
)
_LEAST_WEIGHT = 0.03


@dataclass
class Sample:
    """One field of one document: a row of features for each candidate, and which are right."""

    names: list[str]
    table: sparse.coo_array
    prior: np.ndarray
    right: np.ndarray


def samples_of(generated: Generated, only: Sequence[str]) -> Iterator[tuple[str, Sample]]:
    document, truth = DocumentIndex(generated.pages, generated.schema), generated.record.fields
    for field in (*generated.schema.scalars, _ADDRESS):
        search = FieldSearch(document, field)
        name = scorer_name(field, search.kind)
        if field.name not in truth or (only and name not in only):
            continue
        found, value = all_candidates(search), truth[field.name]
        key = key_function(field) if field.type in NUMERIC else _shape_of_text
        wanted = value and key(value.value)
        right = np.array([(c.value and key(c.value)) == wanted for c in found.candidates])
        if field.role is FieldRole.DUE_DATE and not right.any():
            # It follows from the terms, and is then put in the place of "empty".
            right[-1] = True
        if right.any():
            names = [name for name in found.rows if name not in FIXED_FEATURES]
            yield name, Sample(names, sparse.coo_array(found.features(names)), found.prior, right)


def _shape_of_text(text: str) -> str:
    """A misread letter does not make the place wrong. Punctuation at either end does."""
    blurred = fold(text).translate(str.maketrans("0l158nc", "oiisbre"))
    return f"{text[:1].isalnum()}{blurred}{text[-1:] in ',:;-'}"


def _with_gaps(sample: Sample, random: np.random.Generator) -> Sample:
    """The sample without some of its features, as when a real page lacks their evidence."""
    kept = (random.random(len(sample.names)) > _DROPPED) | np.isin(sample.names, _ALWAYS)
    table = sample.table.copy()
    table.data *= kept[table.col]
    return replace(sample, table=table)


def fit_scorer(samples: Sequence[Sample]) -> Scorer:
    random = np.random.default_rng(0)
    samples = [*samples, *(_with_gaps(sample, random) for sample in samples)]
    names = np.array(sorted({name for sample in samples for name in sample.names}))
    rows = sparse.vstack([_aligned(sample, names) for sample in samples], "csr", np.float64)
    prior = np.concatenate([sample.prior for sample in samples])
    right = np.concatenate([sample.right for sample in samples])
    sizes = [len(sample.right) for sample in samples]
    groups = np.repeat(np.arange(len(samples)), sizes)
    penalties = np.array([_PENALTY * (1 + 7 * bool(_INCIDENTAL.match(name))) for name in names])
    weights = fit_linear(rows, prior, right, groups, penalties, steps=120)
    kept = np.flatnonzero(np.abs(weights) >= _LEAST_WEIGHT)
    rows, weights = rows[:, kept], weights[kept].round(2)
    scores, starts = rows @ weights, np.cumsum([0, *sizes[:-1]])
    best = [
        start + np.argsort(-scores[start : start + size], kind="stable")[:RERANKED]
        for start, size in zip(starts, sizes, strict=True)
    ]
    listed, bounds = np.concatenate(best), np.cumsum([len(own) for own in best])[:-1]
    tables = np.split(rows[listed].astype(np.float32).toarray(), bounds)
    stacked = np.vstack(
        [with_standing(t, scores[own]) for t, own in zip(tables, best, strict=True)]
    )
    forest = fit_forest(
        stacked, right[listed], groups=groups[listed], baseline=(scores + prior)[listed],
        trees=_TREES, depth=_DEPTH, rate=_RATE,
    )  # fmt: skip
    thresholds, leaves = (np.round(own, 3).tolist() for own in (forest.thresholds, forest.leaves))
    return Scorer(
        dict(zip(names[kept].tolist(), weights.tolist(), strict=True)),
        Forest(_DEPTH, forest.columns, thresholds, leaves) if leaves else None,
    )


def _aligned(sample: Sample, names: np.ndarray) -> sparse.csr_array:
    table, columns = sample.table, np.searchsorted(names, sample.names)
    return sparse.csr_array(
        (table.data, (table.row, columns[table.col])), (table.shape[0], len(names))
    )


def _sampled(kind: Kind, seed: int, only: Sequence[str]) -> list[tuple[str, Sample]]:
    return list(samples_of(generate(seed, kind=kind), only))


def fit(invoices: int, only: Sequence[str] = ()) -> dict[str, Scorer]:
    documents = [
        (kind, FIRST_SEED + at, only)
        for kind, share in _SHARES.items()
        for at in range(round(invoices * share))
    ]
    samples: dict[str, list[Sample]] = defaultdict(list)
    with Pool() as pool:
        for name, sample in chain(*pool.starmap(_sampled, documents, chunksize=25)):
            samples[name].append(sample)
        return dict(zip(samples, pool.map(fit_scorer, samples.values(), 1), strict=True))


def write(scorers: dict[str, Scorer], path: Path = BASE_MODEL) -> None:
    lines = (
        b'"%s": %s' % (name.encode(), msgspec.json.encode(own))
        for name, own in sorted(scorers.items())
    )
    path.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Fit the base model on generated documents.")
    parser.add_argument("--invoices", type=int, default=2000)
    parser.add_argument("--only", nargs="+", default=(), metavar="SCORER", help="keep the others")
    arguments = parser.parse_args()
    kept = base_model() if arguments.only else {}
    write(kept | fit(arguments.invoices, arguments.only))
