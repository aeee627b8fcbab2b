"""Giving back part of what was charged."""

from dataclasses import replace
from datetime import date

from ..core.money import share, whole
from ..errors import NotAllowed
from ..state import State
from .archive import Archive
from .documents import Invoice, Line, LineRef
from .drafts import Draft
from .issuing import issue


def unused_line(archive: Archive, ref: LineRef, day: date) -> Line:
    """Gives back the days of a plan line from `day` on."""
    line = archive.line(ref)
    left = archive.remainder(ref)
    unused = line.period.since(day)
    net = share(left.net, unused.days, line.period.days)
    tax = share(left.tax, unused.days, line.period.days)
    return replace(line, kind="unused", amount=-net, discount=0, tax=-tax, period=unused, reverses=ref)


def credit(state: State, ref: LineRef, amount: int | None) -> Invoice:
    """Issues a credit note for so much of a line's net amount, or for all that is left of it."""
    line = state.archive.line(ref)
    left = state.archive.remainder(ref)
    if line.amount < 0 or left.net <= 0:
        raise NotAllowed("there is nothing to credit on that line")
    net = left.net if amount is None else whole(amount, "the amount", least=1)
    if net > left.net:
        raise NotAllowed(f"only {left.net} of that line can still be credited")
    tax = share(left.tax, net, left.net)
    draft = Draft(state.customers[state.archive[ref[0]].customer])
    draft.add(replace(line, kind="credit", amount=-net, discount=0, tax=-tax, reverses=ref))
    return issue(state, draft)
