"""Saved answers of language models, alone and with the engine, on types that nobody has taught.

python -m benchmarks.language_models FOLDER ANSWERS.jsonl...
"""

import argparse
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace

from benchmarks.corpora import Corpus, load_corpus
from extraction.engine.extract import extract
from extraction.engine.locating import locate_record
from extraction.engine.memory import Memory
from extraction.engine.sources import RecordSource
from scoring.comparison import compare_records
from scoring.record_files import read_records
from scoring.records import Record, filled_values
from scoring.schema import Field, Schema


def efficiency(gold: Record, record: Record | None, schema: Schema) -> float:
    """Expected efficiency, with text compared without its punctuation."""

    def loose(field: Field) -> Field:
        return replace(field, compare="loose", columns=tuple(map(loose, field.columns)))

    tally = compare_records(
        gold, record, replace(schema, fields=tuple(map(loose, schema.fields)))
    ).tally
    return tally.correct / (tally.correct + tally.edits or 1)


def report(corpus: Corpus, answers: Path) -> str:
    saved = {each.file: each for each in read_records(answers, corpus.schemas, strict=False)}
    engine, alone, both, boxed = [], [], [], []
    for document in corpus.documents:
        schema, answer = corpus.schema_of(document), saved.get(document.gold.file, Record())
        together = extract(
            schema, document.pages, Memory(), sources=[RecordSource("model", answer)]
        )
        engine.append(efficiency(document.gold, extract(schema, document.pages, Memory()), schema))
        alone.append(efficiency(document.gold, answer, schema))
        both.append(efficiency(document.gold, together, schema))
        located = locate_record(schema, document.pages, answer)
        boxed += [value.box is not None for _, value in filled_values(located)]
    shares = " | ".join(f"{fmean(each):.1%}" for each in (engine, alone, both, boxed))
    return f"| {answers.stem} | {shares} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("answers", type=Path, nargs="+")
    options = parser.parse_args()
    loaded = load_corpus(options.folder)
    print("| Answers | Engine | Model | Both | Answers with a box |\n|---|---|---|---|---|")
    for path in options.answers:
        print(report(loaded, path), flush=True)
