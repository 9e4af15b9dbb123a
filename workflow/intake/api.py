from importlib.metadata import entry_points
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.fields import empty
from rest_framework.parsers import BaseParser, JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import MANAGERS, UPLOADERS, caller
from documents.api.strict import StrictSerializer
from documents.api.types import named_type
from documents.errors import Forbidden, Refused
from documents.models import Batch, DocumentType, Mode, Purpose
from documents.originals import Upload
from documents.visibility import visible_batches, visible_documents
from extraction.plugins import EXTRACTOR_ENTRY_POINTS
from workflow.intake import batches as intake
from workflow.intake.gold import attach_gold
from workflow.intake.progress import (
    LONGEST_WAIT_SECONDS,
    BatchProgress,
    dismiss_problems,
    problems_of,
    progress_of,
    wait_until_ready,
)

NOT_A_FILE: dict[str, Any] = {
    "invalid": "This is text, not a file. With curl, put @ before the file's path."
}


class FormBooleanField(serializers.BooleanField):
    # Left out of a form, it has its default, and is not an unticked box.
    default_empty_html = empty


class WaitSerializer(serializers.Serializer):
    wait = serializers.IntegerField(
        min_value=0,
        max_value=LONGEST_WAIT_SECONDS,
        default=0,
        help_text="Answer once the batch is ready, or after this many seconds at the latest.",
    )


class DismissalSerializer(StrictSerializer):
    problems = serializers.ListField(
        child=serializers.RegexField(r"^([dr][0-9]{1,18}|notes)$"),
        max_length=20_000,
        help_text="The `id` of each problem, or `notes` for all the batch's notes.",
    )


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
    path = serializers.ListField(
        child=serializers.CharField(max_length=1000),
        required=False,
        help_text="Each file's name with its folders, in their order. A file's own name has none.",
    )

    def uploads(self) -> list[Upload]:
        files = self.validated_data["files"]
        references = self.validated_data.get("reference") or [""]
        if len(references) == 1:
            references *= len(files)
        if len(references) != len(files):
            raise Refused(f"There are {len(files)} files and {len(references)} references.")
        names = self.validated_data.get("path") or [file.name for file in files]
        if len(names) != len(files):
            raise Refused(f"There are {len(files)} files and {len(names)} paths.")
        return list(map(Upload, names, (file.file for file in files), references))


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
    split = FormBooleanField(
        default=True, help_text="False: each file is one document, and is never cut."
    )
    gold = _records_file("The documents' true values. Only managers give it.")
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
    id = serializers.CharField(required=False)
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
    purpose = serializers.ChoiceField(Purpose.choices, source="batch.purpose")
    test_set = serializers.BooleanField(source="batch.is_test")
    created_at = serializers.DateTimeField(source="batch.created_at")


class BatchSerializer(BatchSummarySerializer):
    problems = serializers.SerializerMethodField()
    notes = ProblemSerializer(
        source="batch.notes", many=True, help_text="What was passed over in gold and predictions."
    )

    @extend_schema_field(ProblemSerializer(many=True))
    def get_problems(self, progress: BatchProgress) -> list[dict[str, object]]:
        return problems_of(progress.batch, caller(self.context["request"]))


class BatchView(generics.GenericAPIView):
    roles = UPLOADERS
    parser_classes: tuple[type[BaseParser], ...] = (MultiPartParser,)
    serializer_class = BatchSerializer
    queryset = Batch.objects.none()

    def get_queryset(self) -> QuerySet[Batch]:
        return visible_batches(caller(self.request)).select_related("document_type").order_by("-pk")

    def seconds_to_wait(self) -> int:
        query = WaitSerializer(data=self.request.query_params)
        query.is_valid(raise_exception=True)
        return query.validated_data["wait"]

    def answer(self, batch: Batch, status: int, wait: int = 0) -> Response:
        wait_until_ready(batch, wait)
        (progress,) = progress_of([batch], caller(self.request))
        return Response(self.get_serializer(progress).data, status)


class BatchList(BatchView):
    parameters = {
        "POST": [
            WaitSerializer,
            OpenApiParameter(
                "Idempotency-Key",
                location=OpenApiParameter.HEADER,
                description="A request repeated with its key returns the same batch.",
            ),
        ]
    }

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
    )
    def post(self, request: Request) -> Response:
        form = NewBatchSerializer(data=request.data, context={"request": request})
        form.is_valid(raise_exception=True)
        given: dict[str, Any] = form.validated_data
        wait = self.seconds_to_wait()
        if ("gold" in given or given["mode"] == Mode.TEACH) and not caller(request).manages:
            raise Forbidden("Only a manager gives gold or teaches.")
        key = request.headers.get("Idempotency-Key", "")
        if len(key) > 255:
            raise Refused("An Idempotency-Key holds at most 255 characters.")
        options = {
            name: given.get(name)
            for name in ("document_type", "mode", "name", "priority", "extractor", "split")
        }
        batch = Batch(created_by=caller(request), idempotency_key=key, **options)
        records = {
            name: _upload(given[name])
            for name in ("gold", "predictions", "mapping")
            if name in given
        }
        return self.answer(intake.create_batch(batch, form.uploads(), **records), 202, wait)


class BatchDetail(BatchView):
    parameters = {"GET": [WaitSerializer]}

    @extend_schema(
        summary="See how far a batch has got",
    )
    def get(self, request: Request, pk: int) -> Response:
        return self.answer(self.get_object(), 200, self.seconds_to_wait())


class BatchFiles(BatchView):
    @extend_schema(
        summary="Add files to a batch", request=FilesSerializer, responses={202: BatchSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        batch = self.get_object()
        if batch.mode == Mode.TEACH and not caller(request).manages:
            raise Forbidden("Only a manager teaches.")
        form = FilesSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        intake.add_files(batch, form.uploads())
        return self.answer(batch, 202)


class BatchGold(BatchView):
    roles = MANAGERS

    @extend_schema(
        summary="Attach gold to a batch", request=GoldSerializer, responses={202: BatchSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        batch = self.get_object()
        form = GoldSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        attach_gold(batch, _upload(form.validated_data["gold"]), author=caller(request))
        return self.answer(batch, 202)


class BatchDismissal(BatchView):
    parser_classes = (JSONParser,)

    @extend_schema(summary="Dismiss problems that were dealt with", request=DismissalSerializer)
    def post(self, request: Request, pk: int) -> Response:
        batch = self.get_object()
        form = DismissalSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        dismiss_problems(batch, form.validated_data["problems"], caller(request))
        return self.answer(batch, 200)


class DocumentRetry(BatchView):
    @extend_schema(
        summary="Try a failed document again", request=None, responses={202: BatchSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        document = get_object_or_404(visible_documents(caller(request)), pk=pk)
        intake.retry(document, caller(request))
        return self.answer(document.batch, 202)


def _upload(file: UploadedFile) -> Upload:
    return Upload(file.name or "", file.file)  # type: ignore[arg-type]
