from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import EVERYONE, MANAGERS, caller
from documents.models import Document
from documents.visibility import visible_documents
from verification.api.documents import DocumentDetail
from workflow.erasure.erasing import erase_on_request, sent_separately


class ErasureSerializer(serializers.Serializer):
    copies = serializers.BooleanField(
        default=False, help_text="Also erase the other uploads of the same bytes."
    )


class CopySerializer(serializers.ModelSerializer):
    file = serializers.CharField(source="name")

    class Meta:
        model = Document
        fields = ("id", "file", "batch", "state")


class ErasableDocument(DocumentDetail):
    roles = MANAGERS
    read_roles = EVERYONE
    parameters = {"DELETE": [ErasureSerializer]}

    @extend_schema(summary="Erase a document for good", responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        query = ErasureSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        with_copies = query.validated_data["copies"]
        erase_on_request(self.get_object(), author=caller(request), with_copies=with_copies)
        return Response(status=204)


@extend_schema(summary="List the other uploads of a document's bytes, which erasing it would leave")
class CopyList(generics.ListAPIView):
    roles = MANAGERS
    serializer_class = CopySerializer
    queryset = Document.objects.none()

    def get_queryset(self) -> QuerySet[Document]:
        visible = visible_documents(caller(self.request))
        document = get_object_or_404(visible, pk=self.kwargs["pk"])
        return (sent_separately(document) & visible).order_by("pk")
