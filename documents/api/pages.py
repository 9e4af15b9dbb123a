import io
from pathlib import PurePosixPath
from typing import IO

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpResponse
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
from documents.originals import own_file
from documents.page_images import LONGEST_SIDE, page_image
from documents.visibility import visible_documents
from reading.media import PDF
from reading.pages import UnreadableFile
from reading.render import IMAGE_MEDIA_TYPE

KEEP_FOR_AN_HOUR = {"Cache-Control": "private, max-age=3600"}


class AnyAccept(DefaultContentNegotiation):
    """For views that answer with a file: whatever the client accepts, errors are JSON."""

    def get_accept_list(self, request: Request) -> list[str]:
        return ["*/*"]


class DocumentFileView(APIView):
    roles = EVERYONE
    content_negotiation_class = AnyAccept

    def page(self, pk: int, number: int) -> tuple[Document, StoredPage]:
        document = get_object_or_404(visible_documents(caller(self.request)), pk=pk)
        return document, get_object_or_404(document.stored_pages, number=number)

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, UnreadableFile):
            error = Refused(str(error))
        elif isinstance(error, FileNotFoundError):
            # As when the document is erased while the request runs.
            error = Http404("The document's file is no longer stored.")
        return super().handle_exception(error)


class Original(DocumentFileView):
    @extend_schema(
        summary="Download a document's file as it was sent, or a part's own pages",
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, pk: int) -> FileResponse:
        document = get_object_or_404(visible_documents(caller(request)).exclude(file=""), pk=pk)
        if not document.split_from_id:
            return _download(
                default_storage.open(document.file), document.name, document.media_type
            )
        content, media_type = own_file(document)
        is_renamed = media_type == PDF and not document.name.lower().endswith(".pdf")
        return _download(io.BytesIO(content), document.name + ".pdf" * is_renamed, media_type)


class EnclosureFile(DocumentFileView):
    @extend_schema(
        summary="Download a cover note or another file that came with a document",
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, pk: int, number: int) -> FileResponse:
        document = get_object_or_404(visible_documents(caller(request)), pk=pk)
        enclosure = get_object_or_404(document.enclosures, pk=number)
        return _download(default_storage.open(enclosure.file), enclosure.name, enclosure.media_type)


class PageImage(DocumentFileView):
    parameters = {
        "GET": [
            OpenApiParameter("size", enum=list(LONGEST_SIDE), default="page"),
            OpenApiParameter("v", description="Any text: it tells pictures apart in a cache."),
        ]
    }

    @extend_schema(
        summary="Fetch the picture of a page",
        responses={(200, "image/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, pk: int, number: int) -> HttpResponse:
        size = request.query_params.get("size", "page")
        if size not in LONGEST_SIDE:
            raise Refused(f"The size is one of: {', '.join(LONGEST_SIDE)}.")
        content = page_image(*self.page(pk, number), size)
        return HttpResponse(content, IMAGE_MEDIA_TYPE, headers=KEEP_FOR_AN_HOUR)


class PageWords(DocumentFileView):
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


def _download(file: IO[bytes], name: str, media_type: str) -> FileResponse:
    filename = PurePosixPath(name).name or "document"
    return FileResponse(file, as_attachment=True, filename=filename, content_type=media_type)
