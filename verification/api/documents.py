from typing import Any

from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import EVERYONE, REVIEWERS, caller
from documents.models import Document, ValueSet
from scoring.records import dump_record
from verification.audits.blindness import note_sight
from verification.history import history_of, revisions_of
from verification.listing import DocumentFilter, listed_documents
from verification.stages import stages_for


class KeyValuesSerializer(serializers.Serializer):
    supplier = serializers.CharField()
    number = serializers.CharField(allow_null=True)
    date = serializers.DateField(allow_null=True)
    total = serializers.CharField(source="total_text")
    currency = serializers.CharField()


class DocumentSummarySerializer(serializers.ModelSerializer):
    file = serializers.CharField(source="name")
    type = serializers.CharField(source="document_type", allow_null=True)
    state = serializers.CharField()
    reviewer = serializers.CharField(allow_null=True)
    passed = serializers.BooleanField(source="is_passed", help_text="It waits for a manager.")
    summary = serializers.SerializerMethodField(help_text="Null while you could audit it blind.")

    class Meta:
        model = Document
        fields: tuple[str, ...] = (
            *("id", "file", "reference", "batch", "type", "state", "problem", "page_count"),
            *("sender", "subject", "duplicate_of", "split_from"),
            *("reviewer", "review_seconds", "created_at", "finished_at", "passed", "summary"),
        )

    @extend_schema_field(KeyValuesSerializer(allow_null=True))
    def get_summary(self, document: Any) -> Any:
        entry = None if document.awaits_audit else getattr(document, "search_entry", None)
        return entry and KeyValuesSerializer(entry).data


class DecisionSerializer(serializers.Serializer):
    passed = serializers.BooleanField()
    reasons = serializers.ListField(child=serializers.DictField(), help_text="`kind`, `message`.")


class DocumentSerializer(DocumentSummarySerializer):
    held_by = serializers.SerializerMethodField(help_text="Who has claimed it for review.")
    decision = DecisionSerializer(allow_null=True, help_text="Auto-approval's, where it was on.")
    values = serializers.SerializerMethodField(
        help_text="The record at each stage: `machine`, `final`, and for managers `truth`."
    )
    revisions = serializers.SerializerMethodField(help_text="Every final revision, oldest first.")

    class Meta(DocumentSummarySerializer.Meta):
        fields = (
            *DocumentSummarySerializer.Meta.fields,
            "held_by",
            "decision",
            "values",
            "revisions",
        )

    def get_held_by(self, document: Document) -> str | None:
        review = getattr(document, "review", None)
        return review.holder.username if review and review.is_held else None

    def get_values(self, document: Document) -> dict[str, Any]:
        stages = stages_for(caller(self.context["request"]), document)
        return {stage: _described(document, values) for stage, values in stages.items()}

    @extend_schema_field(serializers.ListField(child=serializers.DictField()))
    def get_revisions(self, document: Document) -> list[dict[str, Any]]:
        return [_described(document, values) for values in revisions_of(document)]


class HistoryEntrySerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    person = serializers.CharField(allow_null=True)
    action = serializers.CharField()
    title = serializers.CharField()
    note = serializers.CharField()
    field = serializers.CharField()
    row = serializers.CharField()
    old = serializers.CharField(allow_null=True)
    new = serializers.CharField(allow_null=True)


class DocumentView(generics.GenericAPIView):
    queryset = Document.objects.none()

    def get_queryset(self) -> QuerySet[Document]:
        return listed_documents(caller(self.request))


@extend_schema(summary="Search and list documents")
class DocumentList(DocumentView, generics.ListAPIView):
    roles = EVERYONE
    serializer_class = DocumentSummarySerializer
    filter_backends = (DjangoFilterBackend,)
    filterset_class = DocumentFilter


class DocumentDetail(DocumentView):
    roles = EVERYONE
    serializer_class = DocumentSerializer

    @extend_schema(summary="Fetch a document with its values")
    def get(self, request: Request, pk: int) -> Response:
        return Response(self.get_serializer(self.get_object()).data)


class DocumentHistory(DocumentView):
    roles = REVIEWERS
    pagination_class = None

    @extend_schema(
        summary="See who did what to a document", responses=HistoryEntrySerializer(many=True)
    )
    def get(self, request: Request, pk: int) -> Response:
        document = self.get_object()
        note_sight(caller(request), [document.pk])
        return Response([entry._asdict() for entry in history_of(document)])


def _described(document: Document, values: ValueSet) -> dict[str, Any]:
    return dump_record(values.record) | {
        "file": document.name,
        "revision": values.revision,
        "source": values.source,
        "model_version": values.model_version,
        "author": values.author.username if values.author else None,
        "created_at": values.created_at,
    }
