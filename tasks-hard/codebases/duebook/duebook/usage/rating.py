"""From usage to lines."""

from collections.abc import Iterator
from datetime import date

from ..catalog.plans import Plan
from ..core.money import percent_of
from ..core.periods import Period
from ..invoicing.documents import Line
from ..invoicing.drafts import Draft
from ..state import State
from ..subscriptions.model import Subscription, Window
from ..tax.assessment import rate_for


def bill_usage(state: State, subscription: Subscription, end: date, draft: Draft) -> None:
    """Closes the open window before `end`, and corrects earlier ones whose usage has changed."""
    if not subscription.trialing and subscription.usage_from < end:
        _close(state, subscription, Period(subscription.usage_from, end), draft)
    for window in subscription.windows:
        if window.stale:
            _adjust(state, subscription, window, draft)


def priced(state: State, subscription: Subscription, plan: Plan, period: Period) -> Iterator[tuple[str, int, int]]:
    """Each meter's name, quantity and cost."""
    for meter in plan.meters:
        quantity = state.usage.quantity(subscription.id, meter.name, meter.aggregate, period)
        yield meter.name, quantity, meter.cost(quantity)


def _close(state: State, subscription: Subscription, period: Period, draft: Draft) -> None:
    plan = subscription.plan
    window = Window(period, plan, rate_for(state.taxes, subscription.customer, plan.category, state.today))
    for name, quantity, cost in priced(state, subscription, plan, period):
        window.billed[name] = cost
        line = Line("usage", name, cost, quantity=quantity, period=period, subscription=subscription.id)
        draft.charge(line, window.tax_rate)
    subscription.windows.append(window)
    subscription.usage_from = period.end


def _adjust(state: State, subscription: Subscription, window: Window, draft: Draft) -> None:
    for name, quantity, cost in priced(state, subscription, window.plan, window.period):
        difference = cost - window.billed[name]
        window.billed[name] = cost
        draft.add(
            Line(
                "adjustment",
                name,
                difference,
                tax=percent_of(difference, window.tax_rate),
                tax_rate=window.tax_rate,
                quantity=quantity,
                period=window.period,
                subscription=subscription.id,
            )
        )
    window.stale = False
