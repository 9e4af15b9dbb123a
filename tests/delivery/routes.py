"""Who may use each route. A pair is who may read it, and who may write to it."""

from tests.roles import ADMINS, MANAGERS, UPLOADERS

ROUTES = {
    "api/v1/export-layouts/": (UPLOADERS, MANAGERS),
    "api/v1/export-layouts/preview/": MANAGERS,
    "api/v1/export-layouts/<int:pk>/": (UPLOADERS, MANAGERS),
    "api/v1/bookings/": UPLOADERS,
    "api/v1/documents/<int:pk>/booking/": UPLOADERS,
    "exports/<int:pk>/": MANAGERS,
    "exports/bookings/": MANAGERS,
    "exports/layouts/new/": MANAGERS,
    "exports/layouts/<int:pk>/": MANAGERS,
    "api/v1/batches/<int:pk>/export.<export:extension>": UPLOADERS,
    "api/v1/export.<export:extension>": MANAGERS,
    "api/v1/exports/": MANAGERS,
    "api/v1/exports/<int:pk>.<export:extension>": MANAGERS,
    "api/v1/document-types/<str:name>/blank.xlsx": UPLOADERS,
    "api/v1/feed/": UPLOADERS,
    "api/v1/webhooks/": ADMINS,
    "api/v1/webhooks/<int:pk>/": ADMINS,
    "api/v1/webhooks/<int:pk>/secret/": ADMINS,
    "api/v1/webhooks/<int:pk>/test/": ADMINS,
    "api/v1/webhooks/<int:pk>/resend/": ADMINS,
    "api/v1/webhooks/<int:pk>/messages/": ADMINS,
    "api/v1/webhooks/<int:pk>/messages/<int:message>/resend/": ADMINS,
    "exports/": MANAGERS,
    "webhooks/": ADMINS,
    "webhooks/new/": ADMINS,
    "webhooks/<int:pk>/": ADMINS,
    "webhooks/<int:pk>/edit/": ADMINS,
    "webhooks/<int:pk>/delete/": ADMINS,
}
