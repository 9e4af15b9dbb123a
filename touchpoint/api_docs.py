"""The OpenAPI description and its reader."""

from typing import Any

from django.contrib.auth.views import redirect_to_login
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.exceptions import NotAuthenticated
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.settings import APISettings

from accounts.access import EVERYONE, HasRole
from touchpoint.middleware import CONTENT_SECURITY_POLICY

_ERROR = {
    "description": "400: the request is wrong. 401 and 403: no valid token, or not for your role. "
    "404: it does not exist, or is not yours to see. 409: it has changed. "
    "429 and 503: repeat it after `Retry-After` seconds.",
    "content": {
        "application/json": {
            "schema": {
                "type": "object",
                "description": "A `detail`, or messages by the name of the part at fault.",
                "properties": {"detail": {"type": "string"}},
                "additionalProperties": {},
            }
        }
    },
}


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "accounts.tokens.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        description = "`Token ` and a token from your account page or `touchpoint token`."
        return {
            "type": "apiKey",
            "in": "header",
            "name": "Authorization",
            "description": description,
        }


def describe_errors(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """A hook of drf-spectacular, which describes only the answers that succeed."""
    result["components"]["responses"] = {"Error": _ERROR}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["default"] = {"$ref": "#/components/responses/Error"}
    return result


class _FormatInQuery(DefaultContentNegotiation):
    settings: Any = APISettings({"URL_FORMAT_OVERRIDE": "format"})


class SchemaView(SpectacularAPIView):
    permission_classes = (HasRole,)
    roles = EVERYONE
    content_negotiation_class = _FormatInQuery


class ReaderView(SpectacularSwaggerSplitView):
    permission_classes = (HasRole,)
    roles = EVERYONE
    url_name = "api-schema"

    @property
    def default_response_headers(self) -> dict[str, str]:
        # Swagger UI styles its elements inline. Scripts stay restricted.
        policy = f"{CONTENT_SECURITY_POLICY}; style-src 'self' 'unsafe-inline'"
        return {**super().default_response_headers, "Content-Security-Policy": policy}

    def handle_exception(self, exc: Exception) -> Any:
        if isinstance(exc, NotAuthenticated):
            return redirect_to_login(self.request.get_full_path())
        return super().handle_exception(exc)
