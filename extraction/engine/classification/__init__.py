"""Sorts documents into types: by the types' hints at first, then by confirmed examples."""

from extraction.engine.classification.guessing import THRESHOLD, Guess, classify
from extraction.engine.classification.model import Classifier, dump_classifier, load_classifier
from extraction.engine.classification.training import train_classifier

__all__ = [
    "THRESHOLD",
    "Classifier",
    "Guess",
    "classify",
    "dump_classifier",
    "load_classifier",
    "train_classifier",
]
