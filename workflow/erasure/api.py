from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import EVERYONE, MANAGERS, caller
from verification.api.documents import DocumentDetail
from workflow.erasure.erasing import erase_on_request


class ErasableDocument(DocumentDetail):
    roles = MANAGERS
    read_roles = EVERYONE

    @extend_schema(summary="Erase a document for good", responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        erase_on_request(self.get_object(), author=caller(request))
        return Response(status=204)
