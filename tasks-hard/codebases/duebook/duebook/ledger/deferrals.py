"""Amounts that have been billed and not yet earned."""

from dataclasses import dataclass
from datetime import date

from ..core.money import share
from ..core.periods import Period


@dataclass
class Deferral:
    net: int
    period: Period
    #: How much of it has been moved to revenue.
    recognised: int = 0

    def earned_before(self, day: date) -> int:
        return share(self.net, self.period.days_before(day), self.period.days)


class Deferrals:
    """Holds only those with something left to earn, so a close costs no more as the book grows old."""

    def __init__(self) -> None:
        self._open: list[Deferral] = []

    def add(self, deferral: Deferral) -> None:
        self._open.append(deferral)

    def recognise(self, day: date) -> int:
        """Returns what was earned before that day, and has not been recognised yet."""
        total = 0
        for deferral in self._open:
            earned = deferral.earned_before(day)
            total += earned - deferral.recognised
            deferral.recognised = earned
        self._open = [deferral for deferral in self._open if deferral.period.end > day]
        return total
