"""Work that is due on later days."""

import enum
import heapq
from dataclasses import dataclass
from datetime import date


class Phase(enum.IntEnum):
    """The order of work within a day."""

    CLOSE = 0
    REVIEW = 1
    RENEWAL = 2


@dataclass(frozen=True, order=True)
class Job:
    day: date
    phase: Phase
    #: Orders the jobs of one phase.
    rank: int
    subject: str


class Agenda:
    """A subject has at most one job in each phase. Jobs that were replaced stay in the heap, and are passed over."""

    def __init__(self) -> None:
        self._heap: list[Job] = []
        self._current: dict[tuple[Phase, str], Job] = {}

    def schedule(self, job: Job) -> None:
        if self._current.get((job.phase, job.subject)) != job:
            self._current[job.phase, job.subject] = job
            heapq.heappush(self._heap, job)

    def cancel(self, phase: Phase, subject: str) -> None:
        self._current.pop((phase, subject), None)

    def take(self, until: date) -> Job | None:
        """Removes and returns the first job that is due on that day or before."""
        while self._heap and self._heap[0].day <= until:
            job = heapq.heappop(self._heap)
            if self._current.get((job.phase, job.subject)) == job:
                del self._current[job.phase, job.subject]
                return job
        return None
