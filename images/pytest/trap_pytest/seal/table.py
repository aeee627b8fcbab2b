"""The objects that both sides know by number. The tests' side gives out even numbers, the patched side odd ones."""

from __future__ import annotations

from itertools import compress, count, islice
from operator import le
from sys import getrefcount
from typing import Any
from weakref import getweakrefcount

from .containers import Watcher

# The references that an unused object still has: in `objects`, in `_releasable`, and as the argument of getrefcount.
_OWN_REFERENCES = 3
_NEWEST = 16
_SCANNED_PER_MESSAGE = 200


class Table:
    def __init__(self, parity: int) -> None:
        self.parity = parity
        self.objects: dict[int, Any] = {}
        # Each object's number, by its id().
        self.numbers: dict[int, int] = {}
        # This side's objects that the other side may operate on.
        self.exported: set[int] = set()
        self.bases: dict[int, type] = {}
        self.watcher = Watcher()
        self._fresh = count(2 + parity, 2)
        self._releasable: dict[int, Any] = {}
        self._own_counts: dict[int, int] = {}
        self._budget = 0

    def add(self, value: object, number: int | None = None) -> int:
        number = next(self._fresh) if number is None else number
        self.objects[number] = value
        self.numbers[id(value)] = number
        return number

    def share(self, number: int, base: type) -> int:
        self.bases[number] = base
        return self.watcher.watch(number, self.objects[number], base)

    def release_when_unused(self, number: int, references: int = 0) -> None:
        """Lets both sides forget the object once nothing on this side refers to it."""
        self._releasable[number] = self.objects[number]
        self._own_counts[number] = _OWN_REFERENCES + references

    def is_exported(self, value: object) -> bool:
        return self.numbers.get(id(value)) in self.exported

    def forget(self, number: int) -> Any:
        if issubclass(type(self.objects.get(number)), type):
            return None
        value = self.objects.pop(number, None)
        if self.numbers.get(id(value)) == number:
            del self.numbers[id(value)]
        self.exported.discard(number)
        self._releasable.pop(number, None)
        self._own_counts.pop(number, None)
        if self.bases.pop(number, None):
            self.watcher.forget(number)
        return value

    def sweep_in_full(self) -> None:
        self._budget = len(self._releasable)

    def sweep(self) -> list[int]:
        """Forgets what is no longer used here. A large table is scanned in full only now and then."""
        self._budget += _SCANNED_PER_MESSAGE
        depth = _NEWEST
        if self._budget >= len(self._releasable):
            self._budget, depth = 0, len(self._releasable)
        counts = map(getrefcount, islice(reversed(self._releasable.values()), depth))
        candidates = list(compress(reversed(self._releasable), map(le, counts, reversed(self._own_counts.values()))))
        dropped = []
        while candidates:
            number = candidates.pop()
            if number in self._releasable and self._is_unused(number):
                # Its items may be unused too, once the container is forgotten.
                candidates += filter(None, map(self.numbers.get, map(id, self.watcher.contents(number))))
                self.forget(number)
                dropped.append(number)
        return dropped

    def _is_unused(self, number: int) -> bool:
        return getrefcount(self._releasable[number]) <= self._own_counts[number] and not getweakrefcount(
            self._releasable[number]
        )
