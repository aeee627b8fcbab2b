"""Describes a class or a function as plain data, from which the other side builds a stand-in."""

from __future__ import annotations

import dataclasses
import enum
import inspect
from types import FunctionType
from typing import Any, NamedTuple

from . import hints
from .containers import CONTAINERS, EXACT_ONLY
from .names import ABSTRACT, is_installed, name_of
from .special import SPECIAL, is_dunder
from .values import SUBCLASSABLE

# How a class defines a member. WRITTEN: in its own code. DERIVED: by generated code, such as a dataclass's, or by a
# class of `collections`, so that the result follows from the object's fields or items. ABSENT: it is set to None.
WRITTEN, DERIVED, ABSENT = "written", "derived", "absent"
# A fourth origin, for a plain function that is not a special method.
METHOD = "method"
_OUTLINE = "co_name co_filename co_firstlineno co_flags co_argcount co_posonlyargcount co_kwonlyargcount".split()
_BY_ITEMS = ("collections", "collections.abc", "_collections_abc")


class Description(NamedTuple):
    name: str
    module: str
    qualname: str
    members: tuple[tuple[str, str], ...]
    abstract: tuple[str, ...]
    # Name, init, repr and compare of each field of a dataclass.
    fields: tuple[tuple[str, bool, bool, bool], ...] | None
    installed: bool
    annotations: hints.Entries


def describe(cls: type, with_annotations: bool) -> Description:
    members = tuple(
        (name, _origin(cls, name, member))
        for name, member in list(vars(cls).items())
        if type(name) is str and (name in SPECIAL or not is_dunder(name))
    )
    fields = None
    if "__dataclass_fields__" in vars(cls):
        fields = tuple((f.name, bool(f.init), bool(f.repr), bool(f.compare)) for f in dataclasses.fields(cls))
    abstract = tuple(name for name, base in ABSTRACT.items() if issubclass(cls, base))
    module, qualname = name_of(cls)
    installed = is_installed(module)
    annotations = hints.entries_of(cls) if with_annotations and not installed else ()
    members = () if cls is object else members
    return Description(cls.__name__, str(module), qualname, members, abstract, fields, installed, annotations)


def is_real_base(cls: type) -> bool:
    """Whether a mirror derives from this very class, and not from a mirror of it."""
    if cls in SUBCLASSABLE or cls in (enum.Enum, enum.Flag):
        return True
    if cls in CONTAINERS:
        return cls not in EXACT_ONLY
    return issubclass(cls, BaseException) and is_installed(cls.__module__)


def signature_of(function: Any) -> tuple[Any, ...] | None:
    try:
        signature = hints.signature(function)
    except (TypeError, ValueError):
        return None
    parameters = tuple((p.name, int(p.kind), p.default, p.annotation) for p in signature.parameters.values())
    return parameters, signature.return_annotation


def signature_from(parts: tuple[Any, ...] | None) -> inspect.Signature | None:
    if parts is None:
        return None
    parameters = [
        inspect.Parameter(name, kind, default=default, annotation=annotation)
        for name, kind, default, annotation in parts[0]
    ]
    return inspect.Signature(parameters, return_annotation=parts[1])


def outline_of(function: Any) -> tuple[Any, ...]:
    """What `inspect` reads from a function's code: its name, place, kind and parameters."""
    code = function.__code__
    stars = bool(code.co_flags & inspect.CO_VARARGS) + bool(code.co_flags & inspect.CO_VARKEYWORDS)
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + stars]
    return (names, *(getattr(code, name) for name in _OUTLINE))


def code_from(outline: tuple[Any, ...]) -> Any:
    """An empty code object with that outline."""
    names, *values = outline
    return (lambda: None).__code__.replace(co_varnames=names, co_nlocals=len(names), **dict(zip(_OUTLINE, values)))


def _origin(cls: type, name: str, member: Any) -> str:
    if member is None:
        return ABSENT
    if name not in SPECIAL and type(member) is FunctionType:
        return METHOD
    by_items = cls.__module__ in _BY_ITEMS and name != "__contains__"
    return DERIVED if by_items or is_generated(member) else WRITTEN


def is_generated(method: Any) -> bool:
    """Whether `dataclass` or attrs wrote the method."""
    return type(method) is FunctionType and method.__code__.co_filename.startswith(("<string", "<attrs"))
