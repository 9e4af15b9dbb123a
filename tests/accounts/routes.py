"""Who may use each route. A pair is who may read it, and who may write to it."""

from tests.roles import ADMINS, EVERYONE, PUBLIC

ROUTES = {
    "sign-in/": PUBLIC,
    "sign-out/": PUBLIC,
    "setup/<str:code>/": PUBLIC,
    "account/": EVERYONE,
    "people/<int:pk>/tokens/": EVERYONE,
    "tokens/<int:pk>/revoke/": EVERYONE,
    "changes/": ADMINS,
}
