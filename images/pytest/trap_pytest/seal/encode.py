"""Turns values into one message. It calls none of their own methods, and asks the other side nothing.

A value is a JSON scalar, or a list that starts with a tag. Whatever has an identity is `["@", number]`: `records` says
what a new number stands for, and `updates` what a container or an exception now holds. So containers within
containers don't make the JSON any deeper.
"""

from __future__ import annotations

import enum
from types import ModuleType, TracebackType
from typing import TYPE_CHECKING, Any

from . import containers, errors
from .describe import describe, is_real_base
from .names import PLAIN_NAMES, is_installed, look_up, name_of
from .values import CODECS, IDENTIFIED, TAGS, value_base

if TYPE_CHECKING:
    from .bridge import Bridge

_SCALARS = frozenset([type(None), bool, float, str])
_EMPTY = ()
_LARGE = 1 << 62


class Encoder:
    def __init__(self, bridge: Bridge) -> None:
        self._bridge, self._table = bridge, bridge.table
        self._records: list[Any] = []
        self._pending: list[int] = []
        self._errors: set[int] = set()

    def message(self, body: tuple[Any, ...], sync: bool, identified: tuple[Any, ...] = ()) -> list[Any]:
        for value in identified:
            if type(value) in IDENTIFIED and value is not _EMPTY and id(value) not in self._table.numbers:
                encoded = self.value(value)
                self._records.append([self._table.add(value), "value", encoded])
        if sync:
            self._pending += self._table.watcher.changed()
        encoded = self.values(body)
        updates = []
        while self._pending:
            updates.append(self._update(self._pending.pop()))
        return [encoded, self._records, updates, self._table.sweep() if sync else []]

    def values(self, values: Any) -> list[Any]:
        return [value if type(value) in _SCALARS else self.value(value) for value in values]

    def value(self, value: Any) -> Any:
        cls = type(value)
        if cls in _SCALARS or (cls is int and -_LARGE < value < _LARGE):
            return value
        if cls in IDENTIFIED and id(value) in self._table.numbers:
            return ["@", self._table.numbers[id(value)]]
        if cls is tuple:
            return ["tuple", *self.values(value)]
        if cls in CODECS:
            return [TAGS[cls], *self.values(CODECS[cls].split(value))]
        if issubclass(cls, BaseException):
            return self._error(value)
        if id(value) in PLAIN_NAMES:
            return ["name", *PLAIN_NAMES[id(value)]]
        if (number := self._table.numbers.get(id(value))) and not issubclass(cls, type):
            return ["@", number]
        if cls is TracebackType:
            self._bridge.refuse("a traceback, which arrives as None")
            return None
        if (substitute := self._bridge.substitute(value)) is not None:
            return [substitute[0], *self.values(substitute[1:])]
        if issubclass(cls, type):
            return self._class(value)
        if issubclass(cls, enum.Enum) and self._is_named(cls):
            return ["member", *name_of(cls), self.value(value._value_)]
        return ["@", self._new(value, cls)]

    def _new(self, value: Any, cls: type) -> int:
        table = self._table
        number = table.add(value)
        base = containers.container_base(cls)
        if parts := self._bridge.parts_of(value):
            self._records.append([number, "rebuilt", *self.values(parts)])
            return number
        if self._bridge.is_opaque(value):
            self._records.append([number, "opaque", "globals" if cls is dict else cls.__name__])
            return number
        if base:
            references = table.share(number, base)
            self._pending.append(number)
            made_with = self.value(containers.setting(value, base))
            if cls is base:
                table.release_when_unused(number, references)
                self._records.append([number, "container", base.__name__, made_with])
                return number
            record = ["object", self._class(cls), made_with]
        elif issubclass(cls, ModuleType):
            record = ["module", str(value.__name__)]
        else:
            plain = value_base(cls)
            record = ["object", self._class(cls), *self.values(CODECS[plain].split(value) if plain else ())]
        table.exported.add(number)
        self._records.append([number, *record])
        return number

    def _class(self, cls: type) -> Any:
        if number := self._table.numbers.get(id(cls)):
            return ["@", number]
        if issubclass(cls, BaseException):
            cls = self._bridge.shown_class(cls)
            if is_real_base(cls):
                bases = [] if cls.__module__ == "builtins" else cls.__bases__
                return ["error", *name_of(cls), *(self._class(base) for base in bases if is_real_base(base))]
        bases = [self._base(base) for base in cls.__bases__ if base is not object]
        number = self._table.add(cls)
        self._table.exported.add(number)
        self._records.append([number, "class", self.values(describe(cls, not self._bridge.trusting)), *bases])
        return ["@", number]

    def _base(self, base: type) -> Any:
        return ["name", *PLAIN_NAMES[id(base)]] if id(base) in PLAIN_NAMES and is_real_base(base) else self._class(base)

    def _error(self, error: BaseException) -> Any:
        number = self._table.numbers.get(id(error))
        if not number:
            record = ["exception", self._class(type(error)), *self.values(errors.creation_arguments(error))]
            number = self._table.add(error)
            if not self._bridge.is_opaque(error):
                self._table.exported.add(number)
            self._records.append([number, *record])
        if number not in self._errors:
            self._errors.add(number)
            self._pending.append(number)
        return ["@", number]

    def _update(self, number: int) -> list[Any]:
        if number in self._errors:
            error = self._table.objects[number]
            copied = is_real_base(type(error)) and not self._bridge.is_opaque(error)
            return [number, *self.values(errors.state_of(error, copied))]
        kept, columns = self._table.watcher.take(number, self._table.bases[number])
        return [number, kept, *map(self.values, columns)]

    @staticmethod
    def _is_named(cls: type) -> bool:
        return is_installed(cls.__module__) and look_up(*name_of(cls)) is cls
