"""The inputs to the ROI that cannot be measured, or are not yet."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any

from django import forms
from django.db import transaction

from accounts.changes import log_change
from accounts.models import User
from documents.locks import take_turns
from metrics.filters import filled_in
from metrics.models import SavedAssumption


@dataclass(frozen=True)
class Assumptions:
    """The defaults hold until a manager saves others."""

    manual_seconds: Decimal = Decimal(180)
    hourly_cost: Decimal = Decimal(30)
    monthly_running_cost: Decimal = Decimal(0)
    error_cost: Decimal = Decimal(10)
    setup_cost: Decimal = Decimal(0)
    seconds_per_review: Decimal | None = None
    escaped_per_100: Decimal = Decimal(0)
    margin_percent: Decimal = Decimal(25)
    currency: str = ""
    # For one report's whole period, in place of the monthly figure. It is never saved.
    running_cost: Decimal | None = None


def _figure(label: str, help_text: str = "", most: int = 10**9) -> forms.DecimalField:
    return forms.DecimalField(
        label=label,
        help_text=help_text,
        required=False,
        min_value=0,
        max_value=most,
        max_digits=30,
        widget=forms.NumberInput({"step": "any"}),
    )


class AssumptionsForm(forms.Form):
    manual_seconds = _figure(
        "Seconds to key a document by hand", "Until 20 blind audits have measured it.", 86_400
    )
    hourly_cost = _figure("Cost of an hour's work")
    error_cost = _figure("Cost of an error that escapes")
    monthly_running_cost = _figure("Running cost a month", "Servers, storage and upkeep.")
    setup_cost = _figure("Set-up cost", "Paid once. It gives the payback time.")
    escaped_per_100 = _figure(
        "Errors that escape, per 100 documents", "Only for documents that no audit covers.", 10**6
    )
    seconds_per_review = _figure("Seconds a review", "Only if no review was timed.", 86_400)
    margin_percent = _figure(
        "Margin on an assumed keying time, %", "It sets the range of the saving.", 100
    )
    currency = forms.CharField(
        label="Currency", help_text="Such as £ or CHF.", required=False, max_length=8
    )


class QueryForm(AssumptionsForm):
    running_cost = _figure("Running cost of the whole period")


def assumptions_for(query: Mapping[str, Any]) -> Assumptions:
    """The saved assumptions, with any that the query gives in their place."""
    saved = dict(SavedAssumption.objects.values_list("name", "value"))
    return Assumptions(**filled_in(QueryForm(saved)) | filled_in(QueryForm(query)))


def are_saved() -> bool:
    return SavedAssumption.objects.exists()


@transaction.atomic
def save_assumptions(values: Mapping[str, Any], *, author: User) -> None:
    """One that `values` leaves out goes back to its default."""
    take_turns("assumptions")
    before = asdict(assumptions_for({}))
    SavedAssumption.objects.all().delete()
    SavedAssumption.objects.bulk_create(
        SavedAssumption(name, str(value)) for name, value in values.items()
    )
    changes = [
        f"{name} from {_shown(before[name])} to {_shown(value)}"
        for name, value in asdict(assumptions_for({})).items()
        if value != before[name]
    ]
    if changes:
        log_change(author, f"Changed the ROI's assumptions: {', '.join(changes)}")


def _shown(value: object) -> str:
    return "nothing" if value in (None, "") else str(value)
