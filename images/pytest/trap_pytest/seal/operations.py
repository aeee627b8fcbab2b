"""What one side can do to the other's objects. The first argument of each is the object."""

from __future__ import annotations

import copy
import operator
from typing import Any, Callable

from . import hints
from .describe import outline_of, signature_of

Pairs = tuple[tuple[str, Any], ...]


def bind(owner: type, name: str, instance: Any, cls: type | None) -> Any:
    """The member that `owner` has or inherits, whatever a subclass puts in its place."""
    if name not in vars(owner):
        return getattr(super(owner, cls if instance is None else instance), name)
    entry = vars(owner)[name]
    get = getattr(type(entry), "__get__", None)
    return entry if get is None else get(entry, instance, cls)


def _member(owner: type, name: str, instance: Any, arguments: tuple[Any, ...], keywords: Pairs) -> Any:
    return bind(owner, name, instance, type(instance))(*arguments, **dict(keywords))


OPERATIONS: dict[str, Callable[..., Any]] = {
    "getattr": getattr,
    "setattr": setattr,
    "delattr": delattr,
    "call": lambda target, arguments, keywords: target(*arguments, **dict(keywords)),
    "member": _member,
    "getitem": operator.getitem,
    "items": tuple,
    "dir": lambda target: tuple(dir(target)),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "signature": signature_of,
    "code": outline_of,
    "annotate": hints.evaluate,
}
