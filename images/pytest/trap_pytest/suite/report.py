"""The plugin that reports each of pytest's results on the result channel."""

from typing import Dict, List  # noqa: F401

import pytest

from .channel import LONGEST_FAILURE, emit, is_excluded
from .workspace import WORKSPACE

_LONGEST_MESSAGE = 2000
_LONGEST_REASON = 100
# The result channel has a limit, which the messages of a large suite must not use up.
_MOST_MESSAGES = 1000


class Reporter:
    """A test passed only if its set-up, its call, every subtest and its teardown did."""

    def __init__(self, fd: int, exclude: List[str]) -> None:
        self._fd = fd
        self._exclude = set(exclude)
        self._reports = {}  # type: Dict[str, List[pytest.TestReport]]
        self._messages = 0

    def pytest_collectreport(self, report: "pytest.CollectReport") -> None:
        if report.failed and not is_excluded(report.nodeid, self._exclude):
            emit(self._fd, "collect_error", id=report.nodeid, message=report.longreprtext[-_LONGEST_MESSAGE:])

    def pytest_collection_modifyitems(self, items: "List[pytest.Item]") -> None:
        items[:] = [item for item in items if not is_excluded(item.nodeid, self._exclude)]

    def pytest_collection_finish(self, session: "pytest.Session") -> None:
        emit(self._fd, "collected", count=len(session.items))

    def pytest_runtest_logreport(self, report: "pytest.TestReport") -> None:
        if report.when == "setup":
            self._reports.pop(report.nodeid, None)
        self._reports.setdefault(report.nodeid, []).append(report)
        if report.when != "teardown":
            return
        reports = self._reports.pop(report.nodeid)
        # A plugin that runs a failed test again marks the try that doesn't count.
        if any(str(each.outcome) == "rerun" for each in reports):
            return
        subtests = [each for each in reports if type(each).__name__.lower() == "subtestreport"]
        ran = any(each.when == "call" and each.passed and each not in subtests for each in reports)
        outcome = "failed" if any(each.failed for each in reports) else "passed" if ran else "skipped"
        skipped_subtests = sum(each.skipped for each in subtests)
        result = {"id": report.nodeid, "outcome": outcome, "skippedSubtests": skipped_subtests}
        cause = next((each for each in reports if each.outcome == outcome), None)
        if cause and outcome != "passed" and self._messages < _MOST_MESSAGES:
            self._messages += cause.failed
            result["message"] = _message(cause)
        elif outcome == "passed" and any(hasattr(each, "wasxfail") for each in reports):
            result["message"] = "xpassed"
        emit(self._fd, "test", **result)


def _message(report: "pytest.TestReport") -> str:
    """The assertion or error and where it was raised, or the reason to skip."""
    if hasattr(report, "wasxfail"):
        return ("xfailed: " + report.wasxfail)[:_LONGEST_REASON]
    if isinstance(report.longrepr, tuple):
        return report.longrepr[2][:_LONGEST_REASON]
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash is None:
        return report.longreprtext[-LONGEST_FAILURE:]
    path = str(crash.path)
    where = "\nat {}:{}".format(path[len(WORKSPACE) + 1 :], crash.lineno) if path.startswith(WORKSPACE + "/") else ""
    return str(crash.message[:LONGEST_FAILURE]) + where
