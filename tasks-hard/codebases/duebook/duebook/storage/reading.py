"""From plain data to a state. `rebuilding` then adds what isn't stored."""

from ..catalog.coupons import Coupon, Redemption
from ..catalog.plans import Meter, Plan
from ..core.schedules import Schedule, interval_named
from ..customers import Customer
from ..invoicing.documents import Invoice, Line
from ..ledger.journal import Entry
from ..receivables.accounts import Account, Allocation, Payment
from ..receivables.policy import Policy
from ..state import State
from ..subscriptions.model import Subscription, Terms, Window
from ..usage.log import Event
from .scalars import Json, read_day, read_fraction, read_period, read_pricing, read_timeline


def read_state(data: Json) -> State:
    state = State(read_day(data["today"]), Policy(**data["policy"]))
    for each in data["plans"]:
        state.plans.add(each["code"], _plan(each))
    for code, percent, amount, periods in data["coupons"]:
        state.coupons.add(code, Coupon(code, read_fraction(percent), amount, periods))
    for region, category, day, percent in data["taxes"]:
        state.taxes.set(region, category, read_day(day), read_fraction(percent))
    for each in data["invoices"]:
        state.archive.add(_invoice(each))
    for name, customer, amount, received, reversed_on in data["payments"]:
        state.payments.add(name, Payment(name, customer, amount, read_day(received), read_day(reversed_on)))
    for each in data["customers"]:
        state.customers.add(each["id"], _customer(each, len(state.customers)))
        state.accounts.add(each["id"], _account(each, state))
    for each in data["subscriptions"]:
        state.subscriptions.add(each["id"], _subscription(each, state))
    for subscription, meter, day, quantity, key, retracted in data["usage"]:
        state.usage.add(Event(subscription, meter, read_day(day), quantity, key, retracted))
    for day, reference, amounts in data["journal"]:
        state.journal.add(Entry(read_day(day), reference, tuple(map(tuple, amounts))))
    for day, kind, customer, subject in data["notices"]:
        state.feed.add(read_day(day), kind, customer, subject)
    return state


def _plan(data: Json) -> Plan:
    meters = tuple(
        Meter(name, read_pricing(pricing), aggregate, included) for name, pricing, aggregate, included in data["meters"]
    )
    prices = read_timeline(data["prices"], int)
    return Plan(data["code"], interval_named(data["interval"]), prices, data["category"], meters)


def _invoice(data: Json) -> Invoice:
    lines = tuple(_line(each) for each in data["lines"])
    return Invoice(data["number"], data["customer"], read_day(data["issued"]), read_day(data["due"]), lines)


def _line(data: Json) -> Line:
    converted = {
        "tax_rate": read_fraction(data["tax_rate"]),
        "period": read_period(data["period"]),
        "reverses": data["reverses"] and tuple(data["reverses"]),
    }
    return Line(**{**data, **converted})


def _customer(data: Json, rank: int) -> Customer:
    regions, exemptions = read_timeline(data["regions"], str), read_timeline(data["exemptions"], bool)
    return Customer(data["id"], rank, data["terms"], regions, exemptions, data["suspended"])


def _account(data: Json, state: State) -> Account:
    account = Account()
    account.funds = dict(data["funds"])
    account.allocations = [
        Allocation(source, state.archive[number], amount) for source, number, amount in data["allocations"]
    ]
    return account


def _subscription(data: Json, state: State) -> Subscription:
    terms = _terms(data["terms"], state)
    return Subscription(
        id=data["id"],
        customer=state.customers[data["customer"]],
        terms=terms,
        next_terms=_terms(data["next_terms"], state),
        started=read_day(data["started"]),
        ended=read_day(data["ended"]),
        schedule=Schedule(read_day(data["anchor"]), terms.plan.interval, data["day"]),
        period=read_period(data["period"]),
        price=data["price"],
        redemption=_redemption(data["coupon"], state),
        trialing=data["trialing"],
        paused=data["paused"],
        cancelling=data["cancelling"],
        covered=data["covered"],
        charge=data["charge"] and tuple(data["charge"]),
        usage_from=read_day(data["usage_from"]),
        windows=[_window(each, state) for each in data["windows"]],
    )


def _terms(data: Json, state: State) -> Terms | None:
    return data and Terms(state.plans[data[0]], data[1])


def _redemption(data: Json, state: State) -> Redemption | None:
    return data and Redemption(state.coupons[data[0]], [read_period(period) for period in data[1]])


def _window(data: Json, state: State) -> Window:
    plan = state.plans[data["plan"]]
    return Window(read_period(data["period"]), plan, read_fraction(data["tax_rate"]), data["billed"], data["stale"])
