"""The values that people confirmed on a document's neighbours, as candidates and as evidence."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np
from rapidfuzz import fuzz, process

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.spans import find_text
from extraction.engine.candidates.spelling import (
    is_scanned,
    is_slip,
    lexicon_of,
    read_words,
    respelled,
    tidied,
)
from extraction.engine.evidence.columns import Features, Traits
from extraction.engine.evidence.history import FieldHistory
from extraction.engine.evidence.labels import ADDRESS, labels_of
from extraction.engine.layout import Layout, span_text
from extraction.engine.memory import Neighbour
from extraction.engine.text import fold, terms
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import NUMERIC, key_function

# Features named so bear only on confidence. In the ranking they would favour the shortest text.
DOUBT = "doubt: "
_MARKS = re.compile(r"[.,:;]")
_ODD_MARKS = re.compile(r"[^\w\s.,()/&-]|[a-z][A-Z\d]|\s[.,]")
_MAX_SOUGHT = 10
_MAX_UNPRINTED = 4
_SENDERS_OWN = (
    FieldRole.BANK_ACCOUNT,
    FieldRole.SUPPLIER_TAX_ID,
    FieldRole.SUPPLIER_ID,
    FieldRole.CURRENCY,
)


class KnownValues:
    """Values are held by their match key. Amounts, dates and ticks are never carried over."""

    def __init__(
        self, field: Field, past: FieldHistory, is_same_sender: Callable[[Neighbour], bool]
    ) -> None:
        self._field, self.key, self._role = field, cache(key_function(field)), labels_of(field).role
        self._spellings: dict[str, str] = {}
        self._shares: dict[str, float] = defaultdict(float)
        self._unprinted: dict[str, float] = defaultdict(float)
        self._times: Counter[str] = Counter()
        self._readings: Counter[tuple[str, str]] = Counter()
        if (
            field.type in (*NUMERIC, FieldType.DATE, FieldType.FLAG)
            or field.role is FieldRole.DOCUMENT_KIND
        ):
            return
        for at in (-past.weights).argsort(kind="stable"):
            summary, weight = past.summaries[at], past.weights[at]
            if summary.value:
                known = self.key(summary.value)
                self._spellings.setdefault(known, summary.value)
                self._shares[known] += weight
                self._times[known] += 1
                if summary.places:
                    self._readings[self.key(summary.reading or summary.value), known] += 1
                is_given = not summary.places or field.type is FieldType.CHOICE
                if (
                    is_given
                    and past.trust
                    and weight > 0.005
                    and is_same_sender(past.neighbours[at])
                ):
                    self._unprinted[known] += weight * past.trust
        if (
            field.type is FieldType.CODE or self._role.endswith("_number")
        ) and self._role not in _SENDERS_OWN:
            # An identifier that was seen once belongs to that one document.
            self._shares = {k: share for k, share in self._shares.items() if self._times[k] > 1}

    @cached_property
    def _lexicon(self) -> dict[str, str]:
        return lexicon_of(self._spellings.values())

    def in_print(self, layout: Layout) -> list[Candidate]:
        """Print that resembles a confirmed text: as it was read, and in the confirmed spelling."""
        found = {}
        misreadings = {(fold(reading), known) for reading, known in self._readings}
        candidates = []
        for known in sorted(self._shares, key=lambda known: -self._shares[known])[:_MAX_SOUGHT]:
            value = self._spellings[known]
            if fold(value) not in found:
                found[fold(value)] = find_text(layout, value)[:3]
            for _, span in found[fold(value)]:
                text = span_text(span)
                if self.key(text) == known:
                    candidates.append(Candidate(value, span, text))
                    continue
                seen = fold(text) != fold(value) and (fold(text), known) in misreadings
                is_exact = not is_scanned(span)
                if is_exact and not seen and self._readings[self.key(text), self.key(text)]:
                    # People have confirmed this very print as it stands, so it is another name.
                    candidates.append(Candidate(text, span, text))
                    continue
                unlike = not seen and not is_slip(read_words(span), value)
                traits = {"respelled": 1.0, "read_so_before": seen, "unlike": unlike}
                candidates += (
                    Candidate(text, span, text),
                    Candidate(value, span, text, traits, "memory"),
                )
        return candidates

    def unprinted(self) -> list[Candidate]:
        """Values that people gave to this sender's documents though they are not in print."""
        shares = {
            k: share for k, share in self._unprinted.items() if share > 0.02 and k in self._shares
        }
        return [
            Candidate(
                self._spellings[k],
                traits={"unprinted": 1, "was_unprinted": shares[k]},
                source="memory",
            )
            for k in sorted(shares, key=lambda k: -shares[k])[:_MAX_UNPRINTED]
        ]

    def mend(self, layout: Layout, candidates: Sequence[Candidate]) -> None:
        """Correct what OCR probably misread in texts that nobody has confirmed."""
        for candidate in candidates:
            span = candidate.span
            if is_scanned(span) and self.key(candidate.value or "") not in self._shares:
                tidy = tidied(span, accents=layout.has_accents, address=self._role == ADDRESS)
                candidate.value = respelled(span, tidy, self._lexicon)
                candidate.source = None if candidate.value == tidy else "memory"

    def doubts(self, candidate: Candidate) -> Traits:
        """Signs that a mended text is still misread."""
        value, is_new = candidate.value or "", self.key(candidate.value or "") not in self._shares
        doubts = [1 - confidence for _, confidence in read_words(candidate.span)]
        signs = {
            "weak words": sum(doubt > 0.02 for doubt in doubts),
            "unconfirmed reading": is_new * sum(doubts),
            "altered": value != candidate.text,
            "new words": sum(len(word) > 2 and word not in self._lexicon for word in terms(value)),
            "new marks": is_new * len(_MARKS.findall(value)),
            "odd marks": len(_ODD_MARKS.findall(value)),
        }
        return {DOUBT + name: float(sign) for name, sign in signs.items()}

    def features(self, candidates: Sequence[Candidate]) -> Features:
        if not self._shares or not candidates:
            return {}
        keys = [self.key(candidate.value or "") for candidate in candidates]
        features = {
            "known": np.array([key in self._shares for key in keys], float),
            "known_share": np.array([self._shares.get(key, 0.0) for key in keys]),
            "known_times": np.log1p([self._times[key] for key in keys]),
        }
        if self._field.type is not FieldType.TEXT:
            return features
        pairs = list(zip([self.key(candidate.text) for candidate in candidates], keys, strict=True))
        read_so = Counter(reading for reading, _ in self._readings.elements())
        known, times = list(self._times), np.array(list(self._times.values()))
        # Where people have confirmed several spellings of one text, the commonest is the likeliest.
        alike = process.cdist(known, known, scorer=fuzz.ratio) >= 90
        leads = dict(zip(known, times / (alike @ times + 0.5), strict=True))
        nearest = process.cdist([read for read, _ in pairs], known, scorer=fuzz.ratio).max(axis=1)
        likeness = np.array([100 if read == key else fuzz.ratio(read, key) for read, key in pairs])
        return features | {
            "reading_share": np.array([self._readings[p] / (read_so[p[0]] + 0.5) for p in pairs]),
            "known_lead": np.array([leads.get(key, 0.0) for key in keys]),
            "known_near": np.maximum(nearest - 70, 0) / 30,
            "respelling": 10 - likeness / 10,
            "nearest_known": features["known"] * (likeness >= nearest - 0.01),
        }
