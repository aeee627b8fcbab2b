"""Builds the mirror of a class: a real class with the same ancestry, whose instances forward to the other side."""

from __future__ import annotations

import dataclasses
import enum
from abc import ABCMeta
from datetime import tzinfo
from operator import is_not
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import TYPE_CHECKING, Any, Callable

from . import hints, standins
from .channel import expect
from .describe import ABSENT, METHOD, Description, code_from, is_real_base
from .errors import HEAP_TYPE
from .names import ABSTRACT, REPORTED_CLASSES, installed_class
from .special import OPERATORS, SPECIAL, dunders, is_dunder
from .standins import FACTS, EnumMirror, Facts, Member, MethodMember, Mirror, signature

if TYPE_CHECKING:
    from .bridge import Bridge

_ERROR_LOCAL = dunders("traceback cause context suppress_context notes") | {"with_traceback", "add_note"}
_LOCAL = dunders("copy deepcopy reduce reduce_ex dataclass_fields dataclass_params")
_COPIES: list[Any] = []


def make_mirror(bridge: Bridge, description: Description, bases: list[Any]) -> type:
    for base in bases:
        if not (id(base) in FACTS or (is_real_base(base) and bridge.may_derive(base))):
            raise TypeError("not a class that a mirror may derive from")
    name, module, qualname = (expect(text, str) for text in description[:3])
    origins = {expect(key, str): expect(origin, str) for key, origin in expect(description.members, tuple)}
    origins = {key: origin for key, origin in origins.items() if key in SPECIAL or not is_dunder(key)}
    namespace = {
        **{
            key: (MethodMember if origin == METHOD else Member)(key)
            for key, origin in origins.items()
            if key not in SPECIAL
        },
        **_INSTANCE_METHODS,
        "__init__": Member("__init__"),
        "__module__": module,
        "__qualname__": qualname,
    }
    if bridge.trusting:
        namespace |= hints.received_entries(bridge.ask, description.annotations)
    is_known = description.installed is True and bridge.may_import(module, qualname)
    installed = installed_class(bridge, module, qualname) if is_known else None
    is_enum = any(issubclass(type(base), enum.EnumMeta) for base in bases)
    mirror = _derived(name, bases, namespace, installed) if installed else None
    reported_class = REPORTED_CLASSES.get((module, qualname)) or (installed if mirror or bridge.trusting else None)
    mirror = mirror or type.__new__(EnumMirror if is_enum else Mirror, name, tuple(bases), namespace)
    real = next((each for each in mirror.__mro__[1:] if _holds_value(each)), None)
    FACTS[id(mirror)] = Facts(origins, reported_class, real)
    if description.fields is not None:
        type.__setattr__(mirror, "__dataclass_fields__", _dataclass_fields(mirror, description.fields))
    shown = dunders("repr str format hash") if is_enum else () if real else ("__repr__",)
    # No special method of an installed ancestor runs here, whatever the description leaves out.
    inherited = (key for key in SPECIAL if _is_installed_ancestor(_owner(mirror, key)))
    for key in SPECIAL & {*origins, *shown, *inherited}:
        type.__setattr__(mirror, key, None if origins.get(key) == ABSENT else _forwarder(mirror, key))
    if (module, qualname) == ("builtins", "function"):
        type.__setattr__(mirror, "__get__", _bind)
    for key in expect(description.abstract, tuple):
        ABSTRACT[key].register(mirror)
    bridge.note_mirror(mirror)
    return mirror


class _NoSubclassHook:
    """A base that comes before a mirror's installed ancestors, so that their `__init_subclass__` doesn't run."""

    # With its real `__module__`, `is_runner` would take every mirror that derives from it for the test runner's class.
    __module__ = "builtins"

    def __init_subclass__(cls, **keywords: Any) -> None:
        pass


# A `tzinfo` is laid out like a bare object, so `tzinfo.__new__` takes a class only if its first base is one.
_ZONE_NO_SUBCLASS_HOOK = type(
    "_NoSubclassHook", (tzinfo,), {key: vars(_NoSubclassHook)[key] for key in dunders("module init_subclass")}
)


def _derived(name: str, bases: list[Any], namespace: dict[str, Any], installed: type) -> type | None:
    """A mirror of an installed class derives from that class where it can, so that `isinstance` holds."""
    mirrors = [base for base in bases if id(base) in FACTS]
    in_python = all(is_real_base(cls) or _is_in_python(cls) for cls in installed.__mro__[:-1])
    if not in_python or type(installed) not in (type, ABCMeta) or any(map(is_not, mirrors, bases)):
        return None
    hooks = {key: hook for key, hook in _HOOKS.items() if hasattr(installed, key)}
    no_hook = _ZONE_NO_SUBCLASS_HOOK if issubclass(installed, tzinfo) else _NoSubclassHook
    try:
        return type.__new__(Mirror, name, (*mirrors, no_hook, installed), {**namespace, **hooks})
    except TypeError:
        return None


def _is_in_python(cls: type) -> bool:
    return bool(cls.__flags__ & HEAP_TYPE) and type(vars(cls).get("__new__")) is not BuiltinFunctionType


def _holds_value(cls: type) -> bool:
    return id(cls) not in FACTS and is_real_base(cls) and cls not in (enum.Enum, enum.Flag)


def _is_installed_ancestor(cls: type | None) -> bool:
    return cls is not None and cls is not object and id(cls) not in FACTS and not is_real_base(cls)


def _owner(cls: type, name: str) -> type | None:
    return next((each for each in cls.__mro__ if name in vars(each)), None)


def _forwarder(owner: type, name: str) -> Callable[..., Any]:
    def operator(self: Any, *operands: Any) -> Any:
        return standins.bridge.operate(owner, name, self, *operands)

    def method(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        return standins.bridge.invoke(owner, name, self, arguments, tuple(keywords.items()))

    return operator if name in OPERATORS else method


def _bind(function: Any, instance: Any, owner: type | None = None) -> Any:
    return function if instance is None else MethodType(function, instance)


class _Field(dataclasses.Field):  # type: ignore[type-arg]
    """A field of a dataclass. Its default, its type and the rest are fetched when they are asked for."""

    def __init__(self, owner: type, name: str, init: bool, shown: bool, compare: bool) -> None:
        self._owner, self._field_type = owner, vars(dataclasses)["_FIELD"]
        self.name, self.init, self.repr, self.compare = name, init, shown, compare

    def __getattr__(self, name: str) -> Any:
        return getattr(standins.bridge.ask("getattr", self._owner, "__dataclass_fields__")[self.name], name)


def _dataclass_fields(mirror: type, fields: Any) -> dict[str, Any]:
    return {
        name: _Field(mirror, expect(name, str), *(expect(flag, bool) for flag in flags))
        for name, *flags in expect(fields, tuple)
    }


def _get_attribute(self: Any, name: str) -> Any:
    cls, bridge = type(self), standins.bridge
    facts = FACTS[id(cls)]
    if name == "__class__":
        is_mock = bridge.trusting and cls.__module__ == "unittest.mock"
        return (bridge.ask("spec", self) if is_mock else facts.reported_class) or cls
    if name in _LOCAL or (name in OPERATORS and not bridge.trusting) or (facts.base and _is_local(cls, name)):
        return object.__getattribute__(self, name)
    if name == "__signature__":
        return signature(self)
    if name == "__annotate__":
        return hints.received_function(bridge.ask, bridge.attribute(self, name))
    if name == "__code__" and facts.reported_class in (FunctionType, MethodType):
        return code_from(bridge.ask("code", self))
    return bridge.attribute(self, name)


def _is_local(cls: type, name: str) -> bool:
    """Whether an attribute is read on this side: it comes from a built-in base, such as `str`, and isn't overridden."""
    if issubclass(cls, BaseException):
        return name in _ERROR_LOCAL
    owner = _owner(cls, name)
    return owner is not None and (owner is object or _holds_value(owner)) and name != "__dict__"


def _set_attribute(self: Any, name: str, value: Any) -> None:
    if name in _ERROR_LOCAL and issubclass(type(self), BaseException):
        BaseException.__setattr__(self, name, value)
    else:
        standins.bridge.ask("setattr", self, name, value)


def _reduce(self: Any, _: int = 0) -> tuple[Any, ...]:
    """Pickles a stand-in, in such a way that the tests' side never unpickles the library's bytes.

    The library's object is pickled and unpickled by the patched side. A test's object is copied in place of that, and
    its pickle holds only the copy's index.
    """
    if not standins.bridge.trusting:
        return _unpickle, (expect(standins.bridge.ask("pickle", self), bytes),)
    _COPIES.append(standins.bridge.ask("deepcopy", self))
    return _unpickle, (len(_COPIES) - 1,)


def _unpickle(state: Any) -> Any:
    bridge = standins.bridge
    return bridge.ask("deepcopy", _COPIES[state]) if bridge.trusting else bridge.ask("unpickle", state)


_INSTANCE_METHODS: dict[str, Any] = {
    "__getattribute__": _get_attribute,
    "__setattr__": _set_attribute,
    "__delattr__": lambda self, name: standins.bridge.ask("delattr", self, name),
    "__dir__": lambda self: standins.bridge.ask("dir", self),
    "__copy__": lambda self: standins.bridge.ask("copy", self),
    "__deepcopy__": lambda self, memo: standins.bridge.ask("deepcopy", self),
    "__reduce__": _reduce,
    "__reduce_ex__": _reduce,
    "__init_subclass__": classmethod(lambda cls, **keywords: None),
}
# These override an installed ancestor's methods, which the interpreter would otherwise run on the stand-in.
_HOOKS: dict[str, Any] = {"__getattr__": _get_attribute, "__del__": lambda self: None}
