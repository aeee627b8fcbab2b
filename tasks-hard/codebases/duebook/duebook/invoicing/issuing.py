"""Makes a draft final."""

from datetime import timedelta

from ..ledger import postings
from ..state import State
from .documents import Invoice
from .drafts import Draft


def issue(state: State, draft: Draft) -> Invoice | None:
    """Numbers the invoice, books it, and pays it from the customer's credit. An empty draft gives none."""
    lines = draft.lines()
    if not lines:
        return None
    customer = draft.customer
    due = state.today + timedelta(days=customer.terms)
    invoice = Invoice(state.archive.next_number(), customer.id, state.today, due, lines)
    state.archive.add(invoice)
    postings.book_invoice(state, invoice)
    state.accounts[customer.id].add_invoice(invoice)
    state.notify("invoice issued", customer, invoice.number)
    return invoice
