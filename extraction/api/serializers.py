from typing import Any

from rest_framework import serializers

from extraction.models import ModelVersion, TrainingSample, VersionComparison
from extraction.versioning.results import COUNTS, Counts, cautions, figures_for, mistakes_in
from scoring.records import dump_record, load_fields


class ModelSerializer(serializers.Serializer):
    """A type's extractor, which has the type's name, or the classifier, named `_classifier`."""

    name = serializers.CharField()
    title = serializers.CharField()
    published = serializers.IntegerField(
        source="published.number", allow_null=True, help_text="The version in use."
    )
    training = serializers.IntegerField(source="pending.number", allow_null=True)
    confirmed = serializers.IntegerField(help_text="Documents that it can learn from.")
    until_training = serializers.IntegerField(
        allow_null=True, help_text="Reviews that the next automatic training waits for."
    )
    auto_train = serializers.BooleanField(source="policy.auto_train")
    auto_publish = serializers.BooleanField(source="policy.auto_publish")
    threshold = serializers.FloatField(allow_null=True)


class PolicySerializer(serializers.Serializer):
    auto_train = serializers.BooleanField(required=False)
    auto_publish = serializers.BooleanField(required=False)
    threshold = serializers.FloatField(
        min_value=0,
        max_value=1,
        required=False,
        allow_null=True,
        help_text="The classifier's: a less certain type goes to a person. Null is the default.",
    )


class TrainingSerializer(serializers.Serializer):
    seed = serializers.IntegerField(
        min_value=0,
        max_value=2**31 - 1,
        required=False,
        help_text="Decides the split. Left out: that of the published version.",
    )


class RollBackSerializer(serializers.Serializer):
    to = serializers.IntegerField(
        required=False, help_text="The version that you mean. If it would be another: 409."
    )


class VersionSummarySerializer(serializers.ModelSerializer):
    score = serializers.FloatField(
        source="figures.score",
        allow_null=True,
        help_text="On the test files: an extractor's F1, or the classifier's accuracy.",
    )

    class Meta:
        model = ModelVersion
        fields: tuple[str, ...] = (
            *("model", "number", "status", "note", "trigger", "seed", "score"),
            *("training_count", "test_count", "created_at", "published_at"),
        )


class VersionSerializer(VersionSummarySerializer):
    refitted = serializers.SerializerMethodField(
        help_text="After scoring, it was fitted again on all the samples."
    )
    cautions = serializers.SerializerMethodField()

    class Meta(VersionSummarySerializer.Meta):
        fields = (
            *VersionSummarySerializer.Meta.fields,
            *("refitted", "training_seconds", "libraries", "cautions", "figures"),
        )

    def get_refitted(self, version: ModelVersion) -> bool:
        return bool(version.trial_file)

    def get_cautions(self, version: ModelVersion) -> list[str]:
        return cautions(version)


class SelectionSerializer(serializers.Serializer):
    field = serializers.CharField(required=False, help_text="Such as `total` or `items.amount`.")
    count = serializers.ChoiceField(COUNTS, required=False, help_text="Files that add to it.")
    actual = serializers.CharField(required=False, help_text="The true type.")
    predicted = serializers.CharField(required=False, help_text="The classifier's answer.")


class HeldOutSerializer(serializers.Serializer):
    """A test file, with the confirmed record and the one that the version gave."""

    document = serializers.IntegerField(source="document_id")
    file = serializers.CharField(source="document.name")
    mistakes = serializers.SerializerMethodField()
    figures = serializers.SerializerMethodField()
    actual = serializers.SerializerMethodField()
    predicted = serializers.SerializerMethodField()

    def get_mistakes(self, sample: TrainingSample) -> int:
        return mistakes_in(sample)

    def get_figures(self, sample: TrainingSample) -> Counts | None:
        return None if sample.predicted_type else figures_for(sample)

    def get_actual(self, sample: TrainingSample) -> dict[str, Any]:
        return dump_record(sample.truth.record) | {"file": sample.document.name}

    def get_predicted(self, sample: TrainingSample) -> dict[str, Any]:
        record = load_fields(sample.extracted, sample.version.schema or sample.truth.schema)
        record.type, record.type_confidence = (
            sample.predicted_type or record.type,
            sample.confidence,
        )
        return dump_record(record) | {"file": sample.document.name}


class ComparisonSerializer(serializers.ModelSerializer):
    version = serializers.IntegerField(source="version.number")
    rival = serializers.IntegerField(source="rival.number")
    ready = serializers.BooleanField(source="has_ended")

    class Meta:
        model = VersionComparison
        fields = ("version", "rival", "ready", "problem", "result", "created_at")


class RerunSerializer(serializers.Serializer):
    version = serializers.IntegerField(
        min_value=1, required=False, help_text="Left out: the published versions."
    )
    model = serializers.CharField(
        required=False, help_text="Left out: the batch's type or, if it has none, the classifier."
    )
