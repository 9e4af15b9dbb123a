"""Who may use each route. A pair is who may read it, and who may write to it."""

from tests.roles import MANAGERS

ROUTES = {
    "api/v1/models/": MANAGERS,
    "api/v1/models/<str:name>/": MANAGERS,
    "api/v1/models/<str:name>/roll-back/": MANAGERS,
    "api/v1/models/<str:name>/versions/": MANAGERS,
    "api/v1/models/<str:name>/versions/<int:number>/": MANAGERS,
    "api/v1/models/<str:name>/versions/<int:number>/publish/": MANAGERS,
    "api/v1/models/<str:name>/versions/<int:number>/test-files/": MANAGERS,
    "api/v1/models/<str:name>/versions/<int:number>/compare/<int:rival>/": MANAGERS,
    "company/": MANAGERS,
    "models/": MANAGERS,
    "models/<str:name>/": MANAGERS,
    "models/<str:name>/versions/<int:number>/": MANAGERS,
    "models/<str:name>/versions/<int:number>/test-files/": MANAGERS,
    "models/<str:name>/versions/<int:number>/compare/<int:rival>/": MANAGERS,
}
