"""Reads the events of one `go test -json`, and reports each test as it ends."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import Any, Callable

from packages import Package

Send = Callable[[dict[str, Any]], None]

_OUTCOMES = {"pass": "passed", "fail": "failed", "skip": "skipped"}
_FRAMING = re.compile(r"\s*(=== [A-Z]+ |--- (PASS|FAIL|SKIP): |FAIL\t|ok  \t|exit status \d+$)")
_STACK = re.compile(r"^(goroutine \d+ |runtime stack:|\[signal |runtime: sp=).*", re.MULTILINE | re.DOTALL)
_MOST_KEPT = 2000


class Test:
    def __init__(self, name: str, parent: Test | None, is_reported: bool) -> None:
        self.name = name
        self.parent = parent
        # A subtest whose name is computed may have another in the next run, so it counts only through its parent.
        self.is_reported = is_reported
        self.output = ""
        self.skipped_subtests = 0


class Events:
    def __init__(self, package: Package, send: Send) -> None:
        self._package = package
        self._send = send
        self._running: dict[str, Test] = {}
        # What was printed outside any test, such as the compiler's errors.
        self.output = ""
        # The top-level tests that have a result, and the one that was last heard from.
        self.ended: set[str] = set()
        self.latest: str | None = None
        # Whether the test binary came to its own last line, or the package has no tests for this platform.
        self.is_complete = False
        # Whether a test's own goroutine has panicked, which Go reports as that test's failure.
        self.has_panicked = False

    def read(self, lines: Iterable[bytes]) -> None:
        """The last event is the package's own result, so it is never read.

        If the process exits with 0 in the middle of a test, Go gives that event, a pass, the name of the test.
        """
        held: tuple[str, str | None, str] | None = None
        for line in lines:
            try:
                event = json.loads(line)
                following = event["Action"], event.get("Test"), event.get("Output", "")
            except (ValueError, TypeError, KeyError):
                self._take("output", None, line.decode(errors="replace"))
                continue
            if held:
                self._take(*held)
            held = following

    def fail_latest(self) -> str:
        """For a process that has ended early: fails what it was running, and gives what that last printed."""
        message = ""
        for test in reversed([each for name, each in self._running.items() if name.split("/")[0] == self.latest]):
            message = message or cleaned(test.output)
            test.output += "The test process ended here."
            self._end(test, "failed")
        return message or cleaned(self.output)

    def _take(self, action: str, name: str | None, text: str) -> None:
        if name:
            self.latest = name.split("/")[0]
        if name and action == "run":
            self._start(name)
        elif name in self._running and action in _OUTCOMES:
            self._end(self._running[name], _OUTCOMES[action])
        elif name and action in ("fail", "skip"):
            # It has a result already, which the code under test may have printed. The worse of the two counts.
            self._end(self._start(name), _OUTCOMES[action])
        elif not name and (text in ("PASS\n", "FAIL\n") or text.endswith("\t[no test files]\n")):
            self.is_complete = True
        elif text and not _FRAMING.match(text):
            self.has_panicked |= text.endswith((" [recovered]\n", " [recovered, repanicked]\n"))
            if name in self._running:
                self._running[name].output = _added(self._running[name].output, text)
            else:
                self.output = _added(self.output, text)

    def _start(self, name: str) -> Test:
        # A subtest's own name may hold slashes.
        above = name.rpartition("/")[0]
        while above and above not in self._running:
            above = above.rpartition("/")[0]
        parent = self._running.get(above)
        is_written = not parent or (parent.is_reported and name[len(above) + 1 :] in self._package.written_names)
        self._running[name] = Test(name, parent, is_written)
        return self._running[name]

    def _end(self, test: Test, outcome: str) -> None:
        del self._running[test.name]
        message = cleaned(test.output) if outcome != "passed" else ""
        if not test.parent:
            self.ended.add(test.name)
        elif outcome == "failed":
            test.parent.output = _added(test.parent.output, f"{test.name}: {message}\n")
        elif not test.is_reported:
            test.parent.skipped_subtests += test.skipped_subtests + (outcome == "skipped")
        if test.is_reported and test.name not in self._package.left_out:
            result = {"outcome": outcome, "skippedSubtests": test.skipped_subtests, "message": message}
            self._send({"type": "test", "file": self.file_of(test.name), "name": test.name, **result})

    def file_of(self, name: str) -> str:
        return self._package.file_of.get(name.split("/")[0], self._package.files[0])


def cleaned(output: str) -> str:
    """Without stack traces, which differ from run to run."""
    return "\n".join(line.strip() for line in _STACK.sub("", output).strip().splitlines())


def _added(output: str, text: str) -> str:
    """Keeps the beginning, unless a crash follows much chatter."""
    if len(output) >= _MOST_KEPT and text.startswith(("panic: ", "fatal error: ")):
        output = ""
    return (output + text)[:_MOST_KEPT]
