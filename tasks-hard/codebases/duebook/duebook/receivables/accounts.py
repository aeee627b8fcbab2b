"""Which money has paid which invoice."""

from dataclasses import dataclass
from datetime import date

from ..core.registry import serial
from ..invoicing.documents import Invoice


@dataclass
class Payment:
    id: str
    customer: str
    amount: int
    received: date
    reversed_on: date | None = None


@dataclass(frozen=True)
class Allocation:
    #: A payment's id, or the number of a credit note.
    source: str
    invoice: Invoice
    amount: int


class Account:
    """One customer's side of the book. It never holds both an open invoice and unspent money."""

    def __init__(self) -> None:
        #: Unspent money by its source, oldest first.
        self.funds: dict[str, int] = {}
        self.allocations: list[Allocation] = []
        self._open: dict[str, tuple[Invoice, int]] = {}

    @property
    def balance(self) -> int:
        """What the customer owes. It is negative if they are in credit."""
        return sum(amount for _, amount in self._open.values()) - sum(self.funds.values())

    def open_invoices(self) -> list[Invoice]:
        """In the order in which they get paid."""
        invoices = (invoice for invoice, _ in self._open.values())
        return sorted(invoices, key=lambda invoice: (invoice.due, serial(invoice.number)))

    def owed_on(self, number: str) -> int:
        return self._open[number][1] if number in self._open else 0

    def add_invoice(self, invoice: Invoice) -> None:
        if invoice.total < 0:
            self.funds[invoice.number] = -invoice.total
        self.owe(invoice, max(invoice.total, 0))
        self._settle()

    def add_payment(self, payment: Payment, invoice: Invoice | None) -> None:
        self.funds[payment.id] = payment.amount
        if invoice is not None and self.owed_on(invoice.number):
            self._allocate(payment.id, invoice)
        self._settle()

    def remove_payment(self, payment: Payment) -> None:
        self.funds.pop(payment.id, None)
        for allocation in self.allocations:
            if allocation.source == payment.id:
                self.owe(allocation.invoice, allocation.amount)
        self.allocations = [each for each in self.allocations if each.source != payment.id]
        self._settle()

    def owe(self, invoice: Invoice, change: int) -> None:
        amount = self.owed_on(invoice.number) + change
        if amount:
            self._open[invoice.number] = (invoice, amount)
        else:
            self._open.pop(invoice.number, None)

    def _settle(self) -> None:
        for invoice in self.open_invoices():
            while self.funds and self.owed_on(invoice.number):
                self._allocate(next(iter(self.funds)), invoice)

    def _allocate(self, source: str, invoice: Invoice) -> None:
        amount = min(self.funds[source], self.owed_on(invoice.number))
        self.allocations.append(Allocation(source, invoice, amount))
        self.owe(invoice, -amount)
        self.funds[source] -= amount
        if not self.funds[source]:
            del self.funds[source]
