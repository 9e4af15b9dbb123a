from verification.models.log import Action, Event, TouchPoint
from verification.models.retention import Retention
from verification.models.reviews import Draft, Review, ReviewDate, Skip
from verification.models.suppliers import SupplierEntry

__all__ = [
    "Action",
    "Draft",
    "Event",
    "Retention",
    "Review",
    "ReviewDate",
    "Skip",
    "SupplierEntry",
    "TouchPoint",
]
