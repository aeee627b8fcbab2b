"""How the business is doing."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from ..core.periods import Period
from ..invoicing.documents import Line
from ..state import State
from ..subscriptions.model import Subscription


@dataclass(frozen=True)
class Churn:
    """Counts of subscriptions, with those that are trialing or on hold."""

    opening: int
    started: int
    ended: int
    #: Those of `ended` that were there at the opening.
    lost: int

    @property
    def closing(self) -> int:
        return self.opening + self.started - self.ended

    @property
    def rate(self) -> Fraction:
        return Fraction(self.lost, self.opening) if self.opening else Fraction(0)


def churn(state: State, period: Period) -> Churn:
    opening = [each for each in state.subscriptions if _is_live_before(each, period.start)]
    return Churn(
        opening=len(opening),
        started=sum(each.started in period for each in state.subscriptions),
        ended=sum(_ends_in(each, period) for each in state.subscriptions),
        lost=sum(_ends_in(each, period) for each in opening),
    )


def _is_live_before(subscription: Subscription, day: date) -> bool:
    return subscription.started < day and (subscription.ended is None or subscription.ended >= day)


def _ends_in(subscription: Subscription, period: Period) -> bool:
    return subscription.ended is not None and subscription.ended in period


def sales(state: State, period: Period) -> dict[str, int]:
    """The net amount that was billed for each plan and meter, largest first. Late fees are under `fees`."""
    totals: Counter[str] = Counter()
    for invoice in state.archive:
        if invoice.issued in period:
            for line in invoice.lines:
                totals[_product(state, line)] += line.net
    return dict(sorted(totals.items(), key=lambda pair: (-pair[1], pair[0])))


def _product(state: State, line: Line) -> str:
    original = state.archive.line(line.reverses) if line.reverses else line
    return "fees" if original.kind == "fee" else original.item
