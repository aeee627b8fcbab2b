"""Which accounts each event touches."""

from datetime import date

from ..core.agenda import Job, Phase
from ..core.periods import DAY, month_of
from ..invoicing.archive import Archive
from ..invoicing.documents import Invoice, Line
from ..receivables.accounts import Payment
from ..state import State
from .deferrals import Deferral


def book_invoice(state: State, invoice: Invoice) -> None:
    deferrals = deferrals_of(invoice, state.archive)
    for deferral in deferrals:
        state.deferrals.add(deferral)
    deferred = sum(deferral.net for deferral in deferrals)
    state.journal.post(
        invoice.issued,
        invoice.number,
        receivable=invoice.total,
        deferred=-deferred,
        revenue=deferred - invoice.net,
        tax=-invoice.tax,
    )


def deferrals_of(invoice: Invoice, archive: Archive) -> list[Deferral]:
    return [Deferral(line.net, line.period) for line in invoice.lines if _is_earned_over_time(line, archive)]


def _is_earned_over_time(line: Line, archive: Archive) -> bool:
    original = archive.line(line.reverses) if line.reverses else line
    return original.kind == "plan"


def book_payment(state: State, payment: Payment) -> None:
    state.journal.post(payment.received, payment.id, cash=payment.amount, receivable=-payment.amount)


def book_reversal(state: State, payment: Payment, day: date) -> None:
    state.journal.post(day, payment.id, cash=-payment.amount, receivable=payment.amount)


def close_month(state: State) -> None:
    """Runs first thing on the first of a month, for the month before."""
    earned = state.deferrals.recognise(state.today)
    last = state.today - DAY
    state.journal.post(last, f"close {last:%Y-%m}", deferred=earned, revenue=-earned)
    schedule_close(state)


def schedule_close(state: State) -> None:
    state.agenda.schedule(Job(month_of(state.today).end, Phase.CLOSE, 0, "ledger"))
