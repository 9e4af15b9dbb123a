from importlib import import_module

from django.apps import AppConfig


class TouchpointConfig(AppConfig):
    name = "touchpoint"

    def ready(self) -> None:
        # Not in the package's __init__, which `touchpoint evaluate` loads without Django.
        import_module("touchpoint.celery")
