from importlib.metadata import entry_points
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import UPLOADERS, caller
from documents.api.strict import StrictSerializer
from documents.api.types import named_type
from documents.errors import Refused
from documents.models import Batch, DocumentType, Mode
from documents.models.batches import EXTRACTOR_ENTRY_POINTS
from documents.originals import Upload
from documents.visibility import visible_batches, visible_documents
from workflow.intake import batches as intake
from workflow.intake.progress import Progress, problems_of, progress_of

NOT_A_FILE: dict[str, Any] = {
    "invalid": "This is text, not a file. With curl, put @ before the file's path."
}


class UploadSerializer(StrictSerializer):
    passed_over = ("csrfmiddlewaretoken",)


class FilesSerializer(UploadSerializer):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True, error_messages=NOT_A_FILE),
        allow_empty=False,
        help_text="Documents, ZIP files of them, or emails.",
    )
    reference = serializers.ListField(
        child=serializers.CharField(max_length=255, allow_blank=True),
        required=False,
        help_text="Your own reference: one for all the files, or one for each in their order.",
    )

    def uploads(self) -> list[Upload]:
        files = self.validated_data["files"]
        references = self.validated_data.get("reference") or [""]
        if len(references) == 1:
            references *= len(files)
        if len(references) != len(files):
            raise Refused(f"There are {len(files)} files and {len(references)} references.")
        return [_upload(file, reference) for file, reference in zip(files, references, strict=True)]


def _records_file(help_text: str, *, required: bool = False) -> serializers.FileField:
    return serializers.FileField(required=required, help_text=help_text, error_messages=NOT_A_FILE)


class NewBatchSerializer(FilesSerializer):
    document_type = serializers.CharField(
        required=False, help_text="Left out: classify each document."
    )
    mode = serializers.ChoiceField(
        Mode.choices,
        default=Mode.REVIEW,
        help_text="review: extract, then wait for a person. machine_only: extract and finish. "
        "teach: learn from the gold, which is required.",
        error_messages={"invalid_choice": f"The mode is one of: {', '.join(Mode.values)}."},
    )
    gold = _records_file("The documents' true values.")
    predictions = _records_file("Another extractor's values.")
    mapping = _records_file("Maps that extractor's fields to yours.")
    extractor = serializers.CharField(
        default="", help_text="An installed extractor to ask instead."
    )
    name = serializers.CharField(
        max_length=200, default="", help_text="What people see the batch as."
    )
    priority = serializers.IntegerField(
        min_value=-100, max_value=100, default=0, help_text="Higher is reviewed first."
    )

    def validate_document_type(self, name: str) -> DocumentType:
        return named_type(caller(self.context["request"]), name)

    def validate_extractor(self, name: str) -> str:
        if name and name not in entry_points(group=EXTRACTOR_ENTRY_POINTS).names:
            raise serializers.ValidationError(f"No extractor named {name!r} is installed.")
        return name


class GoldSerializer(UploadSerializer):
    gold = _records_file("The documents' true values.", required=True)


class ProblemSerializer(serializers.Serializer):
    file = serializers.CharField()
    reason = serializers.CharField()
    document = serializers.IntegerField(required=False)
    can_retry = serializers.BooleanField(required=False)


class BatchSummarySerializer(serializers.Serializer):
    id = serializers.IntegerField(source="batch.pk")
    ready = serializers.BooleanField(help_text="The machine has nothing left to do for it.")
    counts = serializers.DictField(
        child=serializers.IntegerField(), help_text="Documents by state."
    )
    name = serializers.CharField(source="batch.name")
    mode = serializers.ChoiceField(Mode.choices, source="batch.mode")
    document_type = serializers.CharField(source="batch.document_type", allow_null=True)
    test_set = serializers.BooleanField(source="batch.is_test")
    created_at = serializers.DateTimeField(source="batch.created_at")


class BatchSerializer(BatchSummarySerializer):
    problems = serializers.SerializerMethodField()
    notes = ProblemSerializer(
        source="batch.notes", many=True, help_text="What was passed over in gold and predictions."
    )

    @extend_schema_field(ProblemSerializer(many=True))
    def get_problems(self, progress: Progress) -> list[dict[str, object]]:
        return problems_of(progress.batch, caller(self.context["request"]))


class BatchView(generics.GenericAPIView):
    roles = UPLOADERS
    parser_classes = (MultiPartParser,)
    serializer_class = BatchSerializer
    queryset = Batch.objects.none()

    def get_queryset(self) -> QuerySet[Batch]:
        return visible_batches(caller(self.request)).select_related("document_type").order_by("-pk")

    def answer(self, batch: Batch, status: int) -> Response:
        (progress,) = progress_of([batch], caller(self.request))
        return Response(self.get_serializer(progress).data, status)


class BatchList(BatchView):
    @extend_schema(
        summary="List batches",
        operation_id="batches_list",
        responses=BatchSummarySerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        batches = self.paginate_queryset(self.get_queryset()) or []
        summaries = BatchSummarySerializer(progress_of(batches, caller(request)), many=True)
        return self.get_paginated_response(summaries.data)

    @extend_schema(
        summary="Upload a batch",
        request=NewBatchSerializer,
        responses={202: BatchSerializer},
        parameters=[
            OpenApiParameter(
                "Idempotency-Key",
                location=OpenApiParameter.HEADER,
                description="A request repeated with its key returns the same batch.",
            )
        ],
    )
    def post(self, request: Request) -> Response:
        form = NewBatchSerializer(data=request.data, context={"request": request})
        form.is_valid(raise_exception=True)
        given: dict[str, Any] = form.validated_data
        key = request.headers.get("Idempotency-Key", "")
        if len(key) > 255:
            raise Refused("An Idempotency-Key holds at most 255 characters.")
        options = {
            name: given.get(name)
            for name in ("document_type", "mode", "name", "priority", "extractor")
        }
        batch = Batch(created_by=caller(request), idempotency_key=key, **options)
        records = {
            name: _upload(given[name])
            for name in ("gold", "predictions", "mapping")
            if name in given
        }
        return self.answer(intake.create_batch(batch, form.uploads(), **records), 202)


class BatchDetail(BatchView):
    @extend_schema(summary="See how far a batch has got")
    def get(self, request: Request, pk: int) -> Response:
        return self.answer(self.get_object(), 200)


class BatchFiles(BatchView):
    @extend_schema(
        summary="Add files to a batch", request=FilesSerializer, responses={202: BatchSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        batch = self.get_object()
        form = FilesSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        intake.add_files(batch, form.uploads())
        return self.answer(batch, 202)


class BatchGold(BatchView):
    @extend_schema(
        summary="Attach gold to a batch", request=GoldSerializer, responses={202: BatchSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        batch = self.get_object()
        form = GoldSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        intake.attach_gold(batch, _upload(form.validated_data["gold"]))
        return self.answer(batch, 202)


class DocumentRetry(BatchView):
    @extend_schema(
        summary="Try a failed document again", request=None, responses={202: BatchSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        document = get_object_or_404(visible_documents(caller(request)), pk=pk)
        intake.retry(document)
        return self.answer(document.batch, 202)


def _upload(file: UploadedFile, reference: str = "") -> Upload:
    return Upload(file.name or "", file.file, reference)  # type: ignore[arg-type]
