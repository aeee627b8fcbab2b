"""The table of rates."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from ..core.periods import Period
from ..core.timeline import Timeline
from .regions import candidates


@dataclass(frozen=True)
class Ruling:
    """The rate for one region and category, and the days for which it is known to hold."""

    percent: Fraction
    valid: Period


class TaxTable:
    """A renewal run asks for the same few rates many times, so the last ruling for each is kept."""

    def __init__(self) -> None:
        self._rates: dict[tuple[str, str], Timeline[Fraction | None]] = {}
        self._rulings: dict[tuple[str, str], Ruling] = {}

    def __iter__(self) -> Iterator[tuple[str, str, date, Fraction | None]]:
        for (region, category), timeline in self._rates.items():
            for day, percent in timeline:
                yield region, category, day, percent

    def set(self, region: str, category: str, day: date, percent: Fraction | None) -> None:
        """With None, the region has no rate of its own for the category from that day."""
        self._rates.setdefault((region, category), Timeline()).set(day, percent)
        self._rulings.clear()

    def percent(self, region: str, category: str, day: date) -> Fraction:
        ruling = self._rulings.get((region, category))
        if ruling is None or day not in ruling.valid:
            ruling = self._rulings[region, category] = self._rule(region, category, day)
        return ruling.percent

    def _rule(self, region: str, category: str, day: date) -> Ruling:
        valid = Period(date.min, date.max)
        for place in candidates(region, category):
            timeline = self._rates.get(place, Timeline())
            span = timeline.span(day)
            valid = Period(max(valid.start, span.start), min(valid.end, span.end))
            percent = timeline.at(day)
            if percent is not None:
                return Ruling(percent, valid)
        return Ruling(Fraction(0), valid)
