"""What teaching and learning from reviews cost and give, through the service's own steps.

    python -m benchmarks.models CORPUS teach [--first N]
    python -m benchmarks.models CORPUS review [--first N]

`teach` keeps every fifth document as a test set and teaches the rest. `review` approves each
document with its gold, with no worker and no training, so every refresh falls on the claim.
Pages come from the words cache, and all times are CPU time in this one process.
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
    from django.db import transaction

    from accounts.models import User
    from documents import models
    from documents.lifecycle import advance
    from documents.pages import store_pages
    from documents.values import add_revision
    from workflow.states import state_after_reading

    types = {kind.name: kind for kind in models.DocumentType.objects.all()}
    given = types[corpus.schema.name] if len(corpus.schemas) == 1 else None
    with transaction.atomic():
        batch = models.Batch.objects.create(
            created_by=User.objects.get(),
            mode=mode,
            document_type=given,
            is_test=mode == "machine_only",
        )
        for each in documents:
            row = batch.documents.create(name=each.path.name, document_type=given)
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
    studying = time.process_time() - started
    print(f"Taught {len(taught)}: {studying:.1f} s to take in, {work():.1f} s to train and publish")
    batch = enter(corpus, tested, "machine_only")
    seconds = work()
    report = client.get(f"/api/v1/reports/summary/?batch={batch.pk}").json()
    if len(corpus.schemas) > 1:
        score = f"macro F1 {report['classification']['averages']['macro']['f1']:.3f}"
    else:
        score = f"expected efficiency {report['expected_efficiency']['value']:.1%}"
    print(f"Tested {len(tested)}: {score}, {seconds / len(tested) * 1000:.0f} ms a document")


def review(corpus: Corpus, client: Any) -> None:
    from documents.models import ValueSet

    enter(corpus, corpus.documents, "review")
    work()
    gold = {each.path.name: dump_fields(each.gold) for each in corpus.documents}
    made_at = dict(ValueSet.objects.values_list("document", "created_at"))
    times: dict[str, list[float]] = {"refreshed": [], "not refreshed": []}
    spp = htp = 0
    for _ in corpus.documents:
        started = time.process_time()
        claimed = client.post("/api/v1/reviews/next/").json()
        body = {"version": claimed["version"], "fields": gold[claimed["file"]], "reason": "Gold"}
        points = client.post(f"/api/v1/reviews/{claimed['id']}/submit/", body).json()
        seconds = time.process_time() - started
        machine = ValueSet.objects.get(document=claimed["id"], stage="machine")
        is_as_made = machine.created_at == made_at[claimed["id"]]
        times["not refreshed" if is_as_made else "refreshed"].append(seconds)
        spp, htp = spp + points["spp"], htp + points["htp"]
    print(f"Reviewed {len(corpus.documents)}: system efficiency {spp / (spp + htp):.1%}")
    for kind, seconds_each in times.items():
        median = statistics.median(seconds_each or [0]) * 1000
        print(f"  {len(seconds_each)} {kind}: next and submit take a median {median:.0f} ms")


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("measure", choices=["teach", "review"])
    parser.add_argument("--first", type=int)
    parser.add_argument("--cache", type=Path, default=CACHE)
    args = parser.parse_args()
    corpus = load_corpus(args.corpus, args.cache, first=args.first)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(TOUCHPOINT_DATA=folder, DATABASE_URL="", REDIS_URL="")
        {"teach": teach, "review": review}[args.measure](corpus, set_up(corpus))


if __name__ == "__main__":
    main()
