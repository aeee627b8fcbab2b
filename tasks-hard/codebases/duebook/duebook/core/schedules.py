"""The dates on which something recurs."""

from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction

from ..errors import InvalidValue
from .periods import Period, day_in_month, month_number


@dataclass(frozen=True)
class Interval:
    """A number of months, or else of days."""

    name: str
    months: int = 0
    days: int = 0

    @property
    def per_month(self) -> Fraction:
        """How often it recurs in a month, for reports. A year counts as 52 weeks."""
        return Fraction(1, self.months) if self.months else Fraction(52 * 7, 12 * self.days)


INTERVALS = {
    interval.name: interval
    for interval in (
        Interval("week", days=7),
        Interval("month", months=1),
        Interval("quarter", months=3),
        Interval("year", months=12),
    )
}


def interval_named(name: str) -> Interval:
    if name not in INTERVALS:
        raise InvalidValue(f"the interval must be one of {', '.join(INTERVALS)}, got {name!r}")
    return INTERVALS[name]


@dataclass(frozen=True)
class Schedule:
    """Periods of one interval, the first of which starts on `anchor`."""

    anchor: date
    interval: Interval
    #: The day of the month on which periods start, in the months that have it.
    day: int

    @classmethod
    def starting(cls, anchor: date, interval: Interval) -> "Schedule":
        return cls(anchor, interval, anchor.day)

    def continued(self, boundary: date, interval: Interval) -> "Schedule":
        """The schedule that takes over from this one at the end of one of its periods."""
        if self.interval.months and interval.months:
            return Schedule(boundary, interval, self.day)
        return Schedule.starting(boundary, interval)

    def boundary(self, count: int) -> date:
        """The day after `count` whole periods."""
        if self.interval.days:
            return self.anchor + timedelta(days=count * self.interval.days)
        return day_in_month(month_number(self.anchor) + count * self.interval.months, self.day)

    def period_at(self, day: date) -> Period:
        if self.interval.days:
            count = (day - self.anchor).days // self.interval.days
        else:
            count = (month_number(day) - month_number(self.anchor)) // self.interval.months
        if self.boundary(count) > day:
            count -= 1
        return Period(self.boundary(count), self.boundary(count + 1))
