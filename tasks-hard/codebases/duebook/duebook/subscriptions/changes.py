"""Another plan, or another number of seats."""

from ..catalog.plans import Plan
from ..core.schedules import Schedule
from ..invoicing.documents import Invoice
from ..invoicing.drafts import Draft
from ..state import State
from ..usage.rating import bill_usage
from .charges import charge_rest, issue_for, release_rest
from .lifecycle import require_good_standing, require_live
from .model import Subscription, Terms
from .renewal import begin_period


def change_at_renewal(subscription: Subscription, plan: Plan | None, seats: int | None) -> None:
    """Adds to a change that is already waiting."""
    require_live(subscription)
    terms = _amended(subscription.next_terms or subscription.terms, plan, seats)
    subscription.next_terms = None if terms == subscription.terms else terms


def change_now(state: State, subscription: Subscription, plan: Plan | None, seats: int | None) -> Invoice | None:
    """Takes the place of a change that is waiting."""
    require_live(subscription)
    require_good_standing(subscription.customer)
    terms = _amended(subscription.terms, plan, seats)
    subscription.next_terms = None
    if terms == subscription.terms:
        return None
    draft = Draft(subscription.customer)
    if subscription.trialing:
        subscription.terms = terms
        subscription.schedule = Schedule.starting(subscription.period.end, terms.plan.interval)
    else:
        release_rest(state, subscription, draft)
        _switch(state, subscription, terms, draft)
        charge_rest(state, subscription, draft)
    state.notify("subscription changed", subscription.customer, subscription.id)
    return issue_for(state, subscription, draft)


def _switch(state: State, subscription: Subscription, terms: Terms, draft: Draft) -> None:
    if terms.plan.interval != subscription.plan.interval:
        bill_usage(state, subscription, state.today, draft)
        subscription.terms = terms
        subscription.schedule = Schedule.starting(state.today, terms.plan.interval)
        begin_period(state, subscription)
        return
    if terms.plan is not subscription.plan:
        subscription.price = terms.plan.price_on(state.today)
    subscription.terms = terms


def _amended(terms: Terms, plan: Plan | None, seats: int | None) -> Terms:
    return Terms(plan or terms.plan, seats or terms.seats)
