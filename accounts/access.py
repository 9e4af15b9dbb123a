"""Who may call what. A page or API view that names no roles admits nobody."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from accounts.models import Role, User

ADMINS = frozenset({Role.ADMIN})
MANAGERS = ADMINS | {Role.MANAGER}
REVIEWERS = MANAGERS | {Role.REVIEWER}
UPLOADERS = MANAGERS | {Role.UPLOADER}
EVERYONE = frozenset(Role)

View = TypeVar("View", bound=Callable[..., Any])


class SignedInRequest(HttpRequest):
    """For annotations: a request that `allow` has let through."""

    user: User


def caller(request: Request) -> User:
    """The user behind an API request that `HasRole` has let through."""
    assert isinstance(request.user, User)
    return request.user


def allow(roles: frozenset[Role]) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.roles = roles  # type: ignore[attr-defined]
        return view

    return mark


def public(view: View) -> View:
    view.is_public = True  # type: ignore[attr-defined]
    return view


class DenyByDefaultMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *args: Any) -> HttpResponse | None:
        # API views learn their user later, from a token, and then ask HasRole.
        checks_itself = HasRole in getattr(getattr(view, "cls", None), "permission_classes", ())
        if checks_itself or getattr(view, "is_public", False):
            return None
        if not isinstance(request.user, User):
            return redirect_to_login(request.get_full_path())
        if request.user.role not in getattr(view, "roles", ()):
            raise PermissionDenied
        return None


class HasRole(BasePermission):
    """Admits the view's `roles`, or for GET its `read_roles` where it has those too."""

    message = "Your role does not allow this."

    def has_permission(self, request: Request, view: Any) -> bool:
        roles = getattr(view, "roles", ())
        if request.method in ("GET", "HEAD"):
            roles = getattr(view, "read_roles", roles)
        return getattr(request.user, "role", None) in roles
