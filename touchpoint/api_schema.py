"""Puts each view's `parameters` into the OpenAPI description."""

from typing import Any

from drf_spectacular.openapi import AutoSchema


class ViewSchema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        return list(getattr(self.view, "parameters", {}).get(self.method, ()))
