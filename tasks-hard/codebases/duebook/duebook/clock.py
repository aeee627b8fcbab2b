"""The passing of time."""

from datetime import date

from .core.agenda import Job, Phase
from .errors import InvalidValue
from .ledger.postings import close_month
from .receivables import dunning
from .state import State
from .subscriptions.renewal import renew


def advance(state: State, until: date) -> None:
    """Does each job on its own day, so that one long step comes to the same as many short ones."""
    if until < state.today:
        raise InvalidValue(f"it is already {state.today}")
    while (job := state.agenda.take(until)) is not None:
        state.today = job.day
        _run(state, job)
    state.today = until


def _run(state: State, job: Job) -> None:
    if job.phase is Phase.CLOSE:
        close_month(state)
    elif job.phase is Phase.REVIEW:
        customer = state.customers[job.subject]
        dunning.review(state, customer)
        dunning.follow_up(state, customer)
    else:
        subscription = state.subscriptions[job.subject]
        renew(state, subscription)
        dunning.follow_up(state, subscription.customer)
