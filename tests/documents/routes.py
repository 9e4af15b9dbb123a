"""Who may use each route. A pair is who may read it, and who may write to it."""

from tests.roles import EVERYONE, MANAGERS

ROUTES = {
    "api/v1/document-types/": (EVERYONE, MANAGERS),
    "api/v1/document-types/<str:name>/": (EVERYONE, MANAGERS),
    "api/v1/document-types/<str:name>/json-schema/": (EVERYONE, MANAGERS),
    "api/v1/document-types/<str:name>/new-fields/": (EVERYONE, MANAGERS),
    "api/v1/documents/<int:pk>/original/": EVERYONE,
    "api/v1/documents/<int:pk>/pages/<int:number>/image/": EVERYONE,
    "api/v1/documents/<int:pk>/pages/<int:number>/words/": EVERYONE,
    "types/": MANAGERS,
    "types/new/": MANAGERS,
    "types/<str:name>/edit/": MANAGERS,
}
