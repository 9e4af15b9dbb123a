"""Accuracy on generated documents that the base model was not fitted on."""

from pathlib import Path
from statistics import mean

import pytest

from benchmarks.corpora import Document
from benchmarks.corrections import generated, other_senders, same_sender
from benchmarks.judging import judge
from extraction.engine.extract import extract
from extraction.engine.memory import Memory
from extraction.generator import generate
from extraction.generator.pdf import pdf_of
from reading.limits import Limits
from reading.media import identify
from reading.read import read_pages


def judged(made, pages=None):
    record = extract(made.schema, pages or made.pages, Memory())
    return judge("", made.schema, Document(Path(), made.record, made.pages), record)


@pytest.mark.parametrize(
    ("kind", "count", "fields", "cells"),
    [("invoice", 60, 0.9, 0.8), ("receipt", 25, 0.85, 0.6), ("form", 15, 0.6, None)],
)
def test_documents_from_unknown_senders_need_few_corrections(kind, count, fields, cells):
    values = [value for seed in range(count) for value in judged(generate(seed, kind=kind))]
    header = [value for value in values if "." not in value.path]

    assert mean(value.correct for value in header) >= fields
    assert mean(v.correct for v in header if v.published and v.published.confidence >= 0.9) >= 0.95
    assert not cells or mean(value.correct for value in values if "." in value.path) >= cells


def test_a_correction_helps_its_sender_and_hardly_ever_breaks_a_right_value():
    own, others = same_sender(15), other_senders([generated(n, n) for n in range(15)])

    assert own["after"] / own["values"] >= 0.93
    assert own["broken"] + others["broken"] <= 0.01 * (own["before"] + others["before"])


def test_a_seed_always_gives_the_same_document_and_its_pdf_shows_the_same_words():
    made = generate(3, scanned=False)
    content = pdf_of(made.printout)

    pages = read_pages(content, identify(content), Limits())

    assert generate(3, scanned=False).pages == made.pages
    assert sorted(w.text for p in pages for w in p.words) == sorted(
        word.text for page in made.pages for word in page.words
    )
