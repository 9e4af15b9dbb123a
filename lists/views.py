from hashlib import sha256
from itertools import islice
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import MANAGERS, SignedInRequest, allow
from documents.errors import Refused
from lists import entries
from lists.access import locale_of, types_by_list, visible_lists
from lists.models import PendingImport
from lists.reading import read_list
from lists.searching import search

ENTRIES_A_PAGE = 50
CHANGES_SHOWN = 20


@allow(MANAGERS)
def list_index(request: SignedInRequest) -> HttpResponse:
    using = types_by_list()
    rows = [(each, using.get(each.name, [])) for each in visible_lists(request.user)]
    return render(request, "lists/lists.html", {"rows": rows})


@allow(MANAGERS)
def list_page(request: SignedInRequest, name: str) -> HttpResponse:
    target = get_object_or_404(visible_lists(request.user), name=name)
    found = search(target, request.GET.get("q") or None)
    page = Paginator(found, ENTRIES_A_PAGE).get_page(request.GET.get("page"))
    rows = [[entry.cells.get(column, "") for column in target.columns] for entry in page]
    return render(request, "lists/list.html", {"list": target, "page": page, "rows": rows})


@allow(MANAGERS)
@require_POST
def delete_list(request: SignedInRequest, name: str) -> HttpResponse:
    get_object_or_404(visible_lists(request.user), name=name)
    try:
        entries.delete_list(entries.open_for_change(name, request.user), request.user)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("lists")


@allow(MANAGERS)
@require_POST
def import_list(request: SignedInRequest) -> HttpResponse:
    """Shows what a file would change. Sent again with `apply`, it makes those changes."""
    person, given = request.user, request.POST
    context: dict[str, Any] = {name: given.get(name, "").strip() for name in _CARRIED}
    chosen = {name: given.get(name, "") for name in entries.PARTY_OPTIONS if name in given}
    try:
        target = entries.open_for_change(context["name"], person)
        content = _content(request, context)
        columns, rows = read_list(content, context["file_name"], locale_of(target.name))
        changes = entries.plan_import(
            target,
            columns,
            rows,
            key=context["key"],
            chosen=chosen,
            retire_missing=not context["keep_missing"],
        )
    except Refused as refusal:
        context |= {"error": str(refusal), "problems": refusal.details.get("problems", [])}
        return render(request, "lists/import.html", context, status=refusal.status)
    if "apply" not in given:
        return render(request, "lists/import.html", context | _preview(changes))
    entries.apply_changes(changes, person)
    PendingImport.objects.filter(person=person).delete()
    messages.success(request, f"Imported: {changes}.")
    return redirect("list", target.name)


_CARRIED = ("name", "key", "keep_missing", "file_name", "sha256")
_LABELS = ("Name column", "Tax ID column", "Bank account column")


def _content(request: SignedInRequest, context: dict[str, Any]) -> bytes:
    if file := request.FILES.get("file"):
        content = file.read()
        PendingImport(request.user.pk, content).save()
        context |= {"file_name": file.name, "sha256": sha256(content).hexdigest()}
        return content
    pending = PendingImport.objects.filter(person=request.user).first()
    # Another tab may have sent another file since.
    if pending is None or sha256(pending.content).hexdigest() != context["sha256"]:
        raise Refused("Choose the file again.")
    return bytes(pending.content)


def _preview(changes: entries.ListChanges) -> dict[str, Any]:
    columns = changes.list.columns

    def shown(by_key: dict[str, entries.Cells]) -> list[list[tuple[str, str]]]:
        return [
            [(cells.get(it, ""), changes.before.get(key, cells).get(it, "")) for it in columns]
            for key, cells in islice(by_key.items(), CHANGES_SHOWN)
        ]

    groups = {"To change": changes.changed, "To retire": changes.retired, "To add": changes.added}
    return {
        "changes": changes,
        "matched_by": [
            (option, label, changes.list.party_columns.get(role))
            for (option, role), label in zip(entries.PARTY_OPTIONS.items(), _LABELS, strict=True)
        ],
        "groups": [(title, len(each), shown(each)) for title, each in groups.items() if each],
    }
