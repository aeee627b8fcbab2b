"""Runs sympy's own test runner, and reports each test. It keeps to Python 3.5.

main.py SCRIPT [ARGUMENT]...   More arguments come with the job, on descriptor 3. Results go to descriptor 4.
"""

import importlib
import os
import sys
from typing import Any, Callable, Dict  # noqa: F401

from trap_pytest.suite.script import Run, describe, in_tree, run_program


class Listener:
    """Follows what the runner tells its reporter."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._file = ""
        self._test = ""

    def follow(self, runner: Any) -> None:
        calls = {
            "entering_test": lambda function: setattr(self, "_test", function.__name__),
            "test_pass": lambda *_: self._report("passed", ""),
            "test_fail": lambda error: self._report("failed", describe(error)),
            "test_exception": lambda error: self._report("failed", describe(error)),
            "import_error": lambda _, error: self._report("failed", describe(error)),
            "test_skip": lambda v="": self._report("skipped", "skipped: {}".format(v)),
            "test_xfail": lambda: self._report("skipped", "xfailed"),
            "test_xpass": lambda _: self._report("skipped", "xpassed"),
        }  # type: Dict[str, Callable[..., None]]
        for name, call in calls.items():
            _before(runner.PyTestReporter, name, call)
        _before(runner.SymPyTests, "test_file", self._enter_file)
        original = runner.SymPyTests.test

        def run_tests(*arguments: Any, **keywords: Any) -> Any:
            passed = original(*arguments, **keywords)
            self._run.finished()
            return passed

        runner.SymPyTests.test = run_tests

    def _enter_file(self, file: str, *_: Any, **__: Any) -> None:
        self._file, self._test = in_tree(file) or file, ""

    def _report(self, outcome: str, message: str) -> None:
        if self._test:
            self._run.report("{}::{}".format(self._file, self._test), outcome, message)
        else:
            self._run.not_loaded(self._file, message)


def _before(owner: Any, name: str, call: Callable[..., None]) -> None:
    original = getattr(owner, name)

    def both(self: Any, *arguments: Any, **keywords: Any) -> Any:
        call(*arguments, **keywords)
        return original(self, *arguments, **keywords)

    setattr(owner, name, both)


if __name__ == "__main__":
    RUN = Run()
    ARGS = sys.argv[2:] + RUN.args
    # The script would set this itself, but only before it imports sympy.
    if {"-C", "--no-cache"} & set(ARGS):
        os.environ["SYMPY_USE_CACHE"] = "no"
    # The runner moved in sympy 1.6.
    PACKAGE = "testing" if os.path.exists("sympy/testing/runtests.py") else "utilities"
    Listener(RUN).follow(importlib.import_module("sympy.{}.runtests".format(PACKAGE)))
    run_program(sys.argv[1], ["--no-subprocess", "--no-colors", "--seed", "1"] + ARGS)
