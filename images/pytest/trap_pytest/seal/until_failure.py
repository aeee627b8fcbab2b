"""A pytest plugin for a sealed run of which only the reward is wanted: it stops once a sealed test is lost."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest


class UntilFailure:
    """Unlike `--maxfail`, it passes over a collector that holds no sealed test, and a try that a plugin repeats."""

    def __init__(self, tests: list[str]) -> None:
        self._tests = tests
        self._uncollected = self._failed = False

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and any(test.startswith(f"{report.nodeid}::") for test in self._tests):
            self._uncollected = True

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self._uncollected:
            items.clear()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._failed = report.failed or (self._failed and report.when != "setup")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        yield
        if self._failed:
            item.session.shouldstop = "a sealed test has failed"
