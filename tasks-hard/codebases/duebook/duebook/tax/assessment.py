"""The tax on the lines of one invoice."""

from collections.abc import Sequence
from datetime import date
from fractions import Fraction

from ..core.money import allocate, percent_of
from ..customers import Customer
from .rates import TaxTable


def rate_for(table: TaxTable, customer: Customer, category: str, day: date) -> Fraction:
    if customer.is_exempt(day):
        return Fraction(0)
    return table.percent(customer.region_on(day), category, day)


def assess(charges: Sequence[tuple[int, Fraction]]) -> list[int]:
    """The tax on each net amount. It is rounded once for each rate, and then shared among that rate's charges."""
    taxes = [0] * len(charges)
    for rate in {rate for _, rate in charges}:
        positions = [position for position, (_, each) in enumerate(charges) if each == rate]
        nets = [charges[position][0] for position in positions]
        for position, tax in zip(positions, allocate(percent_of(sum(nets), rate), nets)):
            taxes[position] = tax
    return taxes
