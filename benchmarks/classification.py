"""Macro F1 of the classifier on documents that it was not taught, beside a plain baseline.

python -m benchmarks.classification CORPUS...
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline

from benchmarks.corpora import CACHE, Corpus, Document, load_corpus
from extraction.engine.classification import THRESHOLD, Guess, classify, train_classifier
from extraction.engine.examples import Example

RESAMPLES = 500


def cross_validate(corpus: Corpus, folds: int, seed: int) -> tuple[list[Guess], list[str]]:
    """The classifier's and the baseline's answer for each document, from the other folds."""
    documents = corpus.documents
    types = [document.gold.type for document in documents]
    guesses, baseline = {}, {}
    for taught, held in StratifiedKFold(folds, shuffle=True, random_state=seed).split(types, types):
        examples = [Example(at, documents[at].pages, documents[at].gold) for at in taught]
        classifier = train_classifier(examples)
        guesses |= {at: classify(documents[at].pages, corpus.schemas, classifier) for at in held}
        plain = make_pipeline(
            TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10, class_weight="balanced")
        )
        plain.fit([text_of(documents[at]) for at in taught], [types[at] for at in taught])
        answers = plain.predict([text_of(documents[at]) for at in held])
        baseline |= dict(zip(held, answers, strict=True))
    order = range(len(documents))
    return [guesses[at] for at in order], [baseline[at] for at in order]


def text_of(document: Document) -> str:
    return " ".join(word.text for page in document.pages for word in page.words)


def macro_f1(truth: np.ndarray, runs: np.ndarray, chosen: Sequence[int] | np.ndarray) -> float:
    """Over the chosen documents, with the answers of all the runs pooled."""
    return f1_score(np.tile(truth[chosen], len(runs)), runs[:, chosen].ravel(), average="macro")


def with_interval(truth: np.ndarray, runs: np.ndarray, chosen: range) -> str:
    draws = np.random.default_rng(0).choice(chosen, (RESAMPLES, len(chosen)))
    low, high = np.quantile([macro_f1(truth, runs, draw) for draw in draws], [0.025, 0.975])
    return f"{macro_f1(truth, runs, chosen):.3f} ({low:.2f} to {high:.2f})"


def report(corpus: Corpus, folds: int, repeats: int) -> None:
    names = sorted(schema.name for schema in corpus.schemas)
    truth = np.array([names.index(document.gold.type or "") for document in corpus.documents])
    runs = [cross_validate(corpus, folds, seed) for seed in range(repeats)]
    ours = np.array([[names.index(guess.type) for guess in guesses] for guesses, _ in runs])
    theirs = np.array([[names.index(name) for name in answers] for _, answers in runs])
    count = len(truth)
    print(f"{corpus.name}: {count} documents, {folds} folds, {repeats} shuffles")
    for part, chosen in (("all", range(count)), ("second half", range(count // 2, count))):
        print(f"  {part}: macro F1 {with_interval(truth, ours, chosen)}", end="")
        print(f", TF-IDF with logistic regression {with_interval(truth, theirs, chosen)}")
    guesses = [guess for run, _ in runs for guess in run]
    right = (ours == truth).ravel()
    sure = np.array([guess.confidence >= THRESHOLD and not guess.novel for guess in guesses])
    confidence = np.mean([guess.confidence for guess in guesses])
    print(f"  accuracy {right.mean():.1%}, mean confidence {confidence:.1%}")
    print(f"  not sent to a person: {sure.mean():.1%}, of which right: {right[sure].mean():.1%}")

    started = time.process_time()
    classifier = train_classifier([Example(0, each.pages, each.gold) for each in corpus.documents])
    trained = time.process_time()
    for document in corpus.documents:
        classify(document.pages, corpus.schemas, classifier)
    each = (time.process_time() - trained) / count
    print(f"  CPU: {trained - started:.1f} s to train on all, {each * 1000:.1f} ms a document")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Cross-validate the classifier.")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, default=CACHE)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    for folder in arguments.folders:
        report(load_corpus(folder, arguments.cache), arguments.folds, arguments.repeats)
