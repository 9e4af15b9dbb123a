"""The report pages."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from accounts.access import MANAGERS, SignedInRequest, allow
from documents.errors import Refused
from metrics.analysis.drilldown import find_documents
from metrics.assumptions import AssumptionsForm, QueryForm, assumptions_for, save_assumptions
from metrics.catalogue import PAGES, build_report, described_options, present
from metrics.choices import filter_choices
from metrics.filters import COUNTING, Filters, filled_in
from metrics.listing import list_documents
from metrics.mail import subscribe
from metrics.models import Subscription
from metrics.outcomes import catch_up
from scoring.presentation.parts import Report, Unit, show

DOCUMENTS_A_PAGE = 50
# Counting further would take seconds, and nobody pages so far.
MOST_LISTED = 1_000
# What one page's address may hold besides its filters and the prices being tried.
_OPTIONS = {"thresholds": ("field", "threshold"), "actions": ("volume",)}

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
    filters = Filters(request.user, request.GET)
    report = build_report(name, filters, request.GET)
    options = _given(request, _OPTIONS.get(name, ()))
    context = {
        **_frame(request, filters, options),
        "name": name,
        "entry": PAGES[name],
        "report": report,
        "page": present(name, report),
        "choices": filter_choices(filters),
        "described": [*filters.described(), *described_options(report, request.GET)],
    }
    if name == "roi":
        context["form"] = AssumptionsForm(initial=asdict(assumptions_for(request.GET)))
        if report["basis"]["manual_seconds"] == "measured":
            context["form"].fields["manual_seconds"].help_text = _overridden(report)
    if name == "overview" and settings.SENDS_EMAIL:
        own = Subscription.objects.filter(user=request.user).first()
        context["email"] = {"every": own.every if own else ""}
    return render(request, [f"metrics/{name}.html", "metrics/report.html"], context)


@allow(MANAGERS)
@_explaining_refusals
def change_assumptions(request: SignedInRequest) -> HttpResponse:
    """Saves the assumptions, or shows the sum with them and saves nothing."""
    filters = Filters(request.user, request.GET)
    query = filters.as_query()
    if request.method == "POST":
        values, before = filled_in(AssumptionsForm(request.POST)), assumptions_for({})
        if "try" in request.POST:
            query |= {name: v for name, v in values.items() if v != getattr(before, name)}
        elif request.user.type_limit:
            raise PermissionDenied
        else:
            save_assumptions(values, author=request.user)
            messages.success(request, "The assumptions are saved.")
        if "manual_seconds" in values:
            report = build_report("roi", filters)
            changed = values["manual_seconds"] != before.manual_seconds
            if changed and report["basis"]["manual_seconds"] == "measured":
                messages.warning(request, f"The keying time changes nothing. {_overridden(report)}")
    return redirect(f"{reverse('report-roi')}?{urlencode(query)}")


@allow(MANAGERS)
@_explaining_refusals
def change_subscription(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        subscribe(request.user, every := request.POST.get("every", ""))
        sent = f"The Overview will be sent to {request.user.email} after each {every}."
        messages.success(request, sent if every else "The Overview will not be sent to you.")
    return redirect("reports")


@allow(MANAGERS)
@_explaining_refusals
def documents_behind(request: SignedInRequest) -> HttpResponse:
    filters = Filters(request.user, request.GET)
    catch_up()
    found = find_documents(filters, request.GET)
    ids = list(found.outcomes.values_list("pk", flat=True)[: MOST_LISTED + 1])
    page = Paginator(ids[:MOST_LISTED], DOCUMENTS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "found": found,
        "page": page,
        "has_more": len(ids) > MOST_LISTED,
        "entries": list_documents(page, filters, found.path),
    }
    return render(request, "metrics/documents.html", _frame(request, filters, {}) | context)


def _overridden(roi: Report) -> str:
    measured = show(roi["manual_seconds"], Unit.SECONDS)
    return f"Audits have measured {measured}, and the sum uses that."


def _given(request: SignedInRequest, names: Iterable[str]) -> dict[str, str]:
    return {name: value for name in names if (value := request.GET.get(name))}


def _frame(request: SignedInRequest, filters: Filters, options: dict[str, str]) -> dict[str, Any]:
    """The ends of addresses: the filters alone, with tried prices, and with this page's options."""
    kept = filters.as_query() | {n: filters.chosen[n] for n in COUNTING if n in filters.chosen}
    tried = _given(request, QueryForm.base_fields)
    ends = {"saved_query": kept, "query": kept | tried, "page_query": kept | tried | options}
    return {
        "filters": filters,
        "tabs": PAGES,
        "tried": tried,
        **{name: f"?{urlencode(query)}".rstrip("?") for name, query in ends.items()},
    }
