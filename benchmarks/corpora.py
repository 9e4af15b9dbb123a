"""Loads a corpus for a benchmark, keeping the words that were read between runs.

A corpus is a folder with `documents/`, `gold.jsonl` and, unless it holds invoices, `schema.json`.
`python -m benchmarks.corpora FOLDER...` reads corpora ahead of time. Delete the cache after a
change to reading.
"""

import argparse
import json
import os
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from reading.limits import Limits
from reading.media import identify
from reading.pages import Page
from reading.read import read_pages
from scoring.builtin_types import BUILTIN_TYPES
from scoring.record_input import read_record
from scoring.records import Record
from scoring.schema import Schema, parse_schema

USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("TOUCHPOINT_WORDS_CACHE") or USER_CACHE / "touchpoint" / "words")


@dataclass(frozen=True)
class Document:
    path: Path
    gold: Record
    pages: list[Page]
    # Other right values, by field.
    accept: dict[str, list[str]] = field(default_factory=dict)
    # What is scored, where that is not just what this document's gold mentions.
    scope: frozenset[str] | None = None


@dataclass(frozen=True)
class Corpus:
    name: str
    schemas: list[Schema]
    documents: list[Document]

    @property
    def schema(self) -> Schema:
        """The type of a corpus that has only one."""
        (schema,) = self.schemas
        return schema

    def schema_of(self, document: Document) -> Schema:
        named = (schema for schema in self.schemas if schema.name == document.gold.type)
        return next(named, self.schemas[0])


def load_corpus(folder: Path, cache: Path = CACHE, *, first: int | None = None) -> Corpus:
    """The corpus, or only its `first` documents, in the order of its gold file."""
    schemas = load_schemas(folder)
    documents = []
    for line in (folder / "gold.jsonl").read_bytes().splitlines()[:first]:
        given = json.loads(line)
        known = {field.name for schema in schemas for field in schema.fields}
        given["fields"] = {k: v for k, v in given.get("fields", {}).items() if k in known}
        gold = read_record(given, schemas, strict=True)
        path = folder / "documents" / gold.file
        pages = cached_pages(path, cache / folder.name)
        documents.append(Document(path, gold, pages, given.get("accept", {})))
    return Corpus(folder.name, schemas, documents)


def load_schemas(folder: Path) -> list[Schema]:
    path = folder / "schema.json"
    if not path.exists():
        return [BUILTIN_TYPES["invoice"]]
    data = json.loads(path.read_bytes())
    return [parse_schema(one) for one in (data if isinstance(data, list) else [data])]


def cached_pages(path: Path, cache: Path) -> list[Page]:
    kept = cache / f"{path.name}.msgpack"
    if kept.exists():
        return msgspec.msgpack.decode(kept.read_bytes(), type=list[Page])
    pages = read_file(path)
    cache.mkdir(parents=True, exist_ok=True)
    partial = kept.with_suffix(f".{os.getpid()}")
    partial.write_bytes(msgspec.msgpack.encode(pages))
    partial.replace(kept)
    return pages


def read_file(path: Path) -> list[Page]:
    content = path.read_bytes()
    return read_pages(content, identify(content), Limits())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Read corpora into the cache of words.")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, default=CACHE)
    arguments = parser.parse_args()
    for folder in arguments.folders:
        corpus = load_corpus(folder, arguments.cache)
        print(f"{corpus.name}: {len(corpus.documents)} documents", flush=True)
