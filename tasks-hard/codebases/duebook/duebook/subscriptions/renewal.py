"""From one period to the next."""

from ..core.agenda import Job, Phase
from ..core.registry import serial
from ..invoicing.drafts import Draft
from ..state import State
from ..usage.rating import bill_usage
from .charges import charge_rest, forget_charge, issue_for
from .model import Subscription


def renew(state: State, subscription: Subscription) -> None:
    """Runs on the day after a period or a trial. Usage is billed for the old one, and the plan for the new."""
    draft = Draft(subscription.customer)
    bill_usage(state, subscription, state.today, draft)
    forget_charge(subscription)
    if subscription.cancelling:
        end(state, subscription)
    else:
        _take_next_terms(state, subscription)
        subscription.trialing = False
        begin_period(state, subscription)
        charge_rest(state, subscription, draft)
    issue_for(state, subscription, draft)


def _take_next_terms(state: State, subscription: Subscription) -> None:
    terms, subscription.next_terms = subscription.next_terms, None
    if terms is None:
        return
    if terms.plan.interval != subscription.plan.interval:
        subscription.schedule = subscription.schedule.continued(state.today, terms.plan.interval)
    subscription.terms = terms
    state.notify("subscription changed", subscription.customer, subscription.id)


def begin_period(state: State, subscription: Subscription) -> None:
    subscription.period = subscription.schedule.period_at(state.today)
    subscription.price = subscription.plan.price_on(state.today)
    schedule_renewal(state, subscription)


def schedule_renewal(state: State, subscription: Subscription) -> None:
    state.agenda.schedule(Job(subscription.period.end, Phase.RENEWAL, serial(subscription.id), subscription.id))


def end(state: State, subscription: Subscription) -> None:
    subscription.ended = state.today
    subscription.next_terms = None
    subscription.cancelling = False
    state.agenda.cancel(Phase.RENEWAL, subscription.id)
    state.notify("subscription ended", subscription.customer, subscription.id)
