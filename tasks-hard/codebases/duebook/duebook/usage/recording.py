"""Taking events in, and taking them back."""

from datetime import date

from ..core.money import whole
from ..errors import InvalidValue
from ..state import State
from ..subscriptions.lifecycle import require_live
from ..subscriptions.model import Subscription
from .log import Event


def record(state: State, subscription: Subscription, meter: str, quantity: int, day: date, key: str | None) -> bool:
    """Returns False for an event that has been seen before."""
    if state.usage.knows(key):
        return False
    require_live(subscription)
    whole(quantity, "the quantity")
    if not subscription.started <= day <= state.today:
        raise InvalidValue(f"usage must be dated from {subscription.started} to {state.today}, got {day}")
    window = subscription.window_at(day)
    (window or subscription).plan.meter(meter)
    state.usage.add(Event(subscription.id, meter, day, quantity, key))
    _touch(subscription, day)
    return True


def retract(state: State, key: str) -> None:
    event = state.usage.find(key)
    if event.retracted:
        return
    subscription = state.subscriptions[event.subscription]
    require_live(subscription)
    state.usage.retract(event)
    _touch(subscription, event.day)


def _touch(subscription: Subscription, day: date) -> None:
    window = subscription.window_at(day)
    if window is not None:
        window.stale = True
