from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import MANAGERS, caller
from metrics.filters import read_filters


class Summary(APIView):
    roles = MANAGERS

    @extend_schema(summary="Fetch the report", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        from metrics.summary import summary

        return Response(summary(read_filters(caller(request), request.query_params)))
