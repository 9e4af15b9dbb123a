"""The pages of exports, their layouts and bookings."""

from collections import Counter

import msgspec
from babel.dates import format_timedelta
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import MANAGERS, SignedInRequest, allow
from delivery import bookings, exports
from delivery.layouts.editing import spec_of
from delivery.layouts.rendering import layout_file, postings, year_of
from delivery.layouts.spec import ABOUT_A_DOCUMENT, LayoutSpec
from delivery.layouts.templates import TEMPLATES
from delivery.models import ExportLayout
from documents.errors import Refused
from documents.visibility import visible_batches, visible_documents, visible_types
from scoring.formats.writers import Entry

FORMATS = {"xlsx": "Excel", "csv": "CSV", "jsonl": "JSON Lines"}
BATCHES_OFFERED = 200
CHANGES_LISTED = 200


@allow(MANAGERS)
def exports_page(request: SignedInRequest) -> HttpResponse:
    user, types = request.user, list(visible_types(request.user))
    if request.method == "POST":
        if made := exports.export_new(
            user, request.POST.get("document_type", "").replace("\0", "")
        ):
            return redirect("export", made.pk)
        messages.info(request, "Nothing is new since your last export.")
        return redirect("exports")
    new = exports.news(user)
    by_type = (
        exports.unexported(user)
        .filter(value_set__isnull=False)
        .values_list("document__document_type")
    )
    counts = dict(by_type.annotate(Count("document", distinct=True)))
    page = Paginator(user.exports.order_by("-pk"), 10).get_page(request.GET.get("page"))
    context = {
        "new": [(kind, counts[kind.pk]) for kind in types if kind.pk in counts],
        "new_count": len(new),
        "others": exports.exported_by_others(user),
        "effects": Counter(each.effect.value for each in new).most_common(),
        "layouts": ExportLayout.objects.order_by("name"),
        "templates": {key: title for key, (title, _) in TEMPLATES.items()},
        "page": page,
        "types": types,
        "batches": visible_batches(user).order_by("-pk")[:BATCHES_OFFERED],
        "formats": FORMATS,
    }
    return render(request, "delivery/exports.html", context)


@allow(MANAGERS)
def export_page(request: SignedInRequest, pk: int) -> HttpResponse:
    """Says what an export replaces or withdraws, and whether each layout can hold it."""
    if request.method == "POST":
        try:
            # A second tab may have done it already.
            for export in request.user.exports.filter(pk=pk):
                exports.take_back(export)
            messages.success(request, "The export is taken back, and its documents are new again.")
        except Refused as refusal:
            messages.error(request, str(refusal))
        return redirect("exports")
    export = get_object_or_404(request.user.exports, pk=pk)
    shipments = exports.contents(export)
    changed = {each.document: each.effect.value for each in shipments if each.undoes}
    documents = visible_documents(request.user).filter(pk__in=list(changed)[:CHANGES_LISTED])
    layouts = list(ExportLayout.objects.order_by("name"))
    entries = list(postings(shipments)) if layouts else []
    context = {
        "export": export,
        "formats": FORMATS,
        "changes": [(document, changed[document.pk]) for document in documents.order_by("pk")],
        "layouts": [(layout, *_offers(spec_of(layout), entries)) for layout in layouts],
    }
    return render(request, "delivery/export.html", context)


@allow(MANAGERS)
def bookings_page(request: SignedInRequest) -> HttpResponse:
    user, status = request.user, request.GET.get("status", "")
    status = status if status in bookings.STANDINGS else bookings.WAITING
    median = bookings.median_time_to_book(user)
    context = {
        "status": status,
        "counts": {name: bookings.with_standing(user, name).count() for name in bookings.STANDINGS},
        "median": None if median is None else format_timedelta(median, locale="en"),
        "page": Paginator(bookings.with_standing(user, status), 50).get_page(
            request.GET.get("page")
        ),
    }
    return render(request, "delivery/bookings.html", context)


@allow(MANAGERS)
def layout_page(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    if pk is None:
        title, spec = TEMPLATES.get(request.GET.get("from", ""), TEMPLATES["plain"])
        layout = ExportLayout(name=title)
    else:
        layout = get_object_or_404(ExportLayout, pk=pk)
        spec = spec_of(layout)
    schemas = [kind.schema for kind in visible_types(request.user)]
    context = {
        "layout": layout,
        "spec": msgspec.to_builtins(msgspec.structs.asdict(spec)),
        "fields": sorted(
            {
                path
                for schema in schemas
                for path, field in schema.paths.items()
                if not field.is_table
            }
        ),
        "tables": sorted(
            {table.name for schema in schemas for table in schema.tables} - {"items", "taxes"}
        ),
        "about": ABOUT_A_DOCUMENT,
    }
    return render(request, "delivery/layout.html", context)


def _offers(spec: LayoutSpec, entries: list[Entry]) -> tuple[list[int | None], str]:
    """The year of each file to offer, or why there is none."""
    years = sorted(filter(None, set(map(year_of, entries)))) if spec.one_year else []
    try:
        layout_file(msgspec.structs.replace(spec, one_year=False), entries)
    except Refused as refusal:
        return [], str(refusal)
    return [*years] if len(years) > 1 else [None], ""
