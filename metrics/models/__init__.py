from metrics.models.assumptions import SavedAssumption
from metrics.models.outcomes import Outcome

__all__ = ["Outcome", "SavedAssumption"]
