"""Gives saved responses to their documents. No vendor's response holds the file's name."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from scoring.formats.common import DocumentNames, Notes
from scoring.formats.vendors.mapping import Mapping
from scoring.formats.vendors.responses import Response
from scoring.records import RecordError


class Saved(NamedTuple):
    """`file` is the document's name where it was given, and `path` the response's own."""

    place: str
    path: str
    file: str | None
    response: Response


def saved_records(
    saved: list[Saved], mapping: Mapping, documents: DocumentNames, notes: Notes, name: str
) -> Iterator[tuple[str, Any]]:
    whole: list[tuple[str, Saved]] = []
    parts: dict[str, Response] = {}
    bases = Counter(PurePosixPath(each.path).name for each in saved)
    for each in saved:
        file = each.file or _document(each, documents, bases)
        if each.response.is_part and file in parts:
            parts[file].extend(each.response)
            continue
        if each.response.is_part:
            parts[file] = each.response
        whole.append((file, each))
    failures = []
    for file, (place, _, _, response) in whole:
        if response.is_cut_short:
            response.failure = "The response has a NextToken: save its further parts in one list"
        where = f"{name}, {place}".rstrip(", ")
        if response.failure:
            failures.append((where, response.failure.rstrip(".") + "."))
        else:
            notes.problems += ((where, warning) for warning in response.warnings)
            notes.sources[file] = response.source
            yield place or "the response", mapping.record(response, file)
    if failures and len(failures) == len(whole):
        raise RecordError("{}: {}".format(*failures[0]))
    notes.problems += failures
    unmapped, is_all = mapping.unmapped()
    if is_all:
        offered = sorted({found.name for each in saved for found in each.response.fields})
        raise RecordError(
            f"{name}: Nothing in the responses is mapped to a field. Give a mapping such as "
            f'{{"{unmapped[0]}": "NAME"}}. They have: {", ".join(offered[:40])}.'
        )
    if unmapped:
        notes.problems.append((name, f"Nothing is mapped to: {', '.join(unmapped)}."))


def _document(saved: Saved, documents: DocumentNames, bases: Counter[str]) -> str:
    """`a.pdf.json`, `a.json`, Google's `a-0.json` and `a/anything.json` all mean a.pdf."""
    path = PurePosixPath(re.sub(r"(?i)\.jsonl?\Z", "", saved.path))
    uri = saved.response.uri.rpartition("/")[2]
    unnumbered = re.sub(r"-\d+\Z", "", path.name) if saved.response.is_numbered else path.name
    if found := documents.first(filter(None, (uri, unnumbered, str(path), path.parent.name))):
        return found
    if bases.total() == len(documents.files) == 1:
        return next(iter(documents.files))
    if bases[PurePosixPath(saved.path).name] > 1:
        return uri or (path.parent.name if len(bases) == 1 else "") or str(path)
    return uri or unnumbered
