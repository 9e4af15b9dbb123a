"""Stickler on the files that `evaluate` is given. It totals them, and writes no report."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import create_model
from stickler import ComparableField, ExactComparator, NumericComparator, StructuredModel


def model(name: str, fields: list[dict[str, Any]]) -> Any:
    def declared(field: dict[str, Any]) -> tuple[Any, Any]:
        if field["type"] == "table":
            return list[model(field["name"], field["columns"])], ComparableField()
        if field["type"] in ("amount", "number"):
            return float, ComparableField(comparator=NumericComparator())
        return str, ComparableField(comparator=ExactComparator())

    return create_model(name, __base__=StructuredModel, **{f["name"]: declared(f) for f in fields})


def records(path: Path) -> dict[str, Any]:
    return {each["file"]: each["fields"] for each in map(json.loads, path.read_text().splitlines())}


def main(folder: Path) -> None:
    invoice = model("Invoice", json.loads((folder / "schema.json").read_text())["fields"])
    predictions, right = records(folder / "predictions.jsonl"), 0
    for file, gold in records(folder / "gold.jsonl").items():
        predicted = invoice(**predictions[file])
        result = invoice(**gold).compare_with(predicted, include_confusion_matrix=True)
        right += result["confusion_matrix"]["overall"]["tp"]
    assert right


if __name__ == "__main__":
    main(Path(sys.argv[1]))
