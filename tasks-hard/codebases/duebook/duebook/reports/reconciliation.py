"""Checks the ledger against the documents from which it was made."""

from dataclasses import dataclass

from ..state import State


@dataclass(frozen=True)
class Discrepancy:
    accounts: tuple[str, ...]
    ledger: int
    documents: int

    def __str__(self) -> str:
        return f"{' + '.join(self.accounts)}: the ledger has {self.ledger}, and the documents {self.documents}"


def reconcile(state: State) -> list[Discrepancy]:
    """As of today. A sound book has none."""
    found = []
    for accounts, documents in _control_totals(state).items():
        ledger = sum(state.journal.balance(account, state.today) for account in accounts)
        if ledger != documents:
            found.append(Discrepancy(accounts, ledger, documents))
    return found


def _control_totals(state: State) -> dict[tuple[str, ...], int]:
    return {
        ("cash",): sum(payment.amount for payment in state.payments if payment.reversed_on is None),
        ("receivable",): sum(account.balance for account in state.accounts),
        ("deferred", "revenue"): -sum(invoice.net for invoice in state.archive),
        ("tax",): -sum(invoice.tax for invoice in state.archive),
    }
