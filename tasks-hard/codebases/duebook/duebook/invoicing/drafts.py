"""An invoice that is being put together."""

from dataclasses import replace
from fractions import Fraction

from ..customers import Customer
from ..tax.assessment import assess
from .documents import Line


class Draft:
    """Lines with nothing on them are left out."""

    def __init__(self, customer: Customer) -> None:
        self.customer = customer
        self._lines: list[Line] = []
        self._taxable: list[int] = []

    def charge(self, line: Line, rate: Fraction) -> None:
        """Adds a line whose tax is worked out together with that of the other charges."""
        if line.amount:
            self._taxable.append(len(self._lines))
            self._lines.append(replace(line, tax_rate=rate))

    def add(self, line: Line) -> None:
        """Adds a line whose tax is settled already."""
        if line.amount or line.tax:
            self._lines.append(line)

    def lines(self) -> tuple[Line, ...]:
        lines = list(self._lines)
        taxes = assess([(lines[position].net, lines[position].tax_rate) for position in self._taxable])
        for position, tax in zip(self._taxable, taxes):
            lines[position] = replace(lines[position], tax=tax)
        return tuple(lines)
