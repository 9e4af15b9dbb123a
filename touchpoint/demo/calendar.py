"""Spreading work that took a minute over the weeks that it stands for."""

from bisect import bisect_right
from datetime import datetime, timedelta

from django.apps import apps
from django.db import models, transaction
from django.utils import timezone

from metrics.outcomes import rebuild


class Calendar:
    """Notes what time it is in the story as work goes on, and re-dates the rows at the end."""

    def __init__(self, start: datetime) -> None:
        self._real, self._told = [timezone.now()], [start]

    def turn_to(self, moment: datetime) -> None:
        """Time never runs backwards, so everything keeps its order."""
        now = timezone.now()
        told = max(moment, self._in_story(now))
        self._real.append(now)
        self._told.append(told)

    def wait(self, minutes: float) -> None:
        self.turn_to(self._in_story(timezone.now()) + timedelta(minutes=minutes))

    @transaction.atomic
    def redate_everything(self) -> None:
        for model in apps.get_models():
            names = [f.name for f in model._meta.fields if isinstance(f, models.DateTimeField)]
            rows = model._base_manager.all()
            for name in names:
                for pk, moment in list(rows.exclude(**{name: None}).values_list("pk", name)):
                    rows.filter(pk=pk).update(**{name: self._in_story(moment)})
        rebuild()

    def _in_story(self, moment: datetime) -> datetime:
        at = max(0, bisect_right(self._real, moment) - 1)
        return self._told[at] + (moment - self._real[at])
