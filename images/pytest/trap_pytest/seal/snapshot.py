"""On the patched side: an object as plain values, taken without knowing what it will be compared with."""

from __future__ import annotations

import dataclasses
from collections import UserString
from fractions import Fraction
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from typing import Any, Callable
from uuid import UUID

from .describe import is_generated

_MOST_ITEMS = 200_000
_DEEPEST = 4


def snapshot(value: Any, fields: tuple[str, ...] | None) -> tuple[tuple[str, Any], ...]:
    """The object as a mapping, as items, as a number and so on, in each of these views that it supports.

    `fields` are those by which the gold patch's class compares.
    """
    views: dict[str, Callable[[Any], Any]] = {
        "mapping": _mapping,
        "items": items,
        "number": _number,
        "text": lambda _: str(value) if isinstance(value, UserString) or "__str__" in vars(type(value)) else None,
        "value": _value,
        "fields": lambda _: _fields(value, fields),
    }
    found = ((name, _attempt(view, value)) for name, view in views.items())
    return tuple((name, view) for name, view in found if view is not None)


def equals_anything(value: Any) -> bool:
    return _attempt(lambda _: bool(value == object()) and bool(value == "\0no such value"), value) is True


def altered(value: Any, steps: tuple[int, ...]) -> tuple[Any, ...]:
    """For each step, a copy in which every field differs, or None if there is no field to change."""
    return tuple(_attempt(partial(_altered_copy, step=step), value) for step in steps)


def _attempt(view: Callable[[Any], Any], value: Any) -> Any:
    try:
        return view(value)
    except Exception:
        return None


def _mapping(value: Any) -> Any:
    return tuple((key, value[key]) for key in islice(value.keys(), _MOST_ITEMS))


def items(value: Any) -> tuple[Any, ...]:
    if iter(value) is value:
        raise TypeError("an iterator would be used up")
    return tuple(islice(value, _MOST_ITEMS))


def _number(value: Any) -> Any:
    if hasattr(value, "__index__"):
        return value.__index__()
    if hasattr(value, "as_integer_ratio"):
        return Fraction(*value.as_integer_ratio())
    if hasattr(value, "denominator"):
        return Fraction(value.numerator, value.denominator)
    if hasattr(value, "__float__"):
        return float(value)
    if hasattr(value, "__complex__"):
        return complex(value)
    # Some objects equal a number and convert to none, as a constant polynomial does.
    printed = int(str(value))
    return printed if value == printed else None


def _value(value: Any) -> Any:
    if isinstance(value, PurePath):
        return Path(str(value))
    return UUID(int=value.int) if isinstance(value, UUID) else None


def _fields(value: Any, names: tuple[str, ...] | None) -> Any:
    """A field that the gold patch compares counts, even if this class leaves it out."""
    if dataclasses.is_dataclass(value) and is_generated(type(value).__eq__):
        own = tuple(field.name for field in dataclasses.fields(value) if field.compare)
        return tuple(
            (name, getattr(value, name)) for name in dict.fromkeys(own + (names or ())) if hasattr(value, name)
        )
    if names and all(hasattr(value, name) for name in names):
        return tuple((name, getattr(value, name)) for name in names)
    return tuple(sorted(_state(value).items()))


def _state(value: Any) -> dict[str, Any]:
    slots = [name for cls in type(value).__mro__ for name, entry in vars(cls).items() if _is_slot(cls, entry)]
    return {**getattr(value, "__dict__", {}), **{name: getattr(value, name) for name in slots if hasattr(value, name)}}


def _is_slot(cls: type, entry: Any) -> bool:
    return "__slots__" in vars(cls) and type(entry).__name__ == "member_descriptor"


def _altered_copy(value: Any, step: int) -> Any:
    """Doesn't use the class's constructor or `__copy__`, which might return a cached object that is in use."""
    state = _state(value)
    if not state or hasattr(value, "__del__"):
        return None
    copy = object.__new__(type(value))
    for index, (name, field) in enumerate(state.items(), 1):
        object.__setattr__(copy, name, _alter(field, step * index, 1))
    return copy


def _alter(value: Any, step: int, depth: int) -> Any:
    cls = type(value)
    if cls in (int, float, Fraction):
        return value + step * max(1, abs(value) // 8)
    if cls is str:
        return f"{value}{step % 10}"
    if cls in (tuple, list) and depth < _DEEPEST:
        return cls([_alter(item, step, depth + 1) for item in value] or [step])
    return object()
