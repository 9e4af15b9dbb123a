"""Training a version: fit on the training files, score on the test files, fit again on all."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

from documents.leases import Lease
from documents.models import Document, DocumentType, Job
from extraction.confirmed import confirmed_for, count_by_type, last_confirmed, lock_confirmed
from extraction.engine.classification import train_classifier
from extraction.models import ModelVersion, Status, TrainingSample
from extraction.remembered import note_remembered
from extraction.versioning.model_files import library_versions, remove_files_but, save_model
from extraction.versioning.samples import TrainingCase, draw_samples, split
from extraction.versioning.trials import Answer, figures_of, memory_with, try_model
from extraction.versioning.versions import lock_versions, schedule_last, schedule_renewal
from scoring.records import dump_fields
from scoring.schema import Schema

# Enough to tell whether the model does far better on what it was fitted to. There is no use in
# scoring more of them than there are test files.
TRAINING_FILES_SCORED = 40


def train_version(lease: Lease) -> None:
    started = time.monotonic()
    version = ModelVersion.objects.get(pk=int(lease.job.subject))
    schema = _begin(version)
    _remove_useless_files()
    cases = draw_samples(version.model, schema, lease.progress)
    if cause := _obstacle(cases, schema):
        with lease.finishing():
            give_up_training(lease.job, cause)
        return
    training, test = split(cases, version.seed)
    answers: list[Answer] = []
    fits = _fits([training, test] if test else [training], schema, version.seed)
    if test:
        trial = next(fits)
        memory = memory_with(case.confirmed for case in training)
        answers = try_model(trial, schema, test, memory, lease.progress)
        if figures := figures_of(answers, schema):
            scored = random.Random(version.seed).sample(
                training, min(len(test), len(training), TRAINING_FILES_SCORED)
            )
            fitted_to = _score_on_training(trial, schema, scored, training, lease.progress)
            version.figures = figures | {"on_training_files": fitted_to}
        version.trial_file = save_model(trial, is_classifier=version.is_classifier)
    version.file = save_model(next(fits), is_classifier=version.is_classifier)
    version.training_count, version.test_count = len(training), len(test)
    version.libraries, version.training_seconds = library_versions(), time.monotonic() - started
    with lease.finishing():
        _finish(version, training, answers, lease.job)


def give_up_training(job: Job, cause: str) -> None:
    ModelVersion.objects.filter(pk=int(job.subject)).update(status=Status.FAILED, note=cause)
    schedule_renewal()


def _begin(version: ModelVersion) -> Schema | None:
    if not version.is_classifier:
        version.definition = DocumentType.objects.get(name=version.model).definition
    version.status, version.last_confirmed = Status.TRAINING, last_confirmed()
    version.confirmed_counts = count_by_type(confirmed_for(version.model))
    version.save(update_fields=["status", "definition", "last_confirmed", "confirmed_counts"])
    return version.schema


def _remove_useless_files() -> None:
    """Those of failed and retired versions, and those that an interrupted training left."""
    names = ModelVersion.objects.exclude(status=Status.FAILED).values_list("file", "trial_file")
    remove_files_but(set(chain.from_iterable(names)))


def _obstacle(cases: Sequence[TrainingCase], schema: Schema | None) -> str:
    if not cases:
        return "There are no confirmed documents to learn from. Review or teach some first."
    if not any(page.words for case in cases for page in case.example.pages):
        return "No text could be read in any of the confirmed documents."
    if not schema and len({case.label for case in cases}) < 2:
        return "A classifier needs confirmed documents of two types or more."
    if schema and not any(case.scope for case in cases):
        return "None of the confirmed documents says anything about this type's fields."
    return ""


def _fits(
    stages: Sequence[Sequence[TrainingCase]], schema: Schema | None, seed: int
) -> Iterator[Any]:
    """A fit after each stage, on its cases and those before."""
    # Only the latest copy, or the fit would learn that a twin is always there to copy from.
    examples = [list({c.confirmed.content: c.example for c in cases}.values()) for cases in stages]
    if schema is None:
        return (train_classifier(so_far, seed) for so_far in accumulate(examples))
    # It loads scikit-learn, which only this worker needs.
    from extraction.engine.training import train_in_stages

    return train_in_stages(schema, examples, seed)


def _score_on_training(
    trial: Any,
    schema: Schema | None,
    scored: Sequence[TrainingCase],
    training: Sequence[TrainingCase],
    progress: Callable[[], None],
) -> dict[str, Any] | None:
    """Each file is taken out of the memory while it is read, or it would only be recalled."""
    memory = memory_with(case.confirmed for case in training)
    answers = []
    for case in scored:
        copies = [other.confirmed for other in training if other.family == case.family]
        for entry in copies:
            memory.remove(entry.pk)
        answers += try_model(trial, schema, [case], memory, progress)
        for entry in copies:
            memory.add(entry.pk, bytes(entry.fingerprint))
    figures = figures_of(answers, schema)
    return figures and {"score": figures["score"], "documents": len(answers)}


def _finish(
    version: ModelVersion, training: Sequence[TrainingCase], answers: Sequence[Answer], job: Job
) -> None:
    samples = [_sample(version, case) for case in training]
    samples += [_test_sample(version, answer) for answer in answers]
    # Documents may have been erased while it trained.
    lock_confirmed()
    lock_versions()
    version.refresh_from_db(fields=["learned_from_erased"])
    documents = Document.objects.filter(pk__in=[sample.document_id for sample in samples])
    still_learned = set(documents.filter(confirmed__isnull=False).values_list("pk", flat=True))
    TrainingSample.objects.bulk_create(
        sample for sample in samples if sample.document_id in still_learned
    )
    for sample in samples:
        if sample.document_id in still_learned:
            note_remembered(sample.document, sample.extracted)
    version.status = Status.COMPLETE
    version.save()
    schedule_last("judge", job.subject, job.batch)


def _sample(version: ModelVersion, case: TrainingCase) -> TrainingSample:
    entry = case.confirmed
    return TrainingSample(
        version=version,
        document=entry.document,
        truth=entry.values,
        content=entry.content,
        family=case.family,
    )


def _test_sample(version: ModelVersion, answer: Answer) -> TrainingSample:
    sample, record = _sample(version, answer.case), answer.record
    sample.is_test = True
    if answer.comparison is None:
        sample.predicted_type, sample.confidence = record.type or "", record.type_confidence
        return sample
    for value in filter(None, record.fields.values()):
        # These may be other documents' values, which erasing those could not reach here.
        value.alternatives = ()
    sample.extracted = dump_fields(record)
    sample.tallies = {path: list(tally) for path, tally in answer.comparison.by_field.items()}
    return sample
