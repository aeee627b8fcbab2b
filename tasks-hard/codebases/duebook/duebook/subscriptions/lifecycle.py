"""Starting, pausing and ending."""

from datetime import timedelta

from ..catalog.coupons import Coupon, Redemption
from ..core.periods import DAY, Period
from ..core.schedules import Schedule
from ..customers import Customer
from ..errors import NotAllowed
from ..invoicing.documents import Invoice
from ..invoicing.drafts import Draft
from ..state import State
from ..usage.rating import bill_usage
from .charges import charge_rest, issue_for, release_rest
from .model import Subscription, Terms
from .renewal import begin_period, end, schedule_renewal


def start(state: State, customer: Customer, terms: Terms, trial_days: int, coupon: Coupon | None) -> Subscription:
    require_good_standing(customer)
    first = state.today + timedelta(days=trial_days)
    subscription = Subscription(
        id=state.subscriptions.next_name(),
        customer=customer,
        terms=terms,
        started=state.today,
        schedule=Schedule.starting(first, terms.plan.interval),
        period=Period(state.today, first),
        usage_from=first,
        redemption=coupon and Redemption(coupon),
        trialing=trial_days > 0,
    )
    state.subscriptions.add(subscription.id, subscription)
    state.notify("subscription started", customer, subscription.id)
    if subscription.trialing:
        schedule_renewal(state, subscription)
    else:
        begin_period(state, subscription)
        catch_up(state, subscription)
    return subscription


def catch_up(state: State, subscription: Subscription) -> Invoice | None:
    """Bills the rest of the period if it is owed and hasn't been billed."""
    draft = Draft(subscription.customer)
    charge_rest(state, subscription, draft)
    return issue_for(state, subscription, draft)


def pause(state: State, subscription: Subscription) -> Invoice | None:
    require_live(subscription)
    if subscription.paused or subscription.trialing:
        raise NotAllowed(f"{subscription.id} is {subscription.status}")
    draft = Draft(subscription.customer)
    release_rest(state, subscription, draft)
    subscription.paused = True
    state.notify("subscription paused", subscription.customer, subscription.id)
    return issue_for(state, subscription, draft)


def resume(state: State, subscription: Subscription) -> Invoice | None:
    require_live(subscription)
    if not subscription.paused:
        raise NotAllowed(f"{subscription.id} is not paused")
    subscription.paused = False
    state.notify("subscription resumed", subscription.customer, subscription.id)
    return catch_up(state, subscription)


def cancel_now(state: State, subscription: Subscription) -> Invoice | None:
    """Today's share of the plan is given back, but today's usage is billed."""
    require_live(subscription)
    draft = Draft(subscription.customer)
    release_rest(state, subscription, draft)
    bill_usage(state, subscription, state.today + DAY, draft)
    end(state, subscription)
    return issue_for(state, subscription, draft)


def cancel_at_renewal(subscription: Subscription) -> None:
    require_live(subscription)
    subscription.cancelling = True


def keep(subscription: Subscription) -> None:
    require_live(subscription)
    subscription.cancelling = False
    subscription.next_terms = None


def require_live(subscription: Subscription) -> None:
    if subscription.ended is not None:
        raise NotAllowed(f"{subscription.id} ended on {subscription.ended}")


def require_good_standing(customer: Customer) -> None:
    if customer.suspended:
        raise NotAllowed(f"{customer.id} is suspended")
