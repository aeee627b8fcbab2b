"""Copies of the values that a function holds, which can be compared, kept and sent to another process."""

from __future__ import annotations

import datetime
import decimal
import fractions
from collections.abc import Iterator
from typing import Any, NamedTuple

# The name that stands for a point's own value in an expression.
VALUE = "VALUE__"

_SCALARS = {type(None), bool, int, float, str, bytes}
_IMMUTABLE = {datetime.date, datetime.timedelta, decimal.Decimal, fractions.Fraction}
_DEPTH = 3
_MOST_ITEMS = 40
_MOST_ATTRIBUTES = 16
_LONGEST_TEXT = 3000


class Opaque:
    """An object of which only the name of its type is known, and perhaps some attributes."""

    def __init__(self, kind: str, attributes: dict[str, Any] | None = None) -> None:
        vars(self).update(attributes or {})
        self.__kind__ = kind

    def __repr__(self) -> str:
        return f"<{vars(self)}>"

    def __bool__(self) -> bool:
        raise TypeError("its truth is not known")


class Raised(NamedTuple):
    kind: str
    message: str = ""
    line: int = 0


class Hit(NamedTuple):
    """One pass through a point: the variables there, the value that it had, and the value that the tests need."""

    variables: dict[str, Any]
    got: Any
    wanted: Any


def snapshot(value: Any, depth: int = _DEPTH) -> Any:
    """Runs none of the project's code, which might change its state."""
    kind = type(value)
    if kind in (str, bytes) and len(value) > _LONGEST_TEXT or kind is int and value.bit_length() > _LONGEST_TEXT:
        return Opaque(kind.__name__)
    if kind in _SCALARS or kind in _IMMUTABLE or kind is Raised:
        return value
    if kind in (datetime.datetime, datetime.time) and type(value.tzinfo) in (type(None), datetime.timezone):
        return value
    if depth > 0 and kind in (list, tuple, dict) and len(value) <= _MOST_ITEMS:
        if kind is dict:
            return {snapshot(key, 1): snapshot(item, depth - 1) for key, item in value.items()}
        return kind(snapshot(item, depth - 1) for item in value)
    return Opaque(kind.__name__, _attributes(value) if depth == _DEPTH else None)


def variables_of(scope: dict[str, Any]) -> dict[str, Any]:
    return {name: snapshot(value) for name, value in scope.items() if _is_plain_name(name)}


def parts_of(variables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The attributes and named items of these variables, by the expression that gives each."""
    for name, value in variables.items():
        if isinstance(value, Opaque):
            yield from ((f"{name}.{key}", each) for key, each in vars(value).items() if _is_plain_name(key))
        elif type(value) is dict and len(value) <= _MOST_ATTRIBUTES:
            yield from ((f"{name}[{key!r}]", each) for key, each in value.items() if _is_plain_name(key))


def _attributes(value: Any) -> dict[str, Any]:
    try:
        if issubclass(type(value), tuple):
            items = list(zip(type(value)._fields, tuple.__iter__(value)))
        else:
            items = list(object.__getattribute__(value, "__dict__").items())
    except (AttributeError, TypeError):
        return {}
    return {name: snapshot(each, 1) for name, each in items[:_MOST_ATTRIBUTES] if _is_plain_name(name)}


def _is_plain_name(name: object) -> bool:
    return type(name) is str and name.isidentifier() and "__" not in name


def is_whole(value: Any) -> bool:
    """Whether a snapshot holds all of its original, and so can take its place."""
    if type(value) in (list, tuple, dict):
        return all(map(is_whole, value.items() if type(value) is dict else value))
    return not isinstance(value, Opaque)


def is_literal(value: Any) -> bool:
    """Whether its `repr` is code that needs no import."""
    if type(value) in (list, tuple, dict):
        return all(map(is_literal, value.items() if type(value) is dict else value))
    return type(value) in _SCALARS and repr(value) not in ("nan", "inf", "-inf")


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and is_literal(value)


def same(first: Any, second: Any) -> bool:
    if isinstance(first, Raised) and isinstance(second, Raised):
        return first.kind == second.kind
    return repr(first) == repr(second)
