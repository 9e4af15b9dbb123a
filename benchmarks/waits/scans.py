"""Scanned receipts from upload to review, beside stock RapidOCR doing the OCR alone."""

import json
import sys
from pathlib import Path

from benchmarks.corpora import load_schemas
from benchmarks.reading import gold_found
from benchmarks.waits.bench import Bench, Installation, show
from benchmarks.waits.intake import upload
from benchmarks.waits.meter import measure_command
from scoring.record_files import read_records

SCANS = "receipts"


def run(bench: Bench) -> None:
    found = []
    for count in bench.sizes(20):
        with bench.installation(SCANS) as service:
            files, kind = bench.files(SCANS, count), bench.schema(SCANS)["name"]
            ours = upload(service, files, document_type=kind)
            our_words = _stored_words(service)
        output = bench.folder() / "words.json"
        command = [sys.executable, "-m", "benchmarks.waits.rapidocr_peer", output]
        theirs = measure_command([*command, *bench.paths(SCANS, count)], prints_seconds=True)
        show("Scanned receipts", "API", f"{count}", ours, "RapidOCR", theirs)
        corpus, their_words = bench.corpora / SCANS, json.loads(output.read_bytes())
        found.append(
            f"In {count} receipts, Touchpoint's words hold {_share_found(corpus, our_words)} of "
            f"the gold values, and RapidOCR's {_share_found(corpus, their_words)}."
        )
    print("", *found, sep="\n", flush=True)


def _stored_words(service: Installation) -> dict[str, list[str]]:
    words = {}
    for document in service.api.get("documents/?page_size=1000").json()["results"]:
        page = service.api.get(f"documents/{document['id']}/pages/1/words/").json()
        words[document["file"]] = [word["text"] for word in page["words"]]
    return words


def _share_found(corpus: Path, words: dict[str, list[str]]) -> str:
    (schema,) = load_schemas(corpus)
    gold = read_records(corpus / "gold.jsonl", [schema], strict=True)
    counts = [gold_found(each, schema, words[each.file]) for each in gold if each.file in words]
    found, wanted = map(sum, zip(*counts, strict=True))
    return f"{found} of {wanted} ({found / wanted:.1%})"
