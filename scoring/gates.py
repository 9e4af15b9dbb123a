"""Floors on a report's figures, for failing a build."""

from typing import Any, NamedTuple

from scoring.plugins import Report

_SHORT_NAMES = {
    "precision": "machine.precision",
    "recall": "machine.recall",
    "f1": "machine.f1",
    "accuracy": "machine.accuracy",
    "expected_efficiency": "expected_efficiency.value",
    "efficiency": "efficiency.value",
    "documents": "machine.whole_documents.value",
    "classification": "classification.accuracy",
}


class Gate(NamedTuple):
    """`figure` is a short name or a dotted path in the report. None is the leading figure."""

    figure: str | None
    floor: float


def parse_gate(text: str) -> Gate:
    """`0.9`, `90%`, `recall=0.9` or `machine.fields.total.f1=0.99`."""
    figure, _, given = text.rpartition("=")
    given = given.strip()
    try:
        floor = float(given.removesuffix("%")) / (100 if given.endswith("%") else 1)
    except ValueError:
        floor = -1
    if not 0 <= floor <= 1:
        raise ValueError(f"{given!r} is not a share. Write it like 0.9 or 90%.")
    return Gate(figure.strip() or None, floor)


def gate_failure(gate: Gate, report: Report) -> str | None:
    """Why the report does not pass. A figure with no data fails: nothing shows that it is met."""
    leading = "classification" if report["classification"] and not report["machine"] else "f1"
    name = gate.figure or leading
    path = _SHORT_NAMES.get(name.lower().replace("-", "_"), name)
    value = _find(report, path)
    if not isinstance(value, int | float):
        return f"{path} has no data, or is not a figure of the report ({', '.join(_SHORT_NAMES)})."
    # A floor of 90% must not trip on 0.8999999999999999.
    return f"{path} is {value:.6g}, under {gate.floor:g}." if value < gate.floor - 1e-12 else None


def _find(data: Any, path: str) -> Any:
    if isinstance(data, list):
        data = {str(index): item for index, item in enumerate(data)}
    if not isinstance(data, dict):
        return None
    if path in data:
        return data[path]
    # A column's path has a dot of its own, so the longest key wins.
    key = max((key for key in data if path.startswith(f"{key}.")), key=len, default=None)
    return None if key is None else _find(data[key], path[len(key) + 1 :])
