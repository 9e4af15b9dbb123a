"""Everything that one field of one document might be, with the evidence for each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from extraction.engine.candidates.candidate import PROPOSED_BY, Candidate
from extraction.engine.candidates.pool import CandidatePool
from extraction.engine.candidates.printed import MemorySource, PrintSource
from extraction.engine.candidates.search import FieldSearch
from extraction.engine.evidence.columns import Features, columns
from extraction.engine.evidence.label_classes import announced
from extraction.engine.evidence.names import towns_in
from extraction.engine.evidence.parties import is_debited
from extraction.engine.evidence.places import Place
from extraction.engine.ranking.base import base_scores, fixed_scores, scorer_name
from extraction.engine.sources import Source
from scoring.schema import FieldRole, FieldType

_FEWEST_LISTED, _MOST_LISTED = 20, 40
# In log-odds. Training hardly ever lifts a candidate by more.
_WITHIN_REACH = 10.0
_ALWAYS: tuple[Source, ...] = (PrintSource(), MemorySource())
_PARTIES = (FieldRole.SUPPLIER, FieldRole.BUYER)
_OF_A_PARTY = (FieldRole.SUPPLIER_TAX_ID, FieldRole.BANK_ACCOUNT)


@dataclass
class Shortlist:
    """The first candidates are in print, one for each of `places`. The last is "empty"."""

    candidates: list[Candidate]
    places: list[Place]
    # Each feature's row in `table`, which has a column for each candidate and ends in zeros.
    rows: dict[str, int]
    table: np.ndarray
    # Each candidate's log-odds against "none of these", before a trained model.
    prior: np.ndarray
    # What the field was sought as. An identifier is a code, even in a field of text.
    kind: FieldType

    def feature(self, name: str) -> np.ndarray:
        return self.table[self.rows.get(name, -1)]

    def features(self, names: Sequence[str]) -> np.ndarray:
        """A row for each candidate, and a column for each name."""
        return self.table.take([self.rows.get(name, -1) for name in names], axis=0).T

    def describe(self, at: int) -> dict[str, float]:
        return dict(zip(self.rows, self.table[:-1, at].tolist(), strict=True))

    def add(self, features: Features) -> None:
        """Each new feature has a value for the first candidates, and is zero for the rest."""
        block = np.zeros((len(features) + 1, len(self.candidates)), np.float32)
        for at, (name, column) in enumerate(features.items()):
            self.rows[name] = len(self.table) - 1 + at
            block[at, : len(column)] = column
        self.table = np.vstack([self.table[:-1], block])


def shortlist_for(search: FieldSearch, sources: Sequence[Source] = ()) -> Shortlist:
    """The likeliest candidates of all the sources, scored by the base model and by memory."""
    full = all_candidates(search, sources)
    printed = len(full.places)
    # The base model knows print, and nothing of what memory or an outside source brings.
    is_read = np.array([bool(c.span) or c.source in (None, "computed") for c in full.candidates])
    base = base_scores(scorer_name(search.field, search.kind), full.features, is_read)
    scores = base + full.prior
    kept = [*_within_reach(scores[:printed]), *range(printed, len(scores))]
    candidates = [full.candidates[at] for at in kept]
    places = [full.places[at] for at in kept if at < printed]
    shortlist = Shortlist(
        candidates, places, full.rows, full.table[:, kept], scores[kept], search.kind
    )
    added = {"base": base[kept] / 4}
    if search.kind is FieldType.TEXT:
        search.known.mend(search.document.layout, candidates[: len(places)])
        added |= columns(search.known.doubts, candidates[: len(places)])
    shortlist.add(added)
    return shortlist


def all_candidates(search: FieldSearch, sources: Sequence[Source] = ()) -> Shortlist:
    """Every candidate, with only the fixed weights in its prior."""
    found = [c for source in (*_ALWAYS, *sources) for c in source.candidates(search)]
    key, past = search.known.key, search.history
    distinct = {(c.span, key(c.value or "")): c for c in found if c.span}
    printed = _without_own_company(search, list(distinct.values()))
    unprinted = [*_without_own_company(search, [c for c in found if not c.span]), _empty(search)]
    pool, candidates = search.document.pool(printed), printed + unprinted
    features = _evidence(search, pool) if printed else {}
    traits = CandidatePool(unprinted, []).traits()
    shared = {
        "similarity": past.similarity,
        "surprise": past.surprise,
        "garbled": search.document.layout.garbled,
        "often_unfound": past.share(lambda summary: summary.value and not summary.places),
        "often_refused": past.share(lambda summary: summary.refused),
    }
    agreeing = _agreement(search, candidates)
    names = dict.fromkeys([*features, *traits, *shared, *agreeing])
    rows = {name: at for at, name in enumerate(names)}
    table = np.zeros((len(rows) + 1, len(candidates)), np.float32)
    table[: len(features), : len(printed)] = list(features.values())
    for name, column in traits.items():
        table[rows[name], len(printed) :] = column
    for name, value in (shared | agreeing).items():
        table[rows[name]] = value
    return Shortlist(
        candidates, pool.places, rows, table, fixed_scores(search, rows, table), search.kind
    )


def _evidence(search: FieldSearch, pool: CandidatePool) -> Features:
    document, role, past = search.document, search.field.role, search.history
    features = document.evidence(pool, search.kind).features(search.labels)
    features |= past.agreement(pool.places) | search.known.features(pool.candidates)
    if search.kind is FieldType.TEXT:
        features |= document.text_evidence.features(pool.candidates)
    if search.kind is FieldType.TEXT and role in _PARTIES:
        features |= document.party_evidence.of_names(pool.candidates)
        other = FieldRole.BUYER if role is FieldRole.SUPPLIER else FieldRole.SUPPLIER
        features["other_party"] = features[f"in {other} block"]
    elif role in _OF_A_PARTY:
        features |= document.party_evidence.of_codes(pool.candidates)
        if role is FieldRole.BANK_ACCOUNT:
            features["debited"] = np.array(list(map(is_debited, pool.candidates)))
    elif search.kind is FieldType.DATE and search.labels.topics and not past.summaries:
        features["only_match"] = _only_match(search, pool)
    is_unknown = search.labels.topics and not (past.summaries or search.labels.examples)
    if search.kind is FieldType.CODE and is_unknown:
        features["unannounced"] = np.maximum(features["label_best"], features["label_heading"]) == 0
    if search.kind is FieldType.CODE and "like_money" in features:
        features["labelled_money"] = features["like_money"] * (features["rival_left"] > 0)
    if role is FieldRole.BUYER and document.own_company.names:
        own = [document.own_company.has(role, c.value or "") for c in pool.candidates]
        features["own_company"] = np.array(own)
    features["known_sender"] = _bar(features, search)
    return features


def _agreement(search: FieldSearch, candidates: list[Candidate]) -> Features:
    """For each outside source that has an answer, which candidates give the same."""
    keys = [c.value and search.known.key(c.value) for c in candidates]
    features: Features = {}
    for candidate, key in zip(candidates, keys, strict=True):
        for name in candidate.traits if candidate.source else ():
            if name.startswith(PROPOSED_BY):
                features[name] = features.get(name, 0) + np.array([key == own for own in keys])
    return features | {"agreed": np.minimum(sum(features.values()), 2)} if features else {}


def _without_own_company(search: FieldSearch, candidates: list[Candidate]) -> list[Candidate]:
    """Without the receiving company's own name and numbers, or any part of the name's line."""
    role, company = search.field.role, search.document.own_company
    if role not in (FieldRole.SUPPLIER, *_OF_A_PARTY) or company == type(company)():
        return candidates
    own = [c for c in candidates if c.value and company.has(role, c.value)]
    parts = [part for candidate in own for part in candidate.span]
    return [
        candidate
        for candidate in candidates
        if candidate not in own
        and not any(
            part.cell is other.cell and part.start < other.end and other.start < part.end
            for part in candidate.span
            for other in parts
        )
    ]


def _only_match(search: FieldSearch, pool: CandidatePool) -> np.ndarray:
    """A type's only date field takes the page's only date, unless that is labelled as another."""
    is_only_field = sum(f.type is FieldType.DATE for f in search.document.schema.scalars) == 1
    return np.array(
        [
            is_only_field
            and c.traits["only"]
            and announced(at.left or at.above).name not in ("due_date", "other_date")
            for c, at in zip(pool.candidates, pool.places, strict=True)
        ]
    )


def _within_reach(scores: np.ndarray) -> list[int]:
    """The candidates that a model could still prefer: few where one is far ahead, else many."""
    close = np.count_nonzero(scores > scores.max(initial=-np.inf) - _WITHIN_REACH)
    count = min(max(int(close), _FEWEST_LISTED), _MOST_LISTED)
    return sorted(np.argsort(-scores, kind="stable")[:count].tolist())


def _bar(features: Features, search: FieldSearch) -> np.ndarray:
    """What a known sender's candidates must clear, so that a likeness in passing is not enough.

    If nothing stands in the usual place the layout may have changed, and a label will do.
    """
    past = search.history
    labelled = np.maximum(features["label_left"], features["label_above"])
    moved = max(1 - 2 * features.get("vote", np.zeros(1)).max(), 0)
    expected = past.trust * past.share(lambda summary: summary.places)
    return expected * (1 - moved * np.minimum(labelled, 1))


def _empty(search: FieldSearch) -> Candidate:
    past = search.history
    layout = search.document.layout
    empty = [summary.value is None for summary in past.summaries]
    return Candidate(
        None,
        traits={
            "empty": 1,
            "empty_on_strip": bool(layout.lines) and layout.lines[0].aspect > 1.6,
            "empty_with_towns": search.field.role is FieldRole.BUYER and towns_in(layout) > 1,
            "required": search.field.required,
            "was_empty": past.trust * past.share(lambda summary: summary.value is None),
            "often_empty": sum(empty) / (len(empty) + 1),
        },
    )
