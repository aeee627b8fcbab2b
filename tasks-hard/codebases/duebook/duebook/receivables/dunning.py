"""Late fees and suspension.

A customer is reviewed only on the days on which something may have to be done. `follow_up` works out the next such day.
"""

from collections.abc import Iterator
from datetime import date

from ..core.agenda import Job, Phase
from ..core.periods import DAY
from ..customers import Customer
from ..invoicing.documents import Invoice, Line
from ..invoicing.drafts import Draft
from ..invoicing.issuing import issue
from ..state import State
from ..subscriptions import lifecycle


def review(state: State, customer: Customer) -> None:
    """Takes the steps that have come due."""
    for invoice in state.accounts[customer.id].open_invoices():
        day = _fee_day(state, invoice)
        if day is not None and day <= state.today:
            draft = Draft(customer)
            draft.add(Line("fee", invoice.number, state.policy.late_fee))
            issue(state, draft)
    if not customer.suspended and _is_delinquent(state, customer):
        customer.suspended = True
        state.notify("customer suspended", customer, customer.id)


def follow_up(state: State, customer: Customer) -> None:
    """To be called after anything that may have changed what the customer owes."""
    if customer.suspended and not _is_delinquent(state, customer):
        customer.suspended = False
        state.notify("customer reinstated", customer, customer.id)
        for subscription in state.subscriptions_of(customer):
            lifecycle.catch_up(state, subscription)
    schedule_review(state, customer)


def schedule_review(state: State, customer: Customer) -> None:
    day = min(_step_days(state, customer), default=None)
    if day is None:
        state.agenda.cancel(Phase.REVIEW, customer.id)
    else:
        state.agenda.schedule(Job(max(day, state.today + DAY), Phase.REVIEW, customer.rank, customer.id))


def _step_days(state: State, customer: Customer) -> Iterator[date]:
    for invoice in state.accounts[customer.id].open_invoices():
        suspension = None if customer.suspended else state.policy.suspension_day(invoice)
        yield from (day for day in (_fee_day(state, invoice), suspension) if day is not None)


def _fee_day(state: State, invoice: Invoice) -> date | None:
    return None if state.archive.is_fined(invoice.number) else state.policy.fee_day(invoice)


def _is_delinquent(state: State, customer: Customer) -> bool:
    days = map(state.policy.suspension_day, state.accounts[customer.id].open_invoices())
    return any(day is not None and day <= state.today for day in days)
