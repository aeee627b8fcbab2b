"""What the runners for unittest and for sympy share: each runs a project's own program, and reports on the channel."""

import os
import runpy
import sys
import traceback
from typing import Any, List, NoReturn, Optional, Sequence  # noqa: F401

from .channel import LONGEST_FAILURE, emit, is_excluded
from .imports import enter_workspace, run_site_hooks
from .job import read_job
from .workspace import WORKSPACE

_JOB, _CHANNEL = 3, 4
# The result channel has a limit, which the messages of a large suite must not use up.
_MOST_MESSAGES = 1000


class Run:
    """Takes the job, and gives this process the workspace's imports."""

    def __init__(self) -> None:
        os.set_inheritable(_CHANNEL, False)
        job = read_job(_JOB)
        self.args = job.args
        self._exclude = set(job.exclude)
        self._messages = 0
        self._pid = os.getpid()
        enter_workspace(job)
        run_site_hooks(job)

    def report(self, test: str, outcome: str, message: str = "", titles: Sequence[str] = (), skips: int = 0) -> None:
        self._messages += outcome == "failed"
        said = {"message": message[:LONGEST_FAILURE]} if message and self._messages < _MOST_MESSAGES else {}
        self._emit("test", id=test, outcome=outcome, skippedSubtests=skips, titles=list(titles), **said)

    def not_loaded(self, file: str, message: str) -> None:
        self._emit("collect_error", id=file, message=message[-LONGEST_FAILURE:])

    def finished(self) -> None:
        self._emit("finished", exitCode=0)

    def _emit(self, event: str, **fields: Any) -> None:
        # A test may fork, and its child may come back here.
        if os.getpid() == self._pid and not is_excluded(fields.get("id", ""), self._exclude):
            emit(_CHANNEL, event, **fields)


def run_program(script: Optional[str], args: List[str]) -> NoReturn:
    """As `python SCRIPT` would, or with none `python -m unittest`. No thread that is left holds up the end."""
    code = 0  # type: Any
    sys.argv[:] = [script or "unittest"] + args
    try:
        if script:
            sys.path.insert(0, os.path.dirname(os.path.abspath(script)))
            runpy.run_path(os.path.abspath(script), run_name="__main__")
        else:
            runpy.run_module("unittest", run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        code = stop.code
    if isinstance(code, str):
        print(code, file=sys.stderr)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code if isinstance(code, int) else int(bool(code)))


def in_tree(file: str) -> Optional[str]:
    path = os.path.relpath(file, WORKSPACE)
    return None if path.startswith("../") else path


def describe(error: Any) -> str:
    """From `sys.exc_info()`: the assertion or error, and the last line of the project that led to it."""
    kind, value, trace = error
    text = "".join(traceback.format_exception_only(kind, value)).strip()[: LONGEST_FAILURE - 200]
    frames = [frame for frame in traceback.extract_tb(trace) if os.path.isfile(frame[0]) and in_tree(frame[0])]
    if not frames:
        return text
    file, line, _, source = frames[-1]
    # A bare `assert` has no message of its own.
    shown = ": " + source if text == "AssertionError" and source else ""
    return "{}{}\nat {}:{}".format(text, shown, in_tree(file), line)
