from django.conf import settings
from django.db import models


class Subscription(models.Model):
    """A manager's wish to get the Overview by email."""

    class Every(models.TextChoices):
        WEEK = "week"
        MONTH = "month"

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    every = models.CharField(max_length=5, choices=Every)
    # The last day of the latest period that needs no message any more.
    sent_until = models.DateField()
