"""Who may use each route. A pair is who may read it, and who may write to it."""

from tests.roles import MANAGERS

ROUTES = {
    "api/v1/reports/summary/": MANAGERS,
    "api/v1/reports/roi/": MANAGERS,
    "api/v1/reports/<slug:name>/": MANAGERS,
    "api/v1/reports/summary.<slug:extension>": MANAGERS,
    "api/v1/reports/<slug:name>.<slug:extension>": MANAGERS,
    "reports/": MANAGERS,
    "reports/actions/": MANAGERS,
    "reports/email/": MANAGERS,
    "reports/accuracy/": MANAGERS,
    "reports/learning/": MANAGERS,
    "reports/thresholds/": MANAGERS,
    "reports/reviewers/": MANAGERS,
    "reports/roi/": MANAGERS,
    "reports/documents/": MANAGERS,
    "reports/assumptions/": MANAGERS,
    "language-models/comparisons/<int:pk>/": MANAGERS,
}
