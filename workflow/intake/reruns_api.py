"""Running a test set again."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import caller
from documents.errors import Refused
from documents.visibility import visible_batches
from extraction.api.serializers import (
    RerunSerializer,
)
from extraction.api.views import ModelView, checked
from extraction.models import CLASSIFIER
from extraction.versioning import catalogue
from extraction.versioning.reruns import rerun
from workflow.intake.api import BatchSerializer
from workflow.intake.progress import progress_of


class Rerun(ModelView):
    @extend_schema(
        summary="Run a test set again", request=RerunSerializer, responses={202: BatchSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        user = caller(request)
        batch = get_object_or_404(visible_batches(user), pk=pk)
        given, version = checked(RerunSerializer, request.data), None
        if "version" in given:
            own = batch.document_type.name if batch.document_type else CLASSIFIER
            entry = catalogue.visible_model(user, given.get("model", own))
            version = entry.version(given["version"])
        elif "model" in given:
            raise Refused("Give the number of the model's version too.")
        (progress,) = progress_of([rerun(batch, version, author=user)], user)
        return Response(BatchSerializer(progress, context={"request": request}).data, 202)
