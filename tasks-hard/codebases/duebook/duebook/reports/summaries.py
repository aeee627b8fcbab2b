"""Copies of what the book holds, for callers to keep."""

from dataclasses import dataclass
from datetime import date

from ..core.periods import Period
from ..customers import Customer
from ..state import State
from ..subscriptions.model import Subscription
from ..usage.rating import priced


@dataclass(frozen=True)
class SubscriptionSummary:
    id: str
    customer: str
    plan: str
    seats: int
    status: str
    period: Period
    cancelling: bool
    next_plan: str | None
    next_seats: int | None
    ended: date | None


@dataclass(frozen=True)
class CustomerSummary:
    id: str
    region: str
    terms: int
    exempt: bool
    suspended: bool
    balance: int
    open_invoices: tuple[str, ...]
    subscriptions: tuple[str, ...]


def summarise_subscription(subscription: Subscription) -> SubscriptionSummary:
    upcoming = subscription.next_terms
    return SubscriptionSummary(
        id=subscription.id,
        customer=subscription.customer.id,
        plan=subscription.plan.code,
        seats=subscription.terms.seats,
        status=subscription.status,
        period=subscription.period,
        cancelling=subscription.cancelling,
        next_plan=upcoming and upcoming.plan.code,
        next_seats=upcoming and upcoming.seats,
        ended=subscription.ended,
    )


def summarise_customer(state: State, customer: Customer) -> CustomerSummary:
    account = state.accounts[customer.id]
    return CustomerSummary(
        id=customer.id,
        region=customer.region_on(state.today),
        terms=customer.terms,
        exempt=customer.is_exempt(state.today),
        suspended=customer.suspended,
        balance=account.balance,
        open_invoices=tuple(invoice.number for invoice in account.open_invoices()),
        subscriptions=tuple(each.id for each in state.subscriptions_of(customer)),
    )


def unbilled_usage(state: State, subscription: Subscription) -> dict[str, int]:
    """The quantity of each meter in the open window."""
    start = subscription.usage_from
    window = Period(start, max(start, subscription.period.end))
    return {name: quantity for name, quantity, _ in priced(state, subscription, subscription.plan, window)}
