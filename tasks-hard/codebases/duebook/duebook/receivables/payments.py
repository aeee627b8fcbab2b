"""Money that comes in, and money that turns out not to have."""

from datetime import date

from ..core.money import whole
from ..customers import Customer
from ..errors import InvalidValue, NotAllowed
from ..ledger import postings
from ..state import State
from .accounts import Payment


def receive(state: State, customer: Customer, amount: int, day: date, number: str | None) -> Payment:
    whole(amount, "the amount", least=1)
    if day > state.today:
        raise InvalidValue("a payment can't be dated in the future")
    invoice = None if number is None else state.archive[number]
    if invoice is not None and invoice.customer != customer.id:
        raise NotAllowed(f"{number} is not an invoice of {customer.id}")
    payment = Payment(state.payments.next_name(), customer.id, amount, day)
    state.payments.add(payment.id, payment)
    postings.book_payment(state, payment)
    state.accounts[customer.id].add_payment(payment, invoice)
    state.notify("payment received", customer, payment.id)
    return payment


def reverse(state: State, payment: Payment) -> None:
    if payment.reversed_on is not None:
        raise NotAllowed(f"{payment.id} has been reversed already")
    payment.reversed_on = state.today
    postings.book_reversal(state, payment, state.today)
    state.accounts[payment.customer].remove_payment(payment)
    state.notify("payment reversed", state.customers[payment.customer], payment.id)
