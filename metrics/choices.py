"""What a report's filters offer."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from accounts.models import User
from documents.visibility import visible_batches, visible_types
from metrics.filters import Filters
from metrics.models import Outcome
from metrics.outcomes import catch_up

# An older batch's report is reached from that batch's own page.
NEWEST_BATCHES = 100
RECENT_DAYS = (7, 30, 90)


def filter_choices(filters: Filters) -> dict[str, Any]:
    """Each list holds the present choice, whatever else it leaves out."""
    types = list(visible_types(filters.user))
    batches = list(visible_batches(filters.user).order_by("-pk")[:NEWEST_BATCHES])
    catch_up()
    used = Outcome.objects.values_list("source", "model_version", "reviewer", "document_type")
    allowed = {each.pk for each in types}
    rows: list[tuple[Any, ...]] = [row for row in used.distinct() if row[-1] in allowed]
    chosen: tuple[Any, ...] = (
        filters.source,
        filters.model,
        filters.reviewer and filters.reviewer.pk,
    )
    sources, models, reviewers = (
        sorted({value, *(row[at] for row in rows)} - {None, ""}) for at, value in enumerate(chosen)
    )
    today = timezone.localdate()
    return {
        "types": types,
        "batches": batches if filters.batch in (None, *batches) else [*batches, filters.batch],
        "sources": sources,
        "models": models[::-1],
        "reviewers": User.objects.filter(pk__in=reviewers).order_by("username"),
        "recent": [(days, (today - timedelta(days - 1)).isoformat()) for days in RECENT_DAYS],
    }
