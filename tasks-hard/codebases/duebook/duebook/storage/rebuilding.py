"""What a loaded state lacks."""

from ..core.periods import month_of
from ..ledger.postings import deferrals_of, schedule_close
from ..receivables.dunning import schedule_review
from ..state import State
from ..subscriptions.renewal import schedule_renewal


def rebuild(state: State) -> None:
    _open_invoices(state)
    _deferrals(state)
    _agenda(state)


def _open_invoices(state: State) -> None:
    for invoice in state.archive:
        state.accounts[invoice.customer].owe(invoice, max(invoice.total, 0))
    for account in state.accounts:
        for allocation in account.allocations:
            account.owe(allocation.invoice, -allocation.amount)


def _deferrals(state: State) -> None:
    """The last close saw the invoices from before this month. What it recognised is in the journal already."""
    closed = month_of(state.today).start
    for invoice in state.archive:
        for deferral in deferrals_of(invoice, state.archive):
            if invoice.issued < closed:
                deferral.recognised = deferral.earned_before(closed)
            if deferral.recognised != deferral.net:
                state.deferrals.add(deferral)


def _agenda(state: State) -> None:
    schedule_close(state)
    for customer in state.customers:
        schedule_review(state, customer)
    for subscription in state.subscriptions:
        if subscription.ended is None:
            schedule_renewal(state, subscription)
