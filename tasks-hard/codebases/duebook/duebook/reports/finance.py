"""Revenue, tax and the ledger."""

import csv
import io
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from ..core.money import rounded
from ..core.periods import DAY, Period, month_of
from ..ledger.journal import ACCOUNTS
from ..state import State


def trial_balance(state: State, day: date) -> dict[str, int]:
    return {account: state.journal.balance(account, day) for account in ACCOUNTS}


def revenue(state: State, year: int, month: int) -> int:
    """Positive for a month in which money was earned."""
    period = month_of(date(year, month, 1))
    return state.journal.balance("revenue", period.start - DAY) - state.journal.balance("revenue", period.last)


def recurring_revenue(state: State) -> int:
    """What the active subscriptions bring in a month, before discounts, usage and tax."""
    amounts = (
        each.price * each.terms.seats * each.plan.interval.per_month
        for each in state.subscriptions
        if each.status == "active"
    )
    return rounded(sum(amounts))


@dataclass(frozen=True)
class TaxRow:
    rate: Fraction
    net: int
    tax: int


def tax_summary(state: State, period: Period) -> list[TaxRow]:
    """The lines of the invoices that were issued in the period, by rate."""
    lines = [line for invoice in state.archive if invoice.issued in period for line in invoice.lines]
    rows = []
    for rate in sorted({line.tax_rate for line in lines}):
        taxed = [line for line in lines if line.tax_rate == rate]
        rows.append(TaxRow(rate, sum(line.net for line in taxed), sum(line.tax for line in taxed)))
    return rows


def journal_csv(state: State, period: Period) -> str:
    """One row for each leg of each entry, as accounting programs import it."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["date", "reference", "account", "debit", "credit"])
    for entry in state.journal.during(period):
        for account, amount in entry.amounts:
            writer.writerow([entry.day, entry.reference, account, max(amount, 0), max(-amount, 0)])
    return text.getvalue()
