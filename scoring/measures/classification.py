"""How well documents were sorted into types."""

from collections import Counter
from collections.abc import Mapping, Sequence

from scoring.measures.blocks import Block, averages_block
from scoring.measures.confidence import confidence_block, roc_block
from scoring.measures.intervals import wilson
from scoring.measures.outcomes import ratios

Answers = Mapping[tuple[str, str | None, float | None], int]
"""How many documents had each true type, predicted type (None: no answer) and confidence."""


def classification_block(answers: Answers, classes: Sequence[str], truth: str) -> Block | None:
    """`classes` are the types that could be chosen; those that never occur are not listed.

    The matrix has a row for each true type and a column for each predicted one, in the order of
    `labels`. Documents with no answer are in `unanswered`, row by row.
    """
    documents = sum(answers.values())
    if not documents:
        return None
    pairs: Counter[tuple[str, str | None]] = Counter()
    confidences: Counter[tuple[float, bool]] = Counter()
    for (gold, predicted, confidence), times in answers.items():
        pairs[gold, predicted] += times
        if predicted is not None and confidence is not None:
            confidences[confidence, gold == predicted] += times
    seen = {label for pair in pairs for label in pair if label is not None}
    labels = [name for name in classes if name in seen] + sorted(seen.difference(classes))
    choices = len(seen.union(classes))
    by_class = {
        label: _class_block(label, pairs, documents) | _one_against_rest(label, answers, choices)
        for label in labels
    }
    right = sum(pairs[label, label] for label in labels)
    commonest = max(labels, key=lambda label: by_class[label]["support"])
    areas = [block["auc"] for block in by_class.values() if block["auc"] is not None]
    return {
        "accuracy": right / documents,
        "interval": list(wilson(right / documents, documents)),
        "baseline": {"label": commonest, "accuracy": by_class[commonest]["support"] / documents},
        "labels": labels,
        "confusion": [[pairs[gold, predicted] for predicted in labels] for gold in labels],
        "unanswered": [pairs[gold, None] for gold in labels],
        "classes": by_class,
        "averages": averages_block(by_class.values()),
        "macro_auc": sum(areas) / len(areas) if areas else None,
        "confidence": confidence_block(confidences, true_values=documents, published=documents),
        "documents": documents,
        "truth": truth,
    }


def _class_block(label: str, pairs: Counter[tuple[str, str | None]], documents: int) -> Block:
    tp = pairs[label, label]
    support = sum(times for (gold, _), times in pairs.items() if gold == label)
    fp = sum(times for (_, predicted), times in pairs.items() if predicted == label) - tp
    counts = {"tp": tp, "fp": fp, "fn": support - tp, "tn": documents - support - fp}
    return {**counts, **ratios(counts), "support": support}


def _one_against_rest(label: str, answers: Answers, choices: int) -> Block:
    """A record holds only the chosen type's confidence, so the others share the rest equally."""
    scores: Counter[tuple[float, bool]] = Counter()
    for (gold, predicted, confidence), times in answers.items():
        if predicted is not None and confidence is not None:
            score = confidence if predicted == label else (1 - confidence) / max(1, choices - 1)
            # Rounded, or 1 - 0.7 would not tie with 0.3.
            scores[round(score, 15), gold == label] += times
    return roc_block(scores)
