"""Runs unittest, or a script that is built on it such as Django's, and reports each test. It keeps to Python 3.5.

main.py [SCRIPT [ARGUMENT]...]   More arguments come with the job, on descriptor 3. Results go to descriptor 4.
"""

import os
import re
import sys
import unittest
from typing import Any, Callable, Dict, Iterator, List, Optional, Tuple  # noqa: F401

from trap_pytest.suite.script import Run, describe, in_tree, run_program

_SEVERITY = ["passed", "skipped", "failed"]
_TEST_FILE = re.compile(r"(test.*|.*_test)\.py$")


class Listener:
    """Follows the result object of a run. A test passed only if its set-up, every subtest and its teardown did."""

    def __init__(self, run: Run, suite: Any) -> None:
        self._run = run
        # unittest lets go of each test once it has run, to free its memory, so only names are kept here.
        self._names = {test.id(): _names_of(test) for test in _tests_in(suite)}
        self._outcome = None  # type: Optional[Tuple[str, str]]
        self._skipped_subtests = 0

    def follow(self, result: Any) -> None:
        calls = {
            "addSuccess": lambda test: self._note(test, "passed", ""),
            "addError": lambda test, error: self._note(test, "failed", describe(error)),
            "addFailure": lambda test, error: self._note(test, "failed", describe(error)),
            "addSubTest": lambda test, _, error: self._note(test, "failed", describe(error)) if error else None,
            "addSkip": lambda test, reason: self._note(test, "skipped", "skipped: {}".format(reason)),
            "addExpectedFailure": lambda test, _: self._note(test, "skipped", "xfailed"),
            "addUnexpectedSuccess": lambda test: self._note(test, "failed", "it was expected to fail"),
            "stopTest": self._stop,
        }  # type: Dict[str, Callable[..., Any]]
        for name, call in calls.items():
            setattr(result, name, _both(call, getattr(result, name)))

    def _note(self, test: Any, outcome: str, message: str) -> None:
        if type(test).__name__ == "_ErrorHolder":
            self._note_fixture(test.id(), outcome, message)
        elif type(test).__name__ == "_SubTest":
            self._skipped_subtests += 1
        elif not self._outcome or _SEVERITY.index(outcome) > _SEVERITY.index(self._outcome[0]):
            self._outcome = outcome, message

    def _note_fixture(self, fixture: str, outcome: str, message: str) -> None:
        """What becomes of a class's or a module's set-up becomes of its tests, which are not run."""
        owner = re.match(r"setUp\w+ \((.*)\)$", fixture)
        tests = [names for key, names in self._names.items() if owner and key.startswith(owner.group(1) + ".")]
        for test, titles in tests or [(fixture, [])]:
            self._run.report(test, outcome, "in {}: {}".format(fixture, message), titles)

    def _stop(self, test: Any) -> None:
        # unittest reports no success for a test that has skipped a subtest.
        outcome, message = self._outcome or (("passed", "") if self._skipped_subtests else ("failed", "no result"))
        if type(test).__name__ == "_FailedTest":
            self._run.not_loaded(_file_of(test._testMethodName), str(test._exception))
        else:
            name, titles = self._names.get(test.id()) or _names_of(test)
            self._run.report(name, outcome, message, titles, self._skipped_subtests)
        self._outcome, self._skipped_subtests = None, 0


def _both(first: Callable[..., Any], second: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: (first(*arguments), second(*arguments))[1]


def _tests_in(suite: Any) -> Iterator[Any]:
    if isinstance(suite, unittest.TestCase):
        yield suite
    else:
        for each in suite if hasattr(suite, "__iter__") else ():
            yield from _tests_in(each)


def _names_of(test: Any) -> Tuple[str, List[str]]:
    """A test's id, in pytest's form where its class lies in the tree, and the two lines that unittest prints for it."""
    kind = type(test)
    file = in_tree(getattr(sys.modules.get(kind.__module__), "__file__", None) or "/nowhere")
    own = "{}.{}.".format(kind.__module__, kind.__qualname__)
    name = test.id()
    if file and name.startswith(own):
        name = "::".join([file, kind.__qualname__, name[len(own) :]])
    return name, [title.strip() for title in (str(test), test.shortDescription()) if title]


def _file_of(module: str) -> str:
    """unittest may give only the last part of the name of a module that it can't import."""
    files = (file for label, file in FILES.items() if ("." + label).endswith("." + module))
    return next(files, module)


def _labels(argument: str, script: Optional[str]) -> List[str]:
    """A file or folder as the dotted names that stand for it. A script takes them from its own folder."""
    if not os.path.exists(argument) or not (os.path.isdir(argument) or argument.endswith(".py")):
        return [argument]
    paths = [argument]
    if not script and os.path.isdir(argument):
        paths = sorted(os.path.join(top, name) for top, _, names in os.walk(argument) for name in names)
        paths = [path for path in paths if _TEST_FILE.match(os.path.basename(path))]
    labels = []
    for path in paths:
        relative = os.path.relpath(path, os.path.dirname(script or "") or ".")
        relative = os.path.relpath(path) if relative.startswith("..") else relative
        label = re.sub(r"\.py$", "", relative).replace("/", ".")
        FILES[label] = os.path.relpath(path)
        labels += [label] if label != "." else []
    return labels


def _listen_to_first_run(run: Run) -> None:
    """Any later one is started by a test, as the tests of a test runner do."""
    runner = unittest.TextTestRunner  # type: Any
    original = runner.run

    def run_suite(self: Any, suite: Any) -> Any:
        runner.run = original
        result = self._makeResult()
        Listener(run, suite).follow(result)
        self._makeResult = lambda: result
        original(self, suite)
        run.finished()
        return result

    runner.run = run_suite


# The files that were named, by their labels.
FILES = {}  # type: Dict[str, str]

if __name__ == "__main__":
    SCRIPT = sys.argv[1] if sys.argv[1:] else None
    RUN = Run()
    _listen_to_first_run(RUN)
    run_program(SCRIPT, sys.argv[2:] + [label for each in RUN.args for label in _labels(each, SCRIPT)])
