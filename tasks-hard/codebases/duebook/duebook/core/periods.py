"""Days, months and runs of days."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

DAY = timedelta(days=1)


@dataclass(frozen=True, order=True)
class Period:
    """The days from `start` up to, and without, `end`."""

    start: date
    end: date

    @property
    def days(self) -> int:
        return (self.end - self.start).days

    @property
    def last(self) -> date:
        return self.end - DAY

    def __contains__(self, day: date) -> bool:
        return self.start <= day < self.end

    def since(self, day: date) -> "Period":
        """What is left of the period on that day, the day itself included."""
        return Period(min(max(day, self.start), self.end), self.end)

    def days_before(self, day: date) -> int:
        return self.days - self.since(day).days

    def __str__(self) -> str:
        return f"{self.start} to {self.last}"


def month_number(day: date) -> int:
    """Months since the year 0, for counting."""
    return day.year * 12 + day.month - 1


def day_in_month(number: int, day: int) -> date:
    """That day of the month, or its last if it has no such day."""
    year, month = divmod(number, 12)
    return date(year, month + 1, min(day, monthrange(year, month + 1)[1]))


def month_of(day: date) -> Period:
    number = month_number(day)
    return Period(day_in_month(number, 1), day_in_month(number + 1, 1))
