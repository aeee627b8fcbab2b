"""The public entry point. It looks names up and checks arguments; the rules are in the other modules."""

from collections.abc import Iterable, Mapping
from datetime import date

from . import clock, storage
from .catalog.coupons import Coupon, Redemption
from .catalog.plans import Meter, Plan
from .core.money import Exact, exact, whole
from .core.periods import Period
from .core.schedules import interval_named
from .core.timeline import Timeline
from .customers import Customer
from .errors import InvalidValue
from .invoicing import reversals
from .invoicing.documents import Invoice
from .invoicing.render import render
from .ledger.postings import schedule_close
from .notices import Notice
from .receivables import dunning, payments
from .receivables.accounts import Account
from .receivables.policy import Policy
from .reports import finance, growth, quotes, receivables, reconciliation, summaries
from .state import State
from .subscriptions import changes, lifecycle
from .subscriptions.model import Terms
from .tax.assessment import rate_for
from .tax.regions import STANDARD, checked_region
from .usage import importing, recording


class Book:
    """One seller's billing, in one currency. Time passes only when `advance` is called."""

    def __init__(self, today: date, *, late_fee: int = 0, fee_after: int = 7, suspend_after: int | None = None) -> None:
        self._state = State(today, Policy(late_fee, fee_after, suspend_after))
        schedule_close(self._state)

    # Time

    @property
    def today(self) -> date:
        return self._state.today

    def advance(self, to: date) -> list[Invoice]:
        """Moves to that day. Returns the invoices that were issued on the way, its own included."""
        before = len(self._state.archive)
        clock.advance(self._state, to)
        return list(self._state.archive)[before:]

    # The catalog

    def add_plan(
        self, code: str, price: int, interval: str = "month", *, category: str = STANDARD, meters: Iterable[Meter] = ()
    ) -> None:
        prices = Timeline([(self.today, whole(price, "the price"))])
        self._state.plans.add(code, Plan(code, interval_named(interval), prices, category, tuple(meters)))

    def set_price(self, plan: str, price: int, *, effective: date | None = None) -> None:
        self._state.plans[plan].prices.set(self._effective(effective), whole(price, "the price"))

    def add_coupon(
        self, code: str, *, percent: Exact | None = None, amount: int | None = None, periods: int | None = None
    ) -> None:
        self._state.coupons.add(code, Coupon.checked(code, percent, amount, periods))

    def set_tax_rate(
        self, region: str, percent: Exact | None, *, category: str = STANDARD, effective: date | None = None
    ) -> None:
        rate = None if percent is None else exact(percent, "the rate")
        self._state.taxes.set(checked_region(region), category, self._effective(effective), rate)

    # Customers

    def add_customer(self, customer: str, region: str, *, terms: int = 14) -> None:
        regions = Timeline([(date.min, checked_region(region))])
        record = Customer(customer, len(self._state.customers), whole(terms, "the terms"), regions)
        self._state.customers.add(customer, record)
        self._state.accounts.add(customer, Account())

    def move_customer(self, customer: str, region: str, *, effective: date | None = None) -> None:
        self._state.customers[customer].regions.set(self._effective(effective), checked_region(region))

    def set_exempt(self, customer: str, exempt: bool = True, *, effective: date | None = None) -> None:
        self._state.customers[customer].exemptions.set(self._effective(effective), bool(exempt))

    def set_terms(self, customer: str, terms: int) -> None:
        """For invoices from now on."""
        self._state.customers[customer].terms = whole(terms, "the terms")

    # Subscriptions

    def subscribe(
        self, customer: str, plan: str, *, seats: int = 1, trial_days: int = 0, coupon: str | None = None
    ) -> str:
        """Returns the subscription's id."""
        state = self._state
        terms = Terms(state.plans[plan], whole(seats, "the seats", least=1))
        offer = None if coupon is None else state.coupons[coupon]
        subscription = lifecycle.start(state, state.customers[customer], terms, whole(trial_days, "the trial"), offer)
        dunning.follow_up(state, subscription.customer)
        return subscription.id

    def change(
        self, subscription: str, *, plan: str | None = None, seats: int | None = None, when: str = "now"
    ) -> Invoice | None:
        record = self._state.subscriptions[subscription]
        new_plan = None if plan is None else self._state.plans[plan]
        new_seats = None if seats is None else whole(seats, "the seats", least=1)
        if _is_now(when):
            return self._followed_up(changes.change_now(self._state, record, new_plan, new_seats))
        changes.change_at_renewal(record, new_plan, new_seats)
        return None

    def apply_coupon(self, subscription: str, coupon: str | None) -> None:
        """Replaces or removes the coupon, for what is billed from now on."""
        record = self._state.subscriptions[subscription]
        lifecycle.require_live(record)
        record.redemption = None if coupon is None else Redemption(self._state.coupons[coupon])

    def pause(self, subscription: str) -> Invoice | None:
        return self._followed_up(lifecycle.pause(self._state, self._state.subscriptions[subscription]))

    def resume(self, subscription: str) -> Invoice | None:
        return self._followed_up(lifecycle.resume(self._state, self._state.subscriptions[subscription]))

    def cancel(self, subscription: str, *, when: str = "renewal") -> Invoice | None:
        record = self._state.subscriptions[subscription]
        if _is_now(when):
            return self._followed_up(lifecycle.cancel_now(self._state, record))
        lifecycle.cancel_at_renewal(record)
        return None

    def keep(self, subscription: str) -> None:
        """Calls off the change and the cancellation that are waiting for the renewal."""
        lifecycle.keep(self._state.subscriptions[subscription])

    # Usage

    def record_usage(
        self, subscription: str, meter: str, quantity: int, *, on: date | None = None, key: str | None = None
    ) -> bool:
        """Returns False, and does nothing, if the key has been used before."""
        record = self._state.subscriptions[subscription]
        return recording.record(self._state, record, meter, quantity, on or self.today, key)

    def retract_usage(self, key: str) -> None:
        recording.retract(self._state, key)

    def import_usage(self, text: str) -> importing.ImportReport:
        return importing.import_csv(self._state, text)

    # Money

    def pay(self, customer: str, amount: int, *, on: date | None = None, invoice: str | None = None) -> str:
        """Returns the payment's id."""
        record = self._state.customers[customer]
        payment = payments.receive(self._state, record, amount, on or self.today, invoice)
        dunning.follow_up(self._state, record)
        return payment.id

    def reverse_payment(self, payment: str) -> None:
        record = self._state.payments[payment]
        payments.reverse(self._state, record)
        dunning.follow_up(self._state, self._state.customers[record.customer])

    def credit(self, invoice: str, line: int, amount: int | None = None) -> Invoice:
        """Gives back part of a line's net amount, with its tax. Lines count from 0."""
        return self._followed_up(reversals.credit(self._state, (invoice, line), amount))

    # Looking ahead

    def forecast(self, customer: str, until: date) -> list[Invoice]:
        """The invoices that the customer would get by that day, if nothing else were done."""
        record = self._state.customers[customer]
        return [invoice for invoice in self._copy().advance(until) if invoice.customer == record.id]

    def preview_change(self, subscription: str, *, plan: str | None = None, seats: int | None = None) -> Invoice | None:
        """The invoice that `change` would issue now."""
        return self._copy().change(subscription, plan=plan, seats=seats)

    def quote(
        self,
        customer: str,
        plan: str,
        *,
        seats: int = 1,
        coupon: str | None = None,
        usage: Mapping[str, int] | None = None,
    ) -> quotes.Quote:
        state = self._state
        terms = Terms(state.plans[plan], whole(seats, "the seats", least=1))
        offer = None if coupon is None else state.coupons[coupon]
        return quotes.quote(state, state.customers[customer], terms, offer, usage or {})

    def tax_rate(self, customer: str, *, category: str = STANDARD, on: date | None = None) -> Exact:
        """The percent that applies to the customer on a day, for showing prices with tax."""
        return rate_for(self._state.taxes, self._state.customers[customer], category, on or self.today)

    # Reports

    def customer(self, customer: str) -> summaries.CustomerSummary:
        return summaries.summarise_customer(self._state, self._state.customers[customer])

    def subscription(self, subscription: str) -> summaries.SubscriptionSummary:
        return summaries.summarise_subscription(self._state.subscriptions[subscription])

    def usage(self, subscription: str) -> dict[str, int]:
        return summaries.unbilled_usage(self._state, self._state.subscriptions[subscription])

    def invoice(self, number: str) -> Invoice:
        return self._state.archive[number]

    def invoices(self, customer: str | None = None) -> list[Invoice]:
        return [invoice for invoice in self._state.archive if customer in (None, invoice.customer)]

    def owed(self, number: str) -> int:
        """What has yet to be paid on an invoice."""
        return self._state.accounts[self.invoice(number).customer].owed_on(number)

    def render(self, number: str) -> str:
        return render(self.invoice(number))

    def notices(self, after: int = 0) -> list[Notice]:
        return self._state.feed.after(whole(after, "after"))

    def statement(self, customer: str, period: Period) -> receivables.Statement:
        return receivables.statement(self._state, self._state.customers[customer], period)

    def aging(self) -> dict[str, int]:
        return receivables.aging(self._state)

    def balances(self, on: date | None = None) -> dict[str, int]:
        """Each ledger account at the end of a day."""
        return finance.trial_balance(self._state, on or self.today)

    def revenue(self, year: int, month: int) -> int:
        return finance.revenue(self._state, year, month)

    def recurring_revenue(self) -> int:
        return finance.recurring_revenue(self._state)

    def tax_summary(self, period: Period) -> list[finance.TaxRow]:
        return finance.tax_summary(self._state, period)

    def journal_csv(self, period: Period) -> str:
        return finance.journal_csv(self._state, period)

    def reconcile(self) -> list[reconciliation.Discrepancy]:
        return reconciliation.reconcile(self._state)

    def churn(self, period: Period) -> growth.Churn:
        return growth.churn(self._state, period)

    def sales(self, period: Period) -> dict[str, int]:
        return growth.sales(self._state, period)

    # Saving

    def dumps(self) -> str:
        return storage.dumps(self._state)

    @classmethod
    def loads(cls, text: str) -> "Book":
        return cls._around(storage.loads(text))

    def _copy(self) -> "Book":
        return self._around(storage.copy(self._state))

    @classmethod
    def _around(cls, state: State) -> "Book":
        book = cls.__new__(cls)
        book._state = state
        return book

    def _effective(self, day: date | None) -> date:
        if day is not None and day < self.today:
            raise InvalidValue(f"a change can't take effect before {self.today}")
        return day or self.today

    def _followed_up(self, invoice: Invoice | None) -> Invoice | None:
        if invoice is not None:
            dunning.follow_up(self._state, self._state.customers[invoice.customer])
        return invoice


def _is_now(when: str) -> bool:
    if when not in ("now", "renewal"):
        raise InvalidValue(f"when must be 'now' or 'renewal', got {when!r}")
    return when == "now"
