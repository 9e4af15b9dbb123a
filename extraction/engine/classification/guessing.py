"""Decides a document's type, and whether a person should be asked."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from extraction.engine.classification.features import opening_words
from extraction.engine.classification.hints import hint_evidence
from extraction.engine.classification.model import Classifier
from extraction.engine.text import terms
from reading.pages import Page
from scoring.schema import Schema

THRESHOLD = 0.8
_HINT_SHARPNESS = 1.2
_LEAST_EVIDENCE = 1.0
# A document is like nothing known below this share of an odd example's familiarity.
_STRANGE = 0.8
# A word that this share of a type's examples hold is no sign of another type.
_COMMON = 0.2


@dataclass(frozen=True)
class Guess:
    """`novel` says that the document is like nothing known, whatever the confidence."""

    type: str
    confidence: float
    novel: bool
    probabilities: dict[str, float]


def classify(
    pages: Sequence[Page], schemas: Sequence[Schema], classifier: Classifier | None = None
) -> Guess:
    """One of the `schemas`. Those that the classifier has no examples of are known by hints."""
    words = [term for word in opening_words(pages) for term in terms(word)]
    evidence = hint_evidence(words, schemas)
    hinted = _by_hints(evidence)
    if classifier is None or not any(taught.name in evidence for taught in classifier.types):
        return hinted
    odds, familiarities = classifier.weigh(pages)
    places = {taught.name: at for at, taught in enumerate(classifier.types)}
    probabilities = _softmax({name: float(odds[at]) for name, at in places.items()})
    probabilities = {name: chance for name, chance in probabilities.items() if name in evidence}
    name = max(probabilities, key=probabilities.__getitem__)
    taught, familiarity = classifier.types[places[name]], familiarities[places[name]]
    # A few examples cannot vouch for much, and one type alone wins against nothing.
    confidence = min(probabilities[name], (taught.examples + 1) / (taught.examples + 2))
    if len(places) == 1:
        confidence *= min(1.0, float(familiarity) / max(taught.usual * _STRANGE, 0.3))
    novel = bool(familiarity <= _STRANGE * taught.least)
    guess = Guess(name, round(confidence, 4), novel, probabilities)
    if hinted.type not in places and evidence[hinted.type] >= _LEAST_EVIDENCE / 2:
        # The classifier's odds say nothing about a type that it has never seen.
        shares = classifier.shares(words, places[name])
        unusual = [w if share < _COMMON else "?" for w, share in zip(words, shares, strict=True)]
        is_foreign = hint_evidence(unusual, schemas)[hinted.type] >= _LEAST_EVIDENCE
        is_far = familiarity < _STRANGE * taught.usual
        if novel or (is_foreign and is_far):
            return hinted
        if (is_foreign and familiarity < taught.usual) or (is_far and not hinted.novel):
            return replace(hinted, novel=True)
        return guess
    if hinted.novel or hinted.confidence < THRESHOLD:
        return guess
    if hinted.type == name and probabilities[name] >= THRESHOLD:
        # Teaching must not make it unsure of what the hints alone were sure of.
        return replace(guess, confidence=max(guess.confidence, hinted.confidence), novel=False)
    is_hinted_too = any(schema.hints for schema in schemas if schema.name == name)
    if hinted.type != name and is_hinted_too and familiarity < _STRANGE * taught.usual:
        # The hints speak for another type, and the examples are not close enough to overrule them.
        return replace(hinted if novel else guess, novel=True)
    return guess


def _by_hints(evidence: Mapping[str, float]) -> Guess:
    probabilities = _softmax({name: _HINT_SHARPNESS * found for name, found in evidence.items()})
    name = max(probabilities, key=probabilities.__getitem__)
    confidence = round(min(probabilities[name], 0.95), 4)
    return Guess(name, confidence, evidence[name] < _LEAST_EVIDENCE, probabilities)


def _softmax(odds: Mapping[str, float]) -> dict[str, float]:
    most = max(odds.values())
    shares = {name: math.exp(value - most) for name, value in odds.items()}
    return {name: share / sum(shares.values()) for name, share in shares.items()}
