"""Who may use each route. A pair is who may read it, and who may write to it."""

from tests.roles import MANAGERS, REVIEWERS

ROUTES = {
    "api/v1/lists/": REVIEWERS,
    "api/v1/lists/<str:name>/": (REVIEWERS, MANAGERS),
    "api/v1/lists/<str:name>/import/": MANAGERS,
    "api/v1/lists/<str:name>/entries/": (REVIEWERS, MANAGERS),
    "lists/": MANAGERS,
    "import-list/": MANAGERS,
    "lists/<str:name>/": MANAGERS,
    "lists/<str:name>/delete/": MANAGERS,
}
