"""The objects that both sides know by number. The tests' side gives out even numbers, the patched side odd ones."""

from __future__ import annotations

from itertools import compress, count, islice
from operator import le
from sys import getrefcount
from typing import Any
from weakref import getweakrefcount

from .containers import Watcher

# `objects`, `_loose`, and the argument of getrefcount.
_OWN_REFERENCES = 3
_YOUNG = 16
_SCANNED_PER_MESSAGE = 200


class Table:
    def __init__(self, parity: int) -> None:
        self.parity = parity
        self.objects: dict[int, Any] = {}
        # By id().
        self.numbers: dict[int, int] = {}
        # This side's objects that the other side may operate on.
        self.exported: set[int] = set()
        self.bases: dict[int, type] = {}
        self.watcher = Watcher()
        self._fresh = count(2 + parity, 2)
        self._loose: dict[int, Any] = {}
        self._floors: dict[int, int] = {}
        self._budget = 0

    def add(self, value: object, number: int | None = None) -> int:
        number = next(self._fresh) if number is None else number
        self.objects[number] = value
        self.numbers[id(value)] = number
        return number

    def share(self, number: int, base: type) -> int:
        self.bases[number] = base
        return self.watcher.watch(number, self.objects[number], base)

    def loosen(self, number: int, references: int = 0) -> None:
        """Lets both sides forget the object once nothing on this side refers to it."""
        self._loose[number] = self.objects[number]
        self._floors[number] = _OWN_REFERENCES + references

    def is_exported(self, value: object) -> bool:
        return self.numbers.get(id(value)) in self.exported

    def forget(self, number: int) -> Any:
        if issubclass(type(self.objects.get(number)), type):
            return None
        value = self.objects.pop(number, None)
        if self.numbers.get(id(value)) == number:
            del self.numbers[id(value)]
        self.exported.discard(number)
        self._loose.pop(number, None)
        self._floors.pop(number, None)
        if self.bases.pop(number, None):
            self.watcher.forget(number)
        return value

    def sweep_in_full(self) -> None:
        self._budget = len(self._loose)

    def sweep(self) -> list[int]:
        """Forgets what is no longer used here. A large table is scanned in full only now and then."""
        self._budget += _SCANNED_PER_MESSAGE
        depth = _YOUNG
        if self._budget >= len(self._loose):
            self._budget, depth = 0, len(self._loose)
        counts = map(getrefcount, islice(reversed(self._loose.values()), depth))
        candidates = list(compress(reversed(self._loose), map(le, counts, reversed(self._floors.values()))))
        dropped = []
        while candidates:
            number = candidates.pop()
            if number in self._loose and self._is_unused(number):
                # What only this container held goes with it.
                candidates += filter(None, map(self.numbers.get, map(id, self.watcher.contents(number))))
                self.forget(number)
                dropped.append(number)
        return dropped

    def _is_unused(self, number: int) -> bool:
        return getrefcount(self._loose[number]) <= self._floors[number] and not getweakrefcount(self._loose[number])
