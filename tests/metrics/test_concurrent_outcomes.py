from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection, transaction

from documents.lifecycle import mark_changed
from documents.models import Document, Stage
from metrics.outcomes import bring_up_to_date, stale_documents
from tests.metrics.flows import TRUTH, approve, arrive, batch, counts, give, person, report


@pytest.mark.django_db(transaction=True)
def test_gold_and_approvals_that_race_all_end_up_counted(manager, monkeypatch):
    monkeypatch.setattr("metrics.outcomes.sums.MOST_UNSUMMED", 0)
    tests = batch(is_test=True)
    ids = [arrive(tests).pk for _ in range(12)]
    person("rita")
    together = Barrier(2, timeout=60)

    def attach_gold(document):
        give(document, Stage.TRUTH, TRUTH, "gold")
        mark_changed(document)

    def work(change):
        try:
            for pk in ids:
                document = Document.objects.get(pk=pk)
                together.wait()
                with transaction.atomic():
                    change(document)
                bring_up_to_date()
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, [attach_gold, approve]))

    assert stale_documents() == []
    assert counts(report(manager)["machine_plus_human"]) == (48, 12, 0, 0)
