"""Measures reading: speed, and how much of the truth is found in the words read.

    python -m benchmarks.reading CORPORA [scans] [print] [pdfs] [second-look]

`scans` reads photographed and scanned corpora, `print` reads PDF pages as if they were scanned,
and both run stock RapidOCR beside Touchpoint, taking turns page by page on one thread.
`second-look` extracts receipts, with nothing taught, before and after their second look.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from PIL import ImageFilter

from benchmarks.corpora import load_corpus, load_schemas, read_file
from extraction.engine.extract import extract
from extraction.engine.memory import Memory
from reading.limits import Limits
from reading.media import PDF, identify
from reading.read import look_again, read_pages
from reading.render import encode_image, render_page
from scoring.record_files import read_records
from scoring.records import Record
from scoring.schema import FieldType, Schema
from scoring.values import match_key

Case = tuple[bytes, Callable[[list[str]], tuple[int, int]]]
"""An image file, and a function from the words read to how many things were found, of how many."""


def touchpoint_words(content: bytes) -> list[str]:
    pages = read_pages(content, identify(content), Limits())
    return [word.text for page in pages for word in page.words]


def stock_words(content: bytes) -> list[str]:
    return " ".join(_stock()(content).txts or ()).split()


@cache
def _stock() -> Any:
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    return RapidOCR(params={"Global.log_level": "error", **threads})


READERS = {"Touchpoint": touchpoint_words, "RapidOCR": stock_words}


def gold_found(gold: Record, schema: Schema, words: list[str]) -> tuple[int, int]:
    """Texts and codes must appear verbatim, case and spaces aside; amounts, by their digits."""
    text = "".join(words).casefold()
    digits = re.sub("[.,]", "", text)
    values = [(field, gold.fields.get(field.name)) for field in schema.scalars]
    for table in schema.tables:
        for row in gold.tables.get(table.name, []):
            values += [(column, row.cells.get(column.name)) for column in table.columns]
    found = []
    for field, value in values:
        if value and field.type is FieldType.AMOUNT:
            found.append(re.sub(r"\D", "", value.value) in digits)
        elif value and field.type in (FieldType.TEXT, FieldType.CODE):
            found.append("".join(value.value.split()).casefold() in text)
    return sum(found), len(found)


def scans(folder: Path, part: slice) -> Iterator[Case]:
    (schema,) = load_schemas(folder)
    for gold in list(read_records(folder / "gold.jsonl", [schema], strict=True))[part]:
        content = (folder / "documents" / gold.file).read_bytes()
        yield content, lambda words, gold=gold: gold_found(gold, schema, words)


def printed(folder: Path, part: slice, longest_side: int) -> Iterator[Case]:
    """First pages drawn, blurred and saved as JPEG. The PDF's own words are the truth."""
    for path in sorted((folder / "documents").glob("*.pdf"))[part]:
        page = read_file(path)[0]
        picture = render_page(path.read_bytes(), PDF, page, longest_side=longest_side)
        truth = Counter(word.text for word in page.words if any(map(str.isalnum, word.text)))
        content = encode_image(picture.filter(ImageFilter.GaussianBlur(0.5)))
        yield content, lambda words, truth=truth: ((truth & Counter(words)).total(), truth.total())


def compare(title: str, cases: Iterable[Case]) -> None:
    totals: dict[str, Counter[str]] = {name: Counter() for name in READERS}
    for number, (content, judge) in enumerate(cases):
        for name, reader in READERS.items():
            if number == 0:
                reader(content)
            cpu, wall = time.process_time(), time.perf_counter()
            words = reader(content)
            cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
            found, wanted = judge(words)
            totals[name].update(
                {"pages": 1, "cpu": cpu, "wall": wall, "found": found, "of": wanted}
            )
    for name, total in totals.items():
        print(
            f"{title}, {name}: {total['pages']} pages, {total['cpu'] / total['pages']:.2f} CPU s "
            f"and {total['wall'] / total['pages']:.2f} s a page, found {total['found']} of "
            f"{total['of']} ({total['found'] / total['of']:.1%})",
            flush=True,
        )


def time_pdfs(folder: Path) -> None:
    times: dict[str, list[float]] = {"all": [], "text only": []}
    for path in sorted((folder / "documents").glob("*.pdf")):
        start = time.process_time()
        pages = read_file(path)
        times["all"].append(time.process_time() - start)
        if all(page.source == "text" for page in pages):
            times["text only"].append(times["all"][-1])
    for title, seconds in times.items():
        mean, median = sum(seconds) / len(seconds), sorted(seconds)[len(seconds) // 2]
        print(
            f"{folder.name}, {title}: {len(seconds)} documents, "
            f"mean {mean * 1000:.0f} and median {median * 1000:.0f} CPU ms"
        )


def second_look(folder: Path, part: slice) -> None:
    corpus, total = load_corpus(folder, first=part.stop), Counter[str]()

    def right(record: Record, gold: Record) -> set[str]:
        pairs = (
            (f, record.fields.get(f.name), gold.fields.get(f.name)) for f in corpus.schema.scalars
        )
        return {
            f.name
            for f, a, b in pairs
            if a and b and match_key(f, a.value) == match_key(f, b.value)
        }

    for document in corpus.documents[part.start - (part.stop or 0) :]:
        content, before = (
            document.path.read_bytes(),
            extract(corpus.schema, document.pages, Memory()),
        )
        boxes = [value.box for value in before.fields.values() if value and value.box]
        start = time.process_time()
        pages = [look_again(content, identify(content), page, boxes) for page in document.pages]
        total["CPU ms"] += round(1000 * (time.process_time() - start))
        after = before if pages == document.pages else extract(corpus.schema, pages, Memory())
        old, new = right(before, document.gold), right(after, document.gold)
        total.update(documents=1, changed=after is not before, values=len(corpus.schema.scalars))
        total.update(before=len(old), after=len(new), mended=len(new - old), broken=len(old - new))
    print(f"{folder.name}, second look: {dict(total)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the speed and accuracy of reading.")
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", default=["scans", "print", "pdfs"])
    parser.add_argument("--scans", nargs="+", default=["receipts", "french-invoices"])
    parser.add_argument("--last", type=int, default=40, help="documents, from a corpus's end")
    parser.add_argument("--skip", type=int, default=0, help="leave out so many at the very end")
    options = parser.parse_args()
    part = slice(-options.last - options.skip, -options.skip or None)
    invoices = options.corpora / "ad-invoices"
    if "scans" in options.parts:
        for name in options.scans:
            compare(name, scans(options.corpora / name, part))
    if "print" in options.parts:
        compare("Dense print at 200 dpi", printed(invoices, slice(-4, None), 2200))
        compare("Small print at 100 dpi", printed(invoices, slice(-4, None), 1100))
    if "second-look" in options.parts:
        second_look(options.corpora / "receipts", part)
    if "pdfs" in options.parts:
        time_pdfs(invoices)


if __name__ == "__main__":
    main()
