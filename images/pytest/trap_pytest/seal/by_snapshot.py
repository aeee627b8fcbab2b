"""On the tests' side: works out an operator from snapshots, which are taken without showing the other operand."""

from __future__ import annotations

import operator
from collections import abc
from numbers import Number
from pathlib import PurePath
from typing import Any
from uuid import UUID

from .bridge import Bridge
from .channel import expect
from .profile import Profile
from .special import EQUALITY, REFLECTED
from .standins import FACTS, is_stand_in


class Snapshots:
    def __init__(self, bridge: Bridge, profile: Profile) -> None:
        self._bridge, self._profile = bridge, profile

    def like(self, target: Any, other: Any) -> Any:
        """The target as a plain value of the same kind as `other`, or None."""
        return _plain_value(self._take(target), target, other)

    def between(self, name: str, target: Any, other: Any) -> Any:
        ours, theirs = self._take(target), self._take(other)
        is_record = hasattr(type(target), "__dataclass_fields__") or self._gold_fields(target)
        alike = {"mapping", "items", "number", "value"} & ours.keys() & theirs.keys()
        if name in EQUALITY and (is_record or not alike):
            left, right = (dict(each.get("fields", ())) for each in (ours, theirs))
            if left.keys() != right.keys() and type(target) is not type(other):
                return NotImplemented
            return apply(name, left, right)
        own, given = _plain_value(ours, target, None), _plain_value(theirs, other, None)
        return NotImplemented if own is None or given is None else apply(name, own, given)

    def _gold_fields(self, target: Any) -> tuple[str, ...] | None:
        known = (self._profile.tables["fields"].get(cls.__name__) for cls in type(target).__mro__)
        return next((tuple(names) for names in known if names), None)

    def _take(self, target: Any) -> dict[str, Any]:
        views = dict(expect(self._bridge.ask("snapshot", target, self._gold_fields(target)), tuple))
        # A view that is itself a stand-in could be asked again without end.
        return {name: view for name, view in views.items() if not is_stand_in(view) or FACTS[id(type(view))].base}


def apply(name: str, own: Any, other: Any) -> Any:
    if name in REFLECTED:
        name, own, other = f"__{name[3:]}", other, own
    return divmod(own, other) if name == "__divmod__" else getattr(operator, name)(own, other)


def _plain_value(views: dict[str, Any], target: Any, other: Any) -> Any:
    if isinstance(other, (PurePath, UUID)) or "value" in views:
        return views.get("value")
    if isinstance(other, str):
        return views.get("text")
    if isinstance(other, Number) and "number" in views:
        return views["number"]
    if "mapping" in views:
        return dict(views["mapping"])
    if "items" not in views:
        return views.get("number")
    if isinstance(target, abc.Set) or isinstance(other, abc.Set):
        return set(views["items"])
    return tuple(views["items"]) if isinstance(other, tuple) else list(views["items"])
