"""The plan's own price: billed ahead, and given back for days that go unused."""

from ..core.money import share
from ..invoicing.documents import Invoice, Line
from ..invoicing.drafts import Draft
from ..invoicing.issuing import issue
from ..invoicing.reversals import unused_line
from ..state import State
from ..tax.assessment import rate_for
from .model import Subscription


def charge_rest(state: State, subscription: Subscription, draft: Draft) -> None:
    """Bills the current period from today on, unless that is done or the subscription is on hold."""
    if subscription.covered or not subscription.is_billable:
        return
    subscription.covered = True
    terms, period = subscription.terms, subscription.period
    rest = period.since(state.today)
    amount = share(subscription.price * terms.seats, rest.days, period.days)
    discount = 0
    if amount and subscription.redemption:
        discount = subscription.redemption.redeem(amount, rest.days, period)
    line = Line(
        "plan", terms.plan.code, amount, discount, quantity=terms.seats, period=rest, subscription=subscription.id
    )
    draft.charge(line, rate_for(state.taxes, subscription.customer, terms.plan.category, state.today))


def release_rest(state: State, subscription: Subscription, draft: Draft) -> None:
    """Gives back what was billed for today and after."""
    if subscription.charge is not None:
        draft.add(unused_line(state.archive, subscription.charge, state.today))
    forget_charge(subscription)


def forget_charge(subscription: Subscription) -> None:
    subscription.covered = False
    subscription.charge = None


def issue_for(state: State, subscription: Subscription, draft: Draft) -> Invoice | None:
    """Issues the draft, and notes which of its lines pays for the rest of the period."""
    invoice = issue(state, draft)
    for position, line in enumerate(invoice.lines if invoice else ()):
        if line.kind == "plan":
            subscription.charge = (invoice.number, position)
    return invoice
