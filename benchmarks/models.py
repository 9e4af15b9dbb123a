"""What learning from documents costs and gives, through the service's own steps.

    python -m benchmarks.models CORPUS MEASURE [--first N]

`teach` keeps every fifth document as a test set and teaches the rest. `review` approves each
document with its gold, with no training. Both take their pages from the words cache.
All times are CPU time in this one process.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.corpora import CACHE, Corpus, Document, load_corpus
from scoring.records import dump_fields


def enter(corpus: Corpus, documents: Sequence[Document], mode: str) -> Any:
    """A batch as reading leaves it. Outside `review` mode the documents have their gold."""
    from django.core.files.base import ContentFile
    from django.core.files.storage import default_storage
    from django.db import transaction

    from accounts.models import User
    from documents import models
    from documents.lifecycle import advance
    from documents.pages import store_pages
    from documents.values import add_revision
    from reading.media import identify
    from workflow.states import state_after_reading

    types = {kind.name: kind for kind in models.DocumentType.objects.all()}
    given = types[corpus.schema.name] if len(corpus.schemas) == 1 else None
    with transaction.atomic():
        batch = models.Batch.objects.create(
            created_by=User.objects.get(),
            mode=mode,
            document_type=given,
            split=False,
            is_test=mode == "machine_only",
        )
        for each in documents:
            content, name = each.path.read_bytes(), each.path.name
            row = batch.documents.create(
                name=name,
                document_type=given,
                file=default_storage.save(f"originals/{name}", ContentFile(content)),
                media_type=identify(content, name),
            )
            store_pages(row, each.pages)
            if mode != "review":
                definition = (given or types[each.gold.type or ""]).definition
                add_revision(row, models.Stage.TRUTH, definition, each.gold, source="gold")
            advance(row, state_after_reading(row))
    return batch


def work() -> float:
    from workflow.runner import run_next_job

    started = time.process_time()
    while run_next_job():
        pass
    return time.process_time() - started


def teach(corpus: Corpus, client: Any) -> None:
    from workflow.runner import run_next_job

    taught = [each for at, each in enumerate(corpus.documents) if at % 5]
    tested = corpus.documents[::5]
    enter(corpus, taught, "teach")
    started = time.process_time()
    while run_next_job(["reading"]):
        pass
    taking_in = time.process_time() - started
    print(
        f"Taught {len(taught)}: {taking_in:.1f} s to take in, {work():.1f} s to train and publish"
    )
    batch = enter(corpus, tested, "machine_only")
    seconds = work()
    report = client.get(f"/api/v1/reports/summary/?batch={batch.pk}").json()
    if len(corpus.schemas) > 1:
        score = f"macro F1 {report['classification']['averages']['macro']['f1']:.3f}"
    else:
        score = f"expected efficiency {report['expected_efficiency']['value']:.1%}"
    print(f"Tested {len(tested)}: {score}, {seconds / len(tested) * 1000:.0f} ms a document")


def review(corpus: Corpus, client: Any) -> None:
    from workflow.runner import run_next_job

    enter(corpus, corpus.documents, "review")
    work()
    truth = {each.path.name: dump_fields(each.gold) for each in corpus.documents}
    learning, spp, htp = [], 0, 0
    for _ in corpus.documents:
        claimed = client.post("/api/v1/reviews/next/").json()
        body = {"version": claimed["version"], "fields": truth[claimed["file"]], "reason": "Gold"}
        points = client.post(f"/api/v1/reviews/{claimed['id']}/submit/", body).json()
        spp, htp, started = spp + points["spp"], htp + points["htp"], time.process_time()
        while run_next_job(["reading"]):
            pass
        learning.append(time.process_time() - started)
    print(f"Reviewed {len(corpus.documents)}: system efficiency {spp / (spp + htp):.1%}")
    print(f"A worker takes a review in within a median {statistics.median(learning) * 1000:.0f} ms")


def set_up(corpus: Corpus) -> Any:
    from touchpoint.startup import open_installation

    open_installation()
    from rest_framework.test import APIClient

    from accounts.models import User
    from documents.models import DocumentType
    from documents.types import change_type, create_type

    manager = User.objects.create(username="manager", role="manager")
    for schema in corpus.schemas:
        if built_in := DocumentType.objects.filter(name=schema.name).first():
            change_type(built_in, schema, author=manager)
        else:
            create_type(schema, author=manager)
    client = APIClient(HTTP_HOST="localhost")
    client.force_authenticate(manager)
    return client


MEASURES = {"teach": teach, "review": review}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("--first", type=int)
    parser.add_argument("--cache", type=Path, default=CACHE)
    args = parser.parse_args()
    corpus = load_corpus(args.corpus, args.cache, first=args.first)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(TOUCHPOINT_DATA=folder, DATABASE_URL="", REDIS_URL="")
        MEASURES[args.measure](corpus, set_up(corpus))


if __name__ == "__main__":
    main()
