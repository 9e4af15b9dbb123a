"""Who may use each route. A pair is who may read it, and who may write to it."""

from tests.roles import ADMINS, EVERYONE, MANAGERS, PUBLIC

ROUTES = {
    "": EVERYONE,
    "healthz": PUBLIC,
    "status/": MANAGERS,
    "metrics": MANAGERS,
    "people/": ADMINS,
    "people/sign-in/": ADMINS,
    "people/sign-in/new/": ADMINS,
    "people/sign-in/<int:pk>/": ADMINS,
    "people/new/": ADMINS,
    "people/<int:pk>/": ADMINS,
    "api/v1/schema/": EVERYONE,
    "api/v1/docs/": EVERYONE,
}
