from django.apps import AppConfig
from django.db.models.signals import post_migrate


class DocumentsConfig(AppConfig):
    name = "documents"

    def ready(self) -> None:
        from documents.types import install_builtin_types

        post_migrate.connect(install_builtin_types, sender=self)
