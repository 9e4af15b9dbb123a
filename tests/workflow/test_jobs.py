import errno
import os
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from documents import leases
from documents.jobs import schedule, schedule_documents
from documents.models import Batch, Document, Job, State
from workflow import runner
from workflow.steps import STEPS, Step
from workflow.tasks import run_side_by_side

behaviour = []


def step(lease):
    behaviour[0](lease)


@pytest.fixture
def enqueue(manager, monkeypatch):
    monkeypatch.setitem(STEPS, State.READING, Step(step, STEPS[State.READING].give_up))

    def add(names, does):
        behaviour[:] = [does]
        batch = Batch.objects.create(created_by=manager.user)
        documents = [Document.objects.create(batch=batch, name=name) for name in names]
        schedule_documents(State.READING, documents)

    return add


def throw(error):
    def raises(lease):
        raise error

    return raises


def test_a_single_upload_does_not_wait_behind_a_large_batch(enqueue, work):
    order = []

    def note(lease):
        order.append(lease.document.name)

    enqueue([f"large {number}" for number in range(50)], note)
    for _ in range(10):
        runner.run_next_job()
    enqueue(["single"], note)
    work()

    assert order[9:13] == ["large 9", "large 10", "single", "large 11"]


def test_a_job_that_keeps_failing_fails_its_document_alone(enqueue, work):
    tries = []

    def fail_one(lease):
        tries.append(lease.document.name)
        if lease.document.name == "poison":
            raise ValueError("a secret value")

    enqueue(["poison", "fine"], fail_one)
    work()

    assert tries == ["poison"] * 3 + ["fine"]
    failed = Document.objects.get(state=State.FAILED)
    assert failed.problem == "An internal error (ValueError) stopped the work."


def test_a_full_disk_costs_no_try(enqueue, work):
    enqueue(["a"], throw(OSError(errno.ENOSPC, "No space left on device")))

    for _ in range(30):
        work()
        Job.objects.update(free_at=timezone.now())

    assert Job.objects.values_list("claims", "failures").get() == (0, 0)


def test_a_worker_that_lost_its_lease_stores_nothing(enqueue):
    def overtaken(lease):
        Job.objects.update(holder="another", claims=2)
        with lease.finishing():
            Document.objects.update(name="written")

    enqueue(["untouched"], overtaken)
    runner.run_next_job()

    assert Document.objects.get().name == "untouched"
    assert Job.objects.get().holder == "another"


def test_three_crashes_fail_the_document_and_restarts_do_not(enqueue):
    enqueue(["a"], throw(SystemExit()))
    name = leases.worker_name(os.getpid())

    def die_holding_the_job():
        Job.objects.update(free_at=timezone.now())
        with pytest.raises(SystemExit):
            runner.run_next_job()

    for _ in range(5):
        die_holding_the_job()
    for _ in range(3):
        assert Document.objects.get().state == State.READING
        die_holding_the_job()
        runner.worker_died(name, stalled=False)

    assert Document.objects.get().problem == "Working on it crashed the worker, 3 times."


def test_a_delayed_job_waits(enqueue):
    schedule(State.READING, delay=timedelta(minutes=1))

    assert not runner.run_next_job()


@pytest.mark.django_db(transaction=True)
def test_jobs_that_wait_on_another_service_run_side_by_side(enqueue):
    together = threading.Barrier(3, timeout=30)
    enqueue(list("abcdef"), lambda lease: together.wait())

    run_side_by_side("reading", 3)

    assert not (together.broken or Job.objects.exists())
