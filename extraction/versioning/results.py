"""A version's test files: what to make of its figures, and which documents are behind a count."""

from dataclasses import dataclass

from extraction.models import ModelVersion, TrainingSample
from extraction.versioning.samples import FEWEST_TO_SPLIT
from scoring.comparison import Comparison, compare_records
from scoring.measures.blocks import Counts, tally_block
from scoring.measures.outcomes import Convention, Tally, add_tallies
from scoring.printers.display import counted, percent
from scoring.records import load_fields

ENOUGH_TEST_FILES = 20
ENOUGH_OF_A_TYPE = 5
FAR_ABOVE = 0.10
COUNTS = ("tp", "fp", "fn")


@dataclass(frozen=True)
class Selection:
    """The test files behind one count. Whatever is left empty does not narrow them."""

    field: str = ""
    count: str = ""
    actual: str = ""
    predicted: str = ""

    def holds(self, sample: TrainingSample) -> bool:
        if self.actual and self.actual != sample.truth.schema.name:
            return False
        if self.predicted and self.predicted != sample.predicted_type:
            return False
        return not self.count or bool(figures_for(sample, self.field).get(self.count))


def cautions(version: ModelVersion) -> list[str]:
    """Reasons not to take the figures at face value."""
    if not version.file:
        return []
    if not (figures := version.figures):
        return [
            f"There are no figures, as too few samples could be held out for testing: that takes "
            f"{FEWEST_TO_SPLIT} different documents"
            f"{', of at least two types' if version.is_classifier else ''}. "
            "The version can still be used."
        ]
    found = []
    if version.test_count < ENOUGH_TEST_FILES:
        found.append(
            f"The samples are too few for firm figures: these rest on "
            f"{counted(version.test_count, 'test file')}."
        )
    elif version.is_classifier:
        classes = figures["classes"]
        if rare := [
            name for name in figures["labels"] if classes[name]["support"] < ENOUGH_OF_A_TYPE
        ]:
            found.append(f"The samples are too few for firm figures on: {', '.join(rare)}.")
    training = figures["on_training_files"]
    if training and training["score"] - figures["score"] > FAR_ABOVE:
        found.append(
            f"It scores {percent(training['score'])} on its training files and only "
            f"{percent(figures['score'])} on its test files, so it has fitted its samples more "
            "closely than carries over to new documents. More varied samples will help."
        )
    return found


def figures_for(sample: TrainingSample, field: str = "") -> Counts:
    return tally_block(_tally(sample, field), Convention.STANDARD)


def mistakes_in(sample: TrainingSample) -> int:
    if sample.predicted_type:
        return int(sample.predicted_type != sample.truth.schema.name)
    return _tally(sample).edits


def side_by_side(version: ModelVersion, sample: TrainingSample) -> Comparison | None:
    """The actual and extracted values, as they were compared. The classifier has none."""
    if not (schema := version.schema):
        return None
    paths = set(sample.tallies or ())
    scope = frozenset(paths | {path.partition(".")[0] for path in paths})
    truth, extracted = (
        load_fields(each, schema) for each in (sample.truth.fields, sample.extracted)
    )
    return compare_records(truth, extracted, schema, scope=scope)


def _tally(sample: TrainingSample, field: str = "") -> Tally:
    tallies = (sample.tallies or {}).items()
    return add_tallies(Tally(*counts) for path, counts in tallies if field in ("", path))
