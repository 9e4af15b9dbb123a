"""Keeping what was worked out about a part of a page for just as long as the page."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def cached_on_first(function: Function) -> Function:
    """Caches on the first argument itself. In a shared cache, a run keeps its layout alive."""

    @wraps(function)
    def cached(owner: object, *others: Any) -> Any:
        results, key = vars(owner).setdefault("_results", {}), (function, *others)
        if key not in results:
            results[key] = function(owner, *others)
        return results[key]

    return cast(Function, cached)
