"""Headers that every response carries."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
LEAD_TO_PROVIDERS = ("/sign-in/", "/account/providers/")


def protective_headers(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        policy = CONTENT_SECURITY_POLICY
        if request.path in LEAD_TO_PROVIDERS:
            # Browsers hold a form's redirects to this rule too.
            policy = policy.replace("form-action 'self'; ", "")
        response.headers.setdefault("Content-Security-Policy", policy)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware
