"""The OpenAPI description and its reader."""

from typing import Any

from django.contrib.auth.views import redirect_to_login
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.exceptions import NotAuthenticated

from accounts.access import EVERYONE, HasRole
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

    @property
    def default_response_headers(self) -> dict[str, str]:
        # Swagger UI styles its elements inline. Scripts stay restricted.
        policy = f"{CONTENT_SECURITY_POLICY}; style-src 'self' 'unsafe-inline'"
        return {**super().default_response_headers, "Content-Security-Policy": policy}

    def handle_exception(self, exc: Exception) -> Any:
        if isinstance(exc, NotAuthenticated):
            return redirect_to_login(self.request.get_full_path())
        return super().handle_exception(exc)
