"""Invoices as they were issued. They never change."""

from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from ..core.periods import Period

#: An invoice's number, and the position of a line in it.
LineRef = tuple[str, int]


@dataclass(frozen=True)
class Line:
    #: plan, unused, usage, adjustment, credit or fee.
    kind: str
    #: The plan's code or the meter's name. For a fee, the number of the late invoice.
    item: str
    #: Before discount and tax. It is negative if money is given back.
    amount: int
    discount: int = 0
    tax: int = 0
    #: In percent.
    tax_rate: Fraction = Fraction(0)
    #: Seats, or units of usage.
    quantity: int = 1
    period: Period | None = None
    subscription: str | None = None
    #: The line of which this one gives back a part.
    reverses: LineRef | None = None

    @property
    def net(self) -> int:
        return self.amount - self.discount

    @property
    def total(self) -> int:
        return self.net + self.tax


@dataclass(frozen=True)
class Invoice:
    """One whose total is negative is a credit note."""

    number: str
    customer: str
    issued: date
    due: date
    lines: tuple[Line, ...]

    @property
    def net(self) -> int:
        return sum(line.net for line in self.lines)

    @property
    def tax(self) -> int:
        return sum(line.tax for line in self.lines)

    @property
    def total(self) -> int:
        return self.net + self.tax

    @property
    def is_fee(self) -> bool:
        return self.lines[0].kind == "fee"
