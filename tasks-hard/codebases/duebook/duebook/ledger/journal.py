"""Entries and balances."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from ..core.periods import Period, month_of
from ..errors import NotFound

ACCOUNTS = ("cash", "receivable", "deferred", "revenue", "tax")


@dataclass(frozen=True)
class Entry:
    day: date
    #: The invoice or payment, or the month that was closed.
    reference: str
    amounts: tuple[tuple[str, int], ...]


def _day(entry: Entry) -> date:
    return entry.day


class Journal:
    """Entries by date, and within a day in the order of posting.

    The opening balances of a month are kept once they have been worked out, so that a report on a long history reads
    only the entries of its own months.
    """

    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._openings: dict[date, Counter[str]] = {}

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    def post(self, day: date, reference: str, **amounts: int) -> None:
        if sum(amounts.values()) != 0:
            raise AssertionError(f"{reference} doesn't balance: {amounts}")
        legs = tuple((account, amount) for account, amount in amounts.items() if amount)
        if legs:
            self.add(Entry(day, reference, legs))

    def add(self, entry: Entry) -> None:
        insort(self._entries, entry, key=_day)
        self._openings = {first: sums for first, sums in self._openings.items() if first <= entry.day}

    def during(self, period: Period) -> list[Entry]:
        start = bisect_left(self._entries, period.start, key=_day)
        return self._entries[start : bisect_left(self._entries, period.end, key=_day)]

    def balance(self, account: str, day: date) -> int:
        """At the end of that day."""
        if account not in ACCOUNTS:
            raise NotFound(f"no such account: {account}")
        first = month_of(day).start
        start = bisect_left(self._entries, first, key=_day)
        entries = self._entries[start : bisect_right(self._entries, day, key=_day)]
        return self._opening(first)[account] + _sums(entries)[account]

    def _opening(self, first: date) -> Counter[str]:
        if first not in self._openings:
            known = max((each for each in self._openings if each < first), default=date.min)
            sums = _sums(self.during(Period(known, first)))
            sums.update(self._openings.get(known, {}))
            self._openings[first] = sums
        return self._openings[first]


def _sums(entries: list[Entry]) -> Counter[str]:
    sums: Counter[str] = Counter()
    for entry in entries:
        sums.update(dict(entry.amounts))
    return sums
