"""The page that prices the engine against language models. It is here for the ROI's prices."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.access import MANAGERS, SignedInRequest, allow
from extraction.language_models import choices, comparing
from extraction.language_models.models import ChoiceComparison
from metrics.analysis.savings import fit_time
from metrics.analysis.scope import ReportScope
from metrics.filters import Filters
from metrics.outcomes import catch_up


class CostForm(forms.Form):
    seconds_a_touch = forms.FloatField(label="Seconds for a touch", min_value=0, max_value=3600)
    hourly_cost = forms.FloatField(
        label="Cost of an hour's work",
        help_text="It starts as on the ROI page.",
        min_value=0,
        max_value=10**9,
    )


@allow(MANAGERS)
def comparison_page(request: SignedInRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(
        ChoiceComparison, pk=pk, batch__in=comparing.comparable_batches(request.user)
    )
    catch_up()
    scope = ReportScope(Filters(request.user, {}), {})
    fit = fit_time(scope.documents)
    measured = max(0, round(fit.seconds_per_touch or 0, 1)) if fit else 0
    usual = {
        "seconds_a_touch": measured or choices.SECONDS_A_TOUCH,
        "hourly_cost": float(scope.assumptions.hourly_cost),
    }
    form = CostForm(usual | request.GET.dict())
    form.fields["seconds_a_touch"].help_text = (
        f"Your reviews have measured {measured:g} s."
        if measured
        else "Assumed, until reviews have measured it."
    )
    costs = form.cleaned_data if form.is_valid() else usual
    context = {
        "comparison": found,
        "form": form,
        "currency": scope.assumptions.currency,
        "waiting": comparing.waiting_documents().filter(comparison=found).count(),
        "report": choices.choice_report(comparing.results_of(found, request.user), **costs),
    }
    return render(request, "metrics/model_comparison.html", context)
