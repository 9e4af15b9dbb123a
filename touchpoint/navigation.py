"""The main menu. An entry shows to those whom its page admits."""

from functools import cache
from typing import Any

from django.http import HttpRequest
from django.urls import resolve, reverse

MAIN = {
    "review": "Review",
    "audits": "Audits",
    "approvals": "Approvals",
    "batches": "Batches",
    "documents": "Documents",
    "reports": "Reports",
    "models": "Models",
    "types": "Types",
    "lists": "Lists",
    "exports": "Exports",
}
SETTINGS = {
    "auto-approval": "Auto-approval and audits",
    "inboxes": "Mailboxes and folders",
    "company": "Your company",
    "language-models": "Language models",
    "retention": "Retention",
    "people": "People",
    "sign-in-settings": "Sign-in",
    "webhooks": "Webhooks",
    "status": "Status",
    "changes": "Change log",
    "account": "Your account",
    "api-docs": "API reference",
}
# Pages that are reached from a tab's own page, and keep it lit.
UNDER_TAB = {"audits": ("/auto-approval/",)}


def navigation(request: HttpRequest) -> dict[str, Any]:
    role = getattr(getattr(request, "user", None), "role", None)
    return {
        "main_menu": _menu(MAIN, role, request.path),
        "settings_menu": _menu(SETTINGS, role, request.path),
    }


def _menu(entries: dict[str, str], role: str | None, path: str) -> list[dict[str, Any]]:
    pages = ((name, label, *_page(name)) for name, label in entries.items())
    return [
        {"label": label, "url": url, "current": path.startswith((url, *UNDER_TAB.get(name, ())))}
        for name, label, url, roles in pages
        if role in roles
    ]


@cache
def _page(name: str) -> tuple[str, frozenset[str]]:
    url = reverse(name)
    view: Any = resolve(url).func
    return url, getattr(view, "cls", view).roles
