"""What a report's filters offer."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from accounts.models import User
from documents.visibility import visible_batches, visible_types
from metrics.filters import Filters
from metrics.models import Outcome, OutcomeSum

# An older batch's report is reached from that batch's own page.
NEWEST_BATCHES = 100
RECENT_DAYS = (7, 30, 90)


def filter_choices(filters: Filters) -> dict[str, Any]:
    """Each list holds the present choice, whatever else it leaves out."""
    chosen, visible = filters.chosen, Filters(filters.user, {})
    batches = list(visible_batches(filters.user).order_by("-pk")[:NEWEST_BATCHES])
    used = {
        (chosen.get("source"), chosen.get("model"), getattr(chosen.get("reviewer"), "pk", None))
    }
    for rows in (
        OutcomeSum.objects.filter(grouping__in=OutcomeSum.Grouping.values, monthly=True),
        Outcome.objects.filter(summed=False),
    ):
        used.update(visible.narrow(rows).values_list("source", "model_version", "reviewer"))
    sources, models, reviewers = (
        sorted(set(each) - {None, ""}) for each in zip(*used, strict=True)
    )
    today = timezone.localdate()
    return {
        "types": visible_types(filters.user),
        "batches": batches
        if chosen.get("batch") in (None, *batches)
        else [*batches, chosen["batch"]],
        "sources": sources,
        "models": models[::-1],
        "reviewers": User.objects.filter(pk__in=reviewers).order_by("username"),
        "recent": [(days, (today - timedelta(days - 1)).isoformat()) for days in RECENT_DAYS],
    }
