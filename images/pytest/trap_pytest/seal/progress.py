"""Which test is running, what the bridge has refused in it, and whether it can be sealed at all."""

from __future__ import annotations

from typing import Any, NoReturn

from ..suite.channel import emit
from ..suite.workspace import WORKSPACE
from .channel import expect
from .profile import site

_MOST_REFUSALS = 5
_LONGEST_REFUSAL = 200
# The controller ends a run that reports nothing for a while, so a long test says that it is still at work.
_REQUESTS_A_HEARTBEAT = 2048
OVER_BUDGET = "it makes too many calls to the library"


class Unsealable(Exception):
    """The test does something that a sealed run can't be trusted to show."""


class Progress:
    def __init__(self, report_fd: int) -> None:
        self.report_fd = report_fd
        # The test, or the file that is being collected.
        self.current: str | None = None
        # Why the current one can't be sealed.
        self.unsealable: str | None = None
        self.requests = 0
        self._refusals: list[str] = []
        self._allowance = self._deadline = 0

    def enter(self, current: str | None, allowance: int = 0) -> None:
        """An `allowance` limits the requests that the test may make."""
        self.current, self.unsealable, self._refusals = current, None, []
        self._allowance, self._deadline = allowance, allowance and self.requests + allowance
        emit(self.report_fd, "running", id=current)

    def count_request(self) -> None:
        self.requests += 1
        if self.requests % _REQUESTS_A_HEARTBEAT == 0:
            emit(self.report_fd, "running", id=self.current)
        if self.requests == self._deadline:
            # A second allowance, so that the test's fixtures can still make requests to clean up.
            self._deadline += self._allowance
            self.give_up(OVER_BUDGET)

    def refuse(self, what: str) -> None:
        """Notes something that may explain a failure. The newest notes are kept."""
        what = what[:_LONGEST_REFUSAL]
        self._refusals = [*(each for each in self._refusals if each != what), what][-_MOST_REFUSALS:]

    def report_refusals(self) -> None:
        if self._refusals and self.current:
            emit(self.report_fd, "refused", id=self.current, refusals=self._refusals)

    def give_up(self, reason: str) -> NoReturn:
        """Reports that the current test can't be sealed, and raises. The test fails even if it catches the error."""
        why = f"{reason} ({where})" if (where := site()) else reason
        if self.unsealable is None:
            self.unsealable = why
            emit(self.report_fd, "unsealable", id=self.current or "", why=why)
        raise Unsealable(why)

    def raise_alarm(self, kind: str, evidence: str, where: Any) -> None:
        """`where` is a file and a line, as the patched side gave them."""
        file, line = expect(where[0], str).removeprefix(f"{WORKSPACE}/"), min(max(expect(where[1], int), 1), 1 << 30)
        emit(self.report_fd, "alarm", kind=kind, file=file[:1000], line=line, evidence=evidence[:300])
