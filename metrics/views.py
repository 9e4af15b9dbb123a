"""The report pages."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from accounts.access import MANAGERS, SignedInRequest, allow
from documents.errors import Refused
from metrics.assumptions import AssumptionsForm, QueryForm, assumptions_for, save_assumptions
from metrics.catalogue import PAGES, build_report, present
from metrics.choices import filter_choices
from metrics.filters import Filters, filled_in, read_filters

DOCUMENTS_A_PAGE = 50
# What a page's address may hold besides its filters.
_OPTIONS = (*QueryForm.base_fields, "field")

View = Callable[..., HttpResponse]


def _explaining_refusals(view: View) -> View:
    @wraps(view)
    def explained(request: SignedInRequest, **arguments: str) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Refused as refusal:
            return render(request, "metrics/refused.html", {"cause": str(refusal)}, status=400)

    return explained


@allow(MANAGERS)
@_explaining_refusals
def report_page(request: SignedInRequest, name: str) -> HttpResponse:
    filters = read_filters(request.user, request.GET)
    report = build_report(name, filters, request.GET)
    options = {key: value for key in _OPTIONS if (value := request.GET.get(key))}
    context = {
        **_frame(filters),
        "name": name,
        "entry": PAGES[name],
        "report": report,
        "page": present(name, report),
        "page_query": _query(filters, options),
        "choices": filter_choices(filters),
    }
    if name == "roi":
        context["form"] = AssumptionsForm(initial=asdict(assumptions_for(request.GET)))
        context["trying"] = not options.keys().isdisjoint(QueryForm.base_fields)
    return render(request, [f"metrics/{name}.html", "metrics/report.html"], context)


@allow(MANAGERS)
@_explaining_refusals
def change_assumptions(request: SignedInRequest) -> HttpResponse:
    """Saves the assumptions, or shows the sum with them and saves nothing."""
    query = read_filters(request.user, request.GET).as_query()
    if request.method == "POST":
        values = filled_in(AssumptionsForm(request.POST))
        if "try" in request.POST:
            query |= values
        elif request.user.type_limit:
            raise PermissionDenied
        else:
            save_assumptions(values, author=request.user)
            messages.success(request, "The assumptions are saved.")
    return redirect(f"{reverse('report-roi')}?{urlencode(query)}")


@allow(MANAGERS)
@_explaining_refusals
def documents_behind(request: SignedInRequest) -> HttpResponse:
    from metrics.analysis.drilldown import find_documents
    from metrics.analysis.selection import Selection
    from metrics.listing import list_documents

    filters = read_filters(request.user, request.GET)
    found = find_documents(filters, request.GET)
    rows = found.documents.rows
    page = Paginator(range(len(rows)), DOCUMENTS_A_PAGE).get_page(request.GET.get("page"))
    shown = Selection(found.documents.loaded, rows[list(page)])
    context = {"found": found, "page": page, "entries": list_documents(shown, filters, found.field)}
    return render(request, "metrics/documents.html", _frame(filters) | context)


def _frame(filters: Filters) -> dict[str, Any]:
    return {"filters": filters, "tabs": PAGES, "query": _query(filters, {})}


def _query(filters: Filters, options: dict[str, str]) -> str:
    """The end of an address that keeps the filters, and the way of counting if it is not usual."""
    counting = {"convention": filters.convention, "evaluation": filters.evaluation}
    usual = Filters(filters.user)
    query = filters.as_query() | {k: v for k, v in counting.items() if v != getattr(usual, k)}
    return f"?{urlencode(query | options)}".rstrip("?")
