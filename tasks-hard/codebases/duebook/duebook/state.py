"""Everything that a book holds."""

from dataclasses import dataclass, field
from datetime import date

from .catalog.coupons import Coupon
from .catalog.plans import Plan
from .core.agenda import Agenda
from .core.registry import Registry
from .customers import Customer
from .invoicing.archive import Archive
from .ledger.deferrals import Deferrals
from .ledger.journal import Journal
from .notices import Feed
from .receivables.accounts import Account, Payment
from .receivables.policy import Policy
from .subscriptions.model import Subscription
from .tax.rates import TaxTable
from .usage.log import UsageLog


@dataclass(eq=False)
class State:
    """Plain containers. The rules that tie them together are functions which take a `State`."""

    today: date
    policy: Policy
    plans: Registry[Plan] = field(default_factory=lambda: Registry("plan"))
    coupons: Registry[Coupon] = field(default_factory=lambda: Registry("coupon"))
    customers: Registry[Customer] = field(default_factory=lambda: Registry("customer"))
    accounts: Registry[Account] = field(default_factory=lambda: Registry("customer"))
    subscriptions: Registry[Subscription] = field(default_factory=lambda: Registry("subscription", "SUB-"))
    payments: Registry[Payment] = field(default_factory=lambda: Registry("payment", "PAY-"))
    archive: Archive = field(default_factory=Archive)
    taxes: TaxTable = field(default_factory=TaxTable)
    usage: UsageLog = field(default_factory=UsageLog)
    journal: Journal = field(default_factory=Journal)
    deferrals: Deferrals = field(default_factory=Deferrals)
    agenda: Agenda = field(default_factory=Agenda)
    feed: Feed = field(default_factory=Feed)

    def subscriptions_of(self, customer: Customer) -> list[Subscription]:
        return [each for each in self.subscriptions if each.customer is customer]

    def notify(self, kind: str, customer: Customer, subject: str) -> None:
        self.feed.add(self.today, kind, customer.id, subject)
