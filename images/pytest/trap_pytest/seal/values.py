"""The immutable types that cross by value: how each is taken apart, and how it is built from its parts."""

from __future__ import annotations

import ctypes
import gc
import re
from collections import OrderedDict
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from fractions import Fraction
from pathlib import PosixPath, PurePosixPath, PureWindowsPath
from types import MappingProxyType
from typing import Any, Callable, NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

from .channel import expect

Parts = tuple[Any, ...]


class Codec(NamedTuple):
    split: Callable[[Any], Parts]
    # Takes the class to make, which may be a subclass, and then the parts.
    build: Callable[..., Any]


def _fields(base: Any, names: str) -> Callable[[Any], Parts]:
    getters = [getattr(base, name).__get__ for name in names.split()]
    return lambda value: tuple(get(value) for get in getters)


def _checked(base: Any, *kinds: type) -> Callable[..., Any]:
    def build(cls: type, *parts: Any) -> Any:
        if tuple(map(type, parts)) != kinds:
            raise TypeError(f"not the parts of a {base.__name__}")
        return base.__new__(cls, *parts)

    return build


def _time_codec(base: Any, names: str) -> Codec:
    def build(cls: type, fold: int, zone: tzinfo | None, *numbers: int) -> Any:
        return base.__new__(cls, *(expect(each, int) for each in numbers), tzinfo=zone, fold=expect(fold, int))

    return Codec(_fields(base, f"fold tzinfo {names} hour minute second microsecond"), build)


def _view(base: Any, method: str) -> tuple[type, Codec]:
    """A dict's `keys()`, `values()` or `items()` crosses as the dict itself, so that it shows later changes."""
    look = getattr(base, method)
    return type(look(base())), Codec(_referent, lambda _, mapping: look(mapping))


def _referent(value: object) -> Parts:
    return (gc.get_referents(value)[0],)


def _memoryview_parts(view: memoryview) -> Parts:
    """A writable view of a bytearray crosses as a view of the shared bytearray, so that `readinto` works."""
    if type(view.obj) is not bytearray or view.readonly or not view.contiguous or not view.nbytes:
        return view.tobytes(), 0, view.nbytes
    start, whole = (ctypes.addressof(ctypes.c_char.from_buffer(each)) for each in (view, view.obj))
    return view.obj, start - whole, view.nbytes


def _fraction(_: type, numerator: int, denominator: int) -> Fraction:
    return Fraction(expect(numerator, int), expect(denominator, int))


_PATH = Codec(lambda path: (str(path),), lambda cls, text: cls(expect(text, str)))

# An instance of a subclass of one of these is a real instance of it on the other side too.
SUBCLASSABLE: dict[type, Codec] = {
    int: Codec(lambda n: (int.__format__(n, "x"),), lambda cls, text: int.__new__(cls, expect(text, str), 16)),
    float: Codec(lambda x: (float.__float__(x),), _checked(float, float)),
    complex: Codec(_fields(complex, "real imag"), _checked(complex, float, float)),
    str: Codec(lambda text: (str.__str__(text),), _checked(str, str)),
    bytes: Codec(
        lambda data: (bytes.decode(data, "latin-1"),),
        lambda cls, text: bytes.__new__(cls, expect(text, str), "latin-1"),
    ),
    tuple: Codec(lambda items: tuple(tuple.__iter__(items)), lambda cls, *items: tuple.__new__(cls, items)),
    frozenset: Codec(lambda items: tuple(frozenset.__iter__(items)), lambda cls, *items: frozenset.__new__(cls, items)),
    Decimal: Codec(lambda number: (Decimal.__str__(number),), _checked(Decimal, str)),
    datetime: _time_codec(datetime, "year month day"),
    time: _time_codec(time, ""),
    date: Codec(_fields(date, "year month day"), _checked(date, int, int, int)),
    timedelta: Codec(_fields(timedelta, "days seconds microseconds"), _checked(timedelta, int, int, int)),
    tzinfo: Codec(lambda _: (), _checked(tzinfo)),
}

CODECS: dict[type, Codec] = {
    **SUBCLASSABLE,
    Fraction: Codec(lambda number: (number.numerator, number.denominator), _fraction),
    UUID: Codec(lambda uuid: (uuid.int,), lambda _, number: UUID(int=expect(number, int))),
    PosixPath: _PATH,
    PurePosixPath: _PATH,
    PureWindowsPath: _PATH,
    timezone: Codec(lambda zone: zone.__getinitargs__(), lambda _, *parts: timezone(*parts)),
    ZoneInfo: Codec(lambda zone: (zone.key,), lambda _, key: ZoneInfo(expect(key, str))),
    range: Codec(_fields(range, "start stop step"), _checked(range, int, int, int)),
    slice: Codec(_fields(slice, "start stop step"), lambda _, *parts: slice(*parts)),
    memoryview: Codec(_memoryview_parts, lambda _, data, start, size: memoryview(data)[start : start + size]),
    re.Pattern: Codec(_fields(re.Pattern, "pattern flags"), lambda _, text, flags: re.compile(text, flags)),
    type(Ellipsis): Codec(lambda _: (), lambda _: Ellipsis),
    type(NotImplemented): Codec(lambda _: (), lambda _: NotImplemented),
    MappingProxyType: Codec(_referent, lambda _, mapping: MappingProxyType(mapping)),
    property: Codec(_fields(property, "fget fset fdel"), lambda _, *parts: property(*parts)),
    staticmethod: Codec(lambda method: (method.__func__,), lambda cls, function: cls(function)),
    classmethod: Codec(lambda method: (method.__func__,), lambda cls, function: cls(function)),
    **dict(_view(dict, method) for method in ("keys", "values", "items")),
    **dict(_view(OrderedDict, method) for method in ("keys", "values", "items")),
}

# As an argument or a result, one of these is the same object each time that it crosses.
IDENTIFIED = frozenset([tuple, frozenset, Decimal, datetime, date, PosixPath])
TAGS = {cls: cls.__name__ for cls in CODECS}
BY_TAG = {tag: cls for cls, tag in TAGS.items()}


def value_base(cls: type) -> type | None:
    return next((base for base in cls.__mro__ if base in SUBCLASSABLE), None)


def plain(value: Any, base: type) -> Any:
    """The value that an instance of a subclass holds, as an instance of `base` itself."""
    codec = CODECS[base]
    return codec.build(base, *codec.split(value))
