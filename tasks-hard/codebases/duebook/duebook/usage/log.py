"""Events, and their totals."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from ..core.periods import Period
from ..errors import NotFound


@dataclass
class Event:
    subscription: str
    meter: str
    day: date
    quantity: int
    #: The sender's name for it, which makes a retry harmless.
    key: str | None
    retracted: bool = False


@dataclass(frozen=True)
class Tally:
    """The events of some days, in each of the ways in which a meter may count them."""

    sum: int = 0
    peak: int = 0
    latest: int = 0

    def then(self, later: "Tally") -> "Tally":
        return Tally(self.sum + later.sum, max(self.peak, later.peak), later.latest)


def _combined(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total = total.then(tally)
    return total


class Series:
    """The events of one meter of one subscription, with a tally for each day that has any."""

    def __init__(self) -> None:
        self._events: dict[date, list[Event]] = {}
        self._tallies: dict[date, Tally] = {}

    def add(self, event: Event) -> None:
        self._events.setdefault(event.day, []).append(event)
        self.recount(event.day)

    def recount(self, day: date) -> None:
        quantities = [event.quantity for event in self._events[day] if not event.retracted]
        if quantities:
            self._tallies[day] = _combined(Tally(each, each, each) for each in quantities)
        else:
            self._tallies.pop(day, None)

    def tally(self, period: Period) -> Tally:
        return _combined(self._tallies[day] for day in sorted(self._tallies) if day in period)


class UsageLog:
    def __init__(self) -> None:
        self._events: list[Event] = []
        self._keys: dict[str, Event] = {}
        self._series: dict[tuple[str, str], Series] = {}

    def __iter__(self) -> Iterator[Event]:
        return iter(self._events)

    def knows(self, key: str | None) -> bool:
        return key in self._keys

    def find(self, key: str) -> Event:
        if key not in self._keys:
            raise NotFound(f"no usage has the key {key}")
        return self._keys[key]

    def add(self, event: Event) -> None:
        self._events.append(event)
        if event.key is not None:
            self._keys[event.key] = event
        self._series.setdefault((event.subscription, event.meter), Series()).add(event)

    def retract(self, event: Event) -> None:
        event.retracted = True
        self._series[event.subscription, event.meter].recount(event.day)

    def quantity(self, subscription: str, meter: str, aggregate: str, period: Period) -> int:
        series = self._series.get((subscription, meter), Series())
        return getattr(series.tally(period), aggregate)
