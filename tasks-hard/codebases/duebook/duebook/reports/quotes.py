"""What a new subscription would cost, for a checkout page."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..catalog.coupons import Coupon
from ..core.money import percent_of, whole
from ..core.periods import Period
from ..core.schedules import Schedule
from ..customers import Customer
from ..state import State
from ..subscriptions.model import Terms
from ..tax.assessment import rate_for


@dataclass(frozen=True)
class Quote:
    """For the first period, if it began today."""

    period: Period
    amount: int
    discount: int
    tax: int
    #: The net cost of the usage that the customer expects. It would be billed at the period's end.
    usage: int

    @property
    def total(self) -> int:
        """What the first invoice would come to."""
        return self.amount - self.discount + self.tax


def quote(state: State, customer: Customer, terms: Terms, coupon: Coupon | None, usage: Mapping[str, int]) -> Quote:
    plan = terms.plan
    period = Schedule.starting(state.today, plan.interval).period_at(state.today)
    amount = plan.price_on(state.today) * terms.seats
    discount = coupon.discount(amount, period.days, period) if coupon else 0
    tax = percent_of(amount - discount, rate_for(state.taxes, customer, plan.category, state.today))
    costs = (plan.meter(name).cost(whole(quantity, "the quantity")) for name, quantity in usage.items())
    return Quote(period, amount, discount, tax, sum(costs))
