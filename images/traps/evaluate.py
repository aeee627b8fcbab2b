"""Works out what an expression would have given at a recorded hit, with no test run."""

from __future__ import annotations

from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from .values import VALUE, Hit, Opaque, Raised

# An expression that costs this much spells out a value of the failing test.
LITERAL = 10.0


class Term(NamedTuple):
    """An expression. The more it costs, the less likely it is that someone would write it."""

    cost: float
    code: str


def scope_of(hit: Hit) -> dict[str, Any]:
    value = {} if isinstance(hit.got, Raised) else {VALUE: hit.got}
    return {"isinstance": _isinstance, **hit.variables, **value}


def evaluate(code: str, scope: dict[str, Any]) -> Any:
    """Gives a `Raised` if the expression fails."""
    try:
        return eval(_compiled(code), scope)
    except Exception as error:
        return Raised(type(error).__name__)


@lru_cache(maxsize=4096)
def _compiled(code: str) -> CodeType:
    return compile(code, "<term>", "eval")


def _isinstance(value: Any, kind: type) -> bool:
    return value.__kind__ == kind.__name__ if isinstance(value, Opaque) else isinstance(value, kind)
