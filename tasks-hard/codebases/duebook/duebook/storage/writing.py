"""From a state to plain data."""

from dataclasses import asdict

from ..catalog.coupons import Coupon
from ..catalog.plans import Plan
from ..customers import Customer
from ..invoicing.documents import Invoice, Line
from ..receivables.accounts import Account, Payment
from ..state import State
from ..subscriptions.model import Subscription, Terms, Window
from .scalars import Json, write_day, write_fraction, write_period, write_pricing, write_timeline

FORMAT = 1


def write_state(state: State) -> Json:
    return {
        "format": FORMAT,
        "today": write_day(state.today),
        "policy": asdict(state.policy),
        "plans": [_plan(plan) for plan in state.plans],
        "coupons": [_coupon(coupon) for coupon in state.coupons],
        "taxes": [
            [region, category, write_day(day), write_fraction(percent)]
            for region, category, day, percent in state.taxes
        ],
        "invoices": [_invoice(invoice) for invoice in state.archive],
        "payments": [_payment(payment) for payment in state.payments],
        "customers": [_customer(customer, state.accounts[customer.id]) for customer in state.customers],
        "subscriptions": [_subscription(subscription) for subscription in state.subscriptions],
        "usage": [
            [event.subscription, event.meter, write_day(event.day), event.quantity, event.key, event.retracted]
            for event in state.usage
        ],
        "journal": [[write_day(entry.day), entry.reference, entry.amounts] for entry in state.journal],
        "notices": [[write_day(each.day), each.kind, each.customer, each.subject] for each in state.feed],
    }


def _plan(plan: Plan) -> Json:
    return {
        "code": plan.code,
        "interval": plan.interval.name,
        "prices": write_timeline(plan.prices),
        "category": plan.category,
        "meters": [
            [meter.name, write_pricing(meter.pricing), meter.aggregate, meter.included] for meter in plan.meters
        ],
    }


def _coupon(coupon: Coupon) -> Json:
    return [coupon.code, write_fraction(coupon.percent), coupon.amount, coupon.periods]


def _invoice(invoice: Invoice) -> Json:
    return {
        "number": invoice.number,
        "customer": invoice.customer,
        "issued": write_day(invoice.issued),
        "due": write_day(invoice.due),
        "lines": [_line(line) for line in invoice.lines],
    }


def _line(line: Line) -> Json:
    return {**vars(line), "tax_rate": write_fraction(line.tax_rate), "period": write_period(line.period)}


def _payment(payment: Payment) -> Json:
    return [payment.id, payment.customer, payment.amount, write_day(payment.received), write_day(payment.reversed_on)]


def _customer(customer: Customer, account: Account) -> Json:
    return {
        "id": customer.id,
        "terms": customer.terms,
        "regions": write_timeline(customer.regions),
        "exemptions": write_timeline(customer.exemptions),
        "suspended": customer.suspended,
        "funds": list(account.funds.items()),
        "allocations": [[each.source, each.invoice.number, each.amount] for each in account.allocations],
    }


def _subscription(subscription: Subscription) -> Json:
    schedule, redemption = subscription.schedule, subscription.redemption
    return {
        "id": subscription.id,
        "customer": subscription.customer.id,
        "terms": _terms(subscription.terms),
        "next_terms": _terms(subscription.next_terms),
        "started": write_day(subscription.started),
        "ended": write_day(subscription.ended),
        "anchor": write_day(schedule.anchor),
        "day": schedule.day,
        "period": write_period(subscription.period),
        "price": subscription.price,
        "coupon": redemption and [redemption.coupon.code, [write_period(period) for period in redemption.used]],
        "trialing": subscription.trialing,
        "paused": subscription.paused,
        "cancelling": subscription.cancelling,
        "covered": subscription.covered,
        "charge": subscription.charge,
        "usage_from": write_day(subscription.usage_from),
        "windows": [_window(window) for window in subscription.windows],
    }


def _terms(terms: Terms | None) -> Json:
    return terms and [terms.plan.code, terms.seats]


def _window(window: Window) -> Json:
    return {
        "period": write_period(window.period),
        "plan": window.plan.code,
        "tax_rate": write_fraction(window.tax_rate),
        "billed": window.billed,
        "stale": window.stale,
    }
