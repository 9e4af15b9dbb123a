"""Who may use each route."""

from tests.roles import ADMINS, MANAGERS

ROUTES = {
    "api/v1/document-types/<str:name>/language-model/": MANAGERS,
    "language-models/": MANAGERS,
    "language-models/new/": ADMINS,
    "language-models/<int:pk>/": ADMINS,
    "types/draft/": MANAGERS,
}
