"""Objects of the tests for which a handle won't do: bound methods, type hints and `tmpdir` paths.

The library gets an equal object, built on its side from the same parts.
"""

from __future__ import annotations

import functools
import importlib
import operator
import sys
import types
from typing import Any, Callable, ForwardRef

from .names import is_installed, is_runner, name_of

_UNION = getattr(types, "UnionType", None)


def _global(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


BUILDERS: dict[str, Callable[..., Any]] = {
    "method": types.MethodType,
    "alias": types.GenericAlias,
    "union": lambda *members: functools.reduce(operator.or_, members),
    "reference": ForwardRef,
    "subscript": operator.getitem,
    "global": _global,
    "path": lambda module, name, text: _global(module, name)(text),
}


def parts_of(value: Any, is_opaque: Callable[[Any], bool]) -> tuple[Any, ...] | None:
    """The name of a builder, and then its arguments."""
    cls = type(value)
    if cls is types.MethodType:
        is_own = type(value.__func__) is types.FunctionType and not is_installed(value.__func__.__module__)
        return ("method", value.__func__, value.__self__) if is_own and not is_opaque(value.__self__) else None
    if cls is types.GenericAlias:
        return "alias", value.__origin__, value.__args__
    if cls is _UNION:
        return ("union", *value.__args__)
    if cls is ForwardRef:
        # With a handle on one, the library could change its text and have it evaluated among the tests' globals.
        return "reference", value.__forward_arg__
    if cls.__module__ == "typing" and not issubclass(cls, type):
        return _typing_parts(value)
    if cls.__name__ == "LocalPath" and is_runner(cls):
        return ("path", *name_of(cls), str(value))
    return None


def _typing_parts(value: Any) -> tuple[Any, ...] | None:
    try:
        recipe = value.__reduce__()
    except TypeError:
        return None
    if type(recipe) is str:
        return ("global", "typing", recipe) if vars(sys.modules["typing"]).get(recipe) is value else None
    return ("subscript", *recipe[1]) if recipe[0] is operator.getitem else None
