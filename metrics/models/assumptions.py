from django.db import models


class SavedAssumption(models.Model):
    """One input to the ROI that a manager has set. `metrics.assumptions` knows their names."""

    name = models.CharField(max_length=32, primary_key=True)
    value = models.CharField(max_length=40)
