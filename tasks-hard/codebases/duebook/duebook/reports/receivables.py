"""What customers owe."""

from dataclasses import dataclass
from datetime import date

from ..core.periods import Period
from ..customers import Customer
from ..state import State

#: The name of each bucket, and the most days past due that it holds.
_BUCKETS = (("current", 0), ("1-30", 30), ("31-60", 60), ("61-90", 90), ("over 90", None))


def aging(state: State) -> dict[str, int]:
    """What is owed on open invoices, by how late they are today."""
    totals = {name: 0 for name, _ in _BUCKETS}
    for account in state.accounts:
        for invoice in account.open_invoices():
            late = (state.today - invoice.due).days
            name = next(name for name, most in _BUCKETS if most is None or late <= most)
            totals[name] += account.owed_on(invoice.number)
    return totals


@dataclass(frozen=True)
class Movement:
    day: date
    reference: str
    amount: int
    balance: int


@dataclass(frozen=True)
class Statement:
    customer: str
    period: Period
    opening: int
    movements: tuple[Movement, ...]

    @property
    def closing(self) -> int:
        return self.movements[-1].balance if self.movements else self.opening


def statement(state: State, customer: Customer, period: Period) -> Statement:
    references = {invoice.number for invoice in state.archive if invoice.customer == customer.id}
    references |= {payment.id for payment in state.payments if payment.customer == customer.id}
    opening = balance = 0
    movements = []
    for entry in state.journal.during(Period(date.min, period.end)):
        if entry.reference not in references:
            continue
        amount = dict(entry.amounts).get("receivable", 0)
        balance += amount
        if entry.day < period.start:
            opening = balance
        else:
            movements.append(Movement(entry.day, entry.reference, amount, balance))
    return Statement(customer.id, period, opening, tuple(movements))
