"""Values that change over time."""

from bisect import bisect_right, insort
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Generic, TypeVar

from .periods import Period

T = TypeVar("T")


class Timeline(Generic[T]):
    """Each value holds from its day until that of the next. Before the first there is none."""

    def __init__(self, changes: Iterable[tuple[date, T]] = ()) -> None:
        self._days: list[date] = []
        self._values: dict[date, T] = {}
        for day, value in changes:
            self.set(day, value)

    def __iter__(self) -> Iterator[tuple[date, T]]:
        return ((day, self._values[day]) for day in self._days)

    def set(self, day: date, value: T) -> None:
        """Replaces a change on the same day, and leaves later ones as they are."""
        if day not in self._values:
            insort(self._days, day)
        self._values[day] = value

    def at(self, day: date) -> T | None:
        position = bisect_right(self._days, day)
        return self._values[self._days[position - 1]] if position else None

    def span(self, day: date) -> Period:
        """The days around this one for which `at` gives the same answer."""
        position = bisect_right(self._days, day)
        start = self._days[position - 1] if position else date.min
        end = self._days[position] if position < len(self._days) else date.max
        return Period(start, end)
