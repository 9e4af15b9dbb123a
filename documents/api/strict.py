"""Refusing names that a request's route does not know, since a slip would change the result."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from django.utils.datastructures import MultiValueDict
from rest_framework import serializers

_MOST_NAMED = 10


def refuse_unknown(given: Iterable[str], known: Collection[str]) -> None:
    """A name that starts with `_` is the caller's own, and is passed over."""
    unknown = [name for name in given if name not in known and not name.startswith("_")]
    if unknown:
        raise serializers.ValidationError(
            {name[:100]: [_advice(name[:100], known)] for name in unknown[:_MOST_NAMED]}
        )


def _advice(name: str, known: Collection[str]) -> str:
    close = get_close_matches(name.lower(), known, n=1, cutoff=0.75)
    close += [each for each in known if each.endswith(f"_{name}") or name.endswith(f"_{each}")]
    guess = f" Did you mean {close[0]}?" if close else ""
    return f"This name is not known here.{guess} The names are: {', '.join(known) or 'none'}."


class StrictSerializer(serializers.Serializer):
    """Takes no key but its fields and `passed_over`, and from a form only one value for each."""

    passed_over: Collection[str] = ()

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            refuse_unknown((key for key in data if key not in self.passed_over), list(self.fields))
        if isinstance(data, MultiValueDict):
            for name, field in self.fields.items():
                if len(data.getlist(name)) > 1 and not isinstance(field, serializers.ListField):
                    raise serializers.ValidationError({name: ["Give this only once."]})
        return super().to_internal_value(data)
