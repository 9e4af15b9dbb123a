from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import EVERYONE, caller
from documents.errors import Refused
from documents.models import Document, StoredPage
from documents.page_images import LONGEST_SIDE, page_image
from documents.visibility import visible_documents
from reading.pages import UnreadableFile

KEEP_FOR_AN_HOUR = {"Cache-Control": "private, max-age=3600"}


class AnyAccept(DefaultContentNegotiation):
    """For views that answer with a file: whatever the client accepts, errors are JSON."""

    def get_accept_list(self, request: Request) -> list[str]:
        return ["*/*"]


class DocumentView(APIView):
    roles = EVERYONE
    content_negotiation_class = AnyAccept

    def page(self, pk: int, number: int) -> tuple[Document, StoredPage]:
        document = get_object_or_404(visible_documents(caller(self.request)), pk=pk)
        return document, get_object_or_404(document.stored_pages, number=number)


class Original(DocumentView):
    @extend_schema(
        summary="Download a document's file as it was sent",
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, pk: int) -> FileResponse:
        document = get_object_or_404(visible_documents(caller(request)).exclude(file=""), pk=pk)
        return FileResponse(
            default_storage.open(document.file),
            as_attachment=True,
            filename=PurePosixPath(document.name).name or "document",
            content_type=document.media_type,
        )


class PageImage(DocumentView):
    @extend_schema(
        summary="Fetch the picture of a page",
        parameters=[
            OpenApiParameter("size", enum=list(LONGEST_SIDE), default="page"),
            OpenApiParameter("v", description="Any text: it tells pictures apart in a cache."),
        ],
        responses={(200, "image/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, pk: int, number: int) -> HttpResponse:
        from reading.render import IMAGE_MEDIA_TYPE

        size = request.query_params.get("size", "page")
        if size not in LONGEST_SIDE:
            raise Refused(f"The size is one of: {', '.join(LONGEST_SIDE)}.")
        try:
            content = page_image(*self.page(pk, number), size)
        except UnreadableFile as error:
            raise Refused(str(error)) from error
        return HttpResponse(content, IMAGE_MEDIA_TYPE, headers=KEEP_FOR_AN_HOUR)


class PageWords(DocumentView):
    @extend_schema(
        summary="Fetch the words of a page",
        responses=inline_serializer(
            "PageWords",
            {
                "number": serializers.IntegerField(),
                "width": serializers.FloatField(),
                "height": serializers.FloatField(),
                "words": inline_serializer(
                    "Word",
                    {
                        "text": serializers.CharField(),
                        "box": serializers.ListField(child=serializers.FloatField()),
                        "line": serializers.IntegerField(),
                    },
                    many=True,
                ),
            },
        ),
    )
    def get(self, request: Request, pk: int, number: int) -> Response:
        page = self.page(pk, number)[1].page
        words = [
            {"text": word.text, "box": [round(side, 4) for side in word.box], "line": word.line}
            for word in page.words
        ]
        return Response(
            {"number": number, "width": page.width, "height": page.height, "words": words}
        )
