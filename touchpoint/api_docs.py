"""The OpenAPI description and its reader."""

from django.http import HttpRequest, HttpResponseBase
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from accounts.access import EVERYONE, HasRole, allow
from touchpoint.middleware import CONTENT_SECURITY_POLICY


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


class SchemaView(SpectacularAPIView):
    permission_classes = (HasRole,)
    roles = EVERYONE


class ReaderView(SpectacularSwaggerSplitView):
    permission_classes = (HasRole,)
    roles = EVERYONE
    url_name = "api-schema"


schema = SchemaView.as_view()


@allow(EVERYONE)
def reader(request: HttpRequest) -> HttpResponseBase:
    response = ReaderView.as_view()(request)
    # Swagger UI styles its elements inline. Scripts stay restricted.
    response["Content-Security-Policy"] = (
        f"{CONTENT_SECURITY_POLICY}; style-src 'self' 'unsafe-inline'"
    )
    return response
