"""What is kept about a subscription."""

from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction

from ..catalog.coupons import Redemption
from ..catalog.plans import Plan
from ..core.periods import Period
from ..core.schedules import Schedule
from ..customers import Customer
from ..invoicing.documents import LineRef


@dataclass(frozen=True)
class Terms:
    plan: Plan
    seats: int


@dataclass
class Window:
    """A run of days whose usage has been billed."""

    period: Period
    plan: Plan
    tax_rate: Fraction
    #: The net amount for each meter, adjustments included.
    billed: dict[str, int] = field(default_factory=dict)
    #: Whether its usage has changed since it was last priced.
    stale: bool = False


@dataclass(eq=False)
class Subscription:
    id: str
    customer: Customer
    terms: Terms
    started: date
    #: During a trial, its first period has yet to begin.
    schedule: Schedule
    #: The trial, or the current period of the schedule.
    period: Period
    #: The first day whose usage has yet to be billed.
    usage_from: date
    #: For one seat and the whole of the current period.
    price: int = 0
    redemption: Redemption | None = None
    trialing: bool = False
    paused: bool = False
    ended: date | None = None
    #: Whether the rest of the period has been billed.
    covered: bool = False
    #: The line that billed it. A free plan has none.
    charge: LineRef | None = None
    #: What takes effect at the next renewal.
    next_terms: Terms | None = None
    cancelling: bool = False
    windows: list[Window] = field(default_factory=list)

    @property
    def plan(self) -> Plan:
        return self.terms.plan

    @property
    def status(self) -> str:
        if self.ended is not None:
            return "ended"
        if self.trialing:
            return "trialing"
        if self.paused:
            return "paused"
        return "active" if self.covered else "suspended"

    @property
    def is_billable(self) -> bool:
        return self.ended is None and not (self.trialing or self.paused or self.customer.suspended)

    def window_at(self, day: date) -> Window | None:
        return next((window for window in self.windows if day in window.period), None)
