"""Who may use each route. A pair is who may read it, and who may write to it."""

from tests.roles import ADMINS, EVERYONE, MANAGERS, REVIEWERS, UPLOADERS

ROUTES = {
    "api/v1/batches/": UPLOADERS,
    "api/v1/batches/<int:pk>/": UPLOADERS,
    "api/v1/batches/<int:pk>/files/": UPLOADERS,
    "api/v1/batches/<int:pk>/gold/": MANAGERS,
    "api/v1/batches/<int:pk>/dismiss/": UPLOADERS,
    "api/v1/documents/<int:pk>/enclosures/<int:number>/": EVERYONE,
    "api/v1/documents/<int:pk>/copies/": MANAGERS,
    "api/v1/documents/<int:pk>/join/": REVIEWERS,
    "api/v1/reviews/<int:pk>/split/": REVIEWERS,
    "api/v1/documents/<int:pk>/retry/": UPLOADERS,
    "api/v1/batches/<int:pk>/rerun/": MANAGERS,
    "api/v1/documents/<int:pk>/": (EVERYONE, MANAGERS),
    "batches/": UPLOADERS,
    "batches/new/": UPLOADERS,
    "batches/<int:pk>/": UPLOADERS,
    "documents/<int:pk>/delete/": MANAGERS,
    "mailboxes/": ADMINS,
    "mailboxes/new/": ADMINS,
    "mailboxes/<int:pk>/": ADMINS,
    "mailboxes/<int:pk>/sign-in/": ADMINS,
    "mailboxes/signed-in/": ADMINS,
    "mailboxes/folders/new/": ADMINS,
    "mailboxes/folders/<int:pk>/": ADMINS,
    "retention/": MANAGERS,
}
