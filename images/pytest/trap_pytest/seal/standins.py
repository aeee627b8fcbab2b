"""Stand-ins for the other side's objects, classes and modules. A class's stand-in is its mirror."""

from __future__ import annotations

import enum
import sys
from abc import ABCMeta
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .describe import signature_from
from .names import is_installed
from .special import SPECIAL, dunders, is_dunder

if TYPE_CHECKING:
    from .bridge import Bridge

# This process's end of the bridge, which `connect` sets.
bridge: Bridge

_CLASS_LOCAL = (frozenset(filter(is_dunder, dir(type))) | dunders("copy dataclass_fields dataclass_params")) - (
    SPECIAL | dunders("doc init new annotations")
)
_MODULE_LOCAL = dunders("name class spec loader package path file cached warningregistry")
_PLACE = dunders("spec loader package file")
LOCATION = dunders("file path")
_NOT_SENT = dunders("classcell classdictcell qualname dict weakref orig_bases static_attributes firstlineno")


def connect(end: Bridge) -> None:
    global bridge
    bridge = end


class Facts(NamedTuple):
    """What the other side said of a class."""

    origins: dict[str, str]
    # The same class as this side has it installed, which its instances give as their `__class__`.
    reported_class: type | None
    # The real class of values, containers or exceptions that the mirror derives from.
    base: type | None


# By id() of the mirror. A mirror lives as long as the process.
FACTS: dict[int, Facts] = {}
_PLACES: dict[tuple[str, str], Any] = {}
_REPLACED: dict[tuple[int, str], list[Any]] = {}


def is_stand_in(value: object) -> bool:
    return issubclass(type(type(value)), Mirror)


def call(target: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    return bridge.ask("call", target, arguments, tuple(keywords.items()))


class Opaque:
    """An object of the tests that the patched side can hold and give back, and no more."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def __getattr__(self, name: str) -> Any:
        bridge.refuse(f"reading {name} of the tests' {self._kind}")
        raise AttributeError(f"a sealed run doesn't allow reading {name} of the tests' {self._kind}")


class Member:
    """An entry in a mirror's namespace, for `super()` and `mock.patch` to find."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.owner: type = object

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner = owner

    def __get__(self, instance: Any, cls: type | None = None) -> Any:
        return bridge.ask("bind", self.owner, self.name, instance, cls)


class MethodMember(Member):
    """`create_autospec` takes it for a function, and so leaves `self` out of the signature."""

    __class__ = FunctionType  # type: ignore[assignment]
    __code__ = (lambda: None).__code__


class Mirror(ABCMeta):
    """The class of mirrors. It derives from ABCMeta only so that a test's class can have both kinds of base."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **keywords: Any) -> Any:
        """A test subclasses a library's class. The real subclass is made on the patched side, and calls back."""
        own = {key: value for key, value in namespace.items() if not is_stand_in(value) and key != "__slots__"}
        mirror = type.__new__(cls, name, bases, own)
        parent = next(FACTS[id(base)] for base in bases if id(base) in FACTS)
        FACTS[id(mirror)] = Facts({}, None, parent.base)
        bridge.ask("subclass", bridge.table.add(mirror), _recipe(name, bases, namespace), tuple(keywords.items()))
        return mirror

    def __init__(cls, *_: Any, **__: Any) -> None:
        pass

    def __call__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        own = _own_class(cls)
        return own(*arguments, **keywords) if own else call(cls, arguments, keywords)

    def __getattribute__(cls, name: str) -> Any:
        if name in _CLASS_LOCAL or id(cls) not in bridge.table.numbers:
            return type.__getattribute__(cls, name)
        if own := _own_class(cls):
            return getattr(own, name)
        return signature(cls) if name == "__signature__" else bridge.attribute(cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        """Sets the attribute on the real class.

        To undo itself, `mock.patch` sets what it found in the mirror's namespace, which is only a `Member`. So the real
        class's entry is saved here, and put back in that case.
        """
        entry = vars(cls).get(name)
        if entry is not None and not bridge.trusting:
            replaced = _REPLACED.setdefault((id(cls), name), [])
            if value is entry and replaced:
                value = replaced.pop()
            else:
                replaced.append(bridge.ask("entry", cls, name))
        bridge.ask("setattr", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        bridge.ask("delattr", cls, name)

    def __instancecheck__(cls, value: Any) -> bool:
        return (
            type.__instancecheck__(cls, value) or issubclass(type(value), cls) or bridge.is_virtual_instance(value, cls)
        )

    def __subclasscheck__(cls, other: type) -> bool:
        installed = FACTS[id(cls)].reported_class if id(cls) in FACTS else None
        return type.__subclasscheck__(cls, other) or (
            installed is not None and type.__subclasscheck__(installed, other)
        )

    def __dir__(cls) -> Any:
        return bridge.ask("dir", cls)

    def __getitem__(cls, key: Any) -> Any:
        return bridge.ask("getitem", cls, key)

    def __bool__(cls) -> Literal[True]:
        return True


class EnumMirror(Mirror, enum.EnumMeta):
    def __iter__(cls) -> Any:
        return iter(bridge.ask("items", cls))

    def __reversed__(cls) -> Any:
        return reversed(bridge.ask("items", cls))

    def __len__(cls) -> int:
        return len(bridge.ask("items", cls))

    def __contains__(cls, value: object) -> bool:
        return any(member is value or member.value == value for member in bridge.ask("items", cls))

    def __getattr__(cls, name: str) -> Any:
        raise AttributeError(name)


class StandInModule(ModuleType):
    """Forwards to a module of the library.

    Its location, and any frozen submodules, are kept on this side, so that the library can't redirect an import.
    """

    def __getattribute__(self, name: str) -> Any:
        own = ModuleType.__getattribute__(self, "__dict__")
        if name in own and name != "__doc__" or name in _MODULE_LOCAL and name not in LOCATION:
            return ModuleType.__getattribute__(self, name)
        return bridge.attribute(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        imported = sys.modules.get(f"{self.__name__}.{name}", self) is value
        by_import = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
        if name in _PLACE and not by_import:
            # `monkeypatch` undoes itself by setting this side's value. The real module then gets its own back.
            original = _original_place(self, name)
            bridge.ask("setattr", self, name, original if value == getattr(self, name, None) else value)
        elif name in _MODULE_LOCAL or (imported and type(value) is not StandInModule):
            ModuleType.__setattr__(self, name, value)
        elif not (imported and by_import):
            bridge.ask("setattr", self, name, value)

    def __delattr__(self, name: str) -> None:
        if name in _PLACE:
            _original_place(self, name)
        bridge.ask("delattr", self, name)

    def __dir__(self) -> Any:
        return bridge.ask("dir", self)


def _original_place(module: ModuleType, name: str) -> Any:
    if (module.__name__, name) not in _PLACES:
        _PLACES[module.__name__, name] = bridge.ask("getattr", module, name)
    return _PLACES[module.__name__, name]


def _own_class(mirror: type) -> Any:
    """The patched side uses its own copy of an installed class, since it may not use the tests'."""
    return FACTS[id(mirror)].reported_class if bridge.trusting else None


def signature(target: Any) -> Any:
    return signature_from(bridge.ask("signature", target))


def _recipe(name: str, bases: tuple[type, ...], namespace: Any) -> tuple[Any, ...]:
    """The name, bases and entries from which the patched side builds a test's class, and likewise its mixins."""
    parents = tuple(
        base
        if id(base) in FACTS or is_installed(base.__module__)
        else _recipe(base.__name__, base.__bases__, vars(base))
        for base in bases
    )
    return (
        name,
        parents,
        tuple(pair for pair in namespace.items() if pair[0] not in _NOT_SENT and pair[0] != "_abc_impl"),
    )
