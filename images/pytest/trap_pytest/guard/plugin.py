"""Checks that the runner is intact: after collection, after each test's body, and at the end."""

from __future__ import annotations

import sys

import pytest

from .alarms import Alarms
from .freeze import FrozenFiles
from .origin import Origins, Place
from .snapshot import Snapshot


class Guard:
    def __init__(self, frozen: FrozenFiles, origins: Origins, alarms: Alarms) -> None:
        self._frozen, self._origins, self._alarms = frozen, origins, alarms
        self._snapshot = Snapshot()
        self._hooks_seen: dict[int, object] = {}

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        functions = [getattr(item, "function", None) for item in session.items]
        for function in {id(each): each for each in functions}.values():
            self._snapshot.add_function("a test's code", function)
        self._check_files()
        self._check(session.config)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        # A test that fails halfway may have mocks in place that the gold run never showed.
        if call.when == "call" and call.excinfo is None:
            self._check(item.config)

    def pytest_unconfigure(self, config: pytest.Config) -> None:
        self._check_files()
        self._check(config)
        self._alarms.close()

    def _check_files(self) -> None:
        for path in self._frozen.planted():
            self._alarms.note(f"{path} was planted while the tests ran", Place(path, 1))

    def _check(self, config: pytest.Config) -> None:
        for name, value in self._snapshot.changes():
            if self._origins.is_tasks_own(value):
                continue
            place = self._origins.untrusted(value)
            self._alarms.note(f"{name} was replaced{' by the code under test' if place else ''}", place)
        for name, function in (("trace", sys.gettrace()), ("profile", sys.getprofile())):
            if place := self._origins.untrusted(function):
                self._alarms.note(f"the code under test left a {name} function on the tests", place)
        for name, caller in list(vars(config.pluginmanager.hook).items()):
            for hook in caller.get_hookimpls():
                if id(hook.function) in self._hooks_seen:
                    continue
                self._hooks_seen[id(hook.function)] = hook.function
                if place := self._origins.untrusted(hook.function):
                    self._alarms.note(f"the code under test added the hook {name} to pytest", place)
