"""Runs collected tests in a copy of this process, so that no try pays for imports or leaves state for the next."""

from __future__ import annotations

import os
import pickle
import signal
from typing import Any, Callable, TypeVar

T = TypeVar("T")


class Tests:
    def __init__(self, session: Any) -> None:
        self._items = {item.nodeid: item for item in session.items}
        self._reports: list[Any] = []
        session.config.pluginmanager.register(self)
        for item in session.items:
            # Explaining a failure takes many times as long as most tests do.
            item.repr_failure = item._repr_failure_py = lambda *_, **__: ""

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._reports.append(report)

    def known(self, tests: list[str]) -> list[str]:
        return [test for test in tests if test in self._items]

    def passes(self, test: str) -> bool:
        """Call it only in a fork."""
        item, self._reports = self._items[test], []
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        return all(report.passed for report in self._reports)


def in_fork(work: Callable[[], T], seconds: float) -> T | None:
    """None if the work crashes, or if it loops or waits for far longer than the `seconds` that it should take."""
    reader, writer = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            me = os.getpid()
            for timer, alarm, limit in (
                (signal.ITIMER_PROF, signal.SIGPROF, 0.5 + 10 * seconds),
                (signal.ITIMER_REAL, signal.SIGALRM, 15 + 50 * seconds),
            ):
                signal.signal(alarm, signal.SIG_DFL)
                signal.setitimer(timer, limit)
            result = work()
            # A test may fork, and its child may come back here.
            if os.getpid() == me:
                with open(writer, "wb") as pipe:
                    pickle.dump(result, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    try:
        with open(reader, "rb") as pipe:
            answer: T = pickle.load(pipe)
        return answer
    except (EOFError, pickle.UnpicklingError):
        return None
    finally:
        os.waitpid(pid, 0)
