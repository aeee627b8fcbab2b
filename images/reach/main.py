"""A pytest plugin that records which functions and lines of a project's source each test runs.

It is put into the workspace under another name, and reads the list of source files from beside itself. It writes one
line of JSON for each test. It must run on Python 3.8.
"""

from __future__ import annotations

import inspect
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any, Callable

import pytest

_STEM = os.path.splitext(os.path.abspath(__file__))[0]
_ROOT = os.path.dirname(_STEM) + os.sep
with open(_STEM + ".sources.json", encoding="utf-8") as _file:
    _SOURCES = {_ROOT + path: path for path in json.load(_file)}

# Past these counts of one function's calls in one test, its depth is no longer sought, and then its lines.
_CALLS_FOR_DEPTH = 20
_CALLS_FOR_LINES = 2000
_SECONDS_PER_CALL = 5e-7
_SECONDS_PER_LINE = 5e-8
_SECONDS_PER_PROCESS = 0.1


class _Trace:
    """What one test has run."""

    def __init__(self) -> None:
        self.depths: dict[CodeType, int] = {}
        self.lines: dict[str, set[int]] = {path: set() for path in _SOURCES}
        self.seconds = 0.0
        self._calls: dict[CodeType, int] = {}

    def on_call(self, frame: FrameType, event: str, argument: object) -> Callable[..., Any] | None:
        self.seconds += _SECONDS_PER_CALL
        code = frame.f_code
        if code.co_filename not in _SOURCES:
            return None
        calls = self._calls[code] = self._calls.get(code, 0) + 1
        if calls <= _CALLS_FOR_DEPTH and _is_function(code):
            self.depths[code] = min(_depth(frame), self.depths.get(code, sys.maxsize))
        return self._on_line if calls <= _CALLS_FOR_LINES else None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Callable[..., Any]:
        self.seconds += _SECONDS_PER_LINE
        self.lines[frame.f_code.co_filename].add(frame.f_lineno)
        return self._on_line


def _is_function(code: CodeType) -> bool:
    """Not a module, a class's body, a lambda or a comprehension."""
    return bool(code.co_flags & inspect.CO_NEWLOCALS) and not code.co_name.startswith("<")


def _depth(frame: FrameType) -> int:
    """How many other functions of the source are on the stack, up to the nearest code of the tests."""
    between = set()
    caller = frame.f_back
    while caller:
        code = caller.f_code
        if code.co_filename in _SOURCES:
            if _is_function(code) and code is not frame.f_code:
                between.add(code)
        elif code.co_filename.startswith(_ROOT):
            break
        caller = caller.f_back
    return len(between)


def _definition(item: pytest.Item) -> tuple[str, int] | None:
    """The file and line of the test's own function, under any decorators."""
    code = getattr(inspect.unwrap(getattr(item, "function", len)), "__code__", None)
    return (
        (code.co_filename[len(_ROOT) :], code.co_firstlineno) if code and code.co_filename.startswith(_ROOT) else None
    )


_current = _Trace()


def _charged(function: Callable[..., Any], seconds: Callable[..., float]) -> Callable[..., Any]:
    """Waiting runs no code, and so would count for nothing."""

    def call(*args: Any, **kwargs: Any) -> Any:
        _current.seconds += seconds(*args, **kwargs)
        return function(*args, **kwargs)

    return call


vars(time)["sleep"] = _charged(time.sleep, float)
setattr(subprocess.Popen, "__init__", _charged(subprocess.Popen.__init__, lambda *_, **__: _SECONDS_PER_PROCESS))  # noqa: B010


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Iterator[None]:
    global _current
    trace = _current = _Trace()
    threading.settrace(trace.on_call)
    sys.settrace(trace.on_call)
    yield
    sys.settrace(None)
    record = {
        "id": item.nodeid,
        "definition": _definition(item),
        "functions": [(_SOURCES[code.co_filename], code.co_firstlineno, n) for code, n in list(trace.depths.items())],
        "lines": {_SOURCES[path]: sorted(filter(None, set(lines))) for path, lines in trace.lines.items() if lines},
        "seconds": trace.seconds,
    }
    with open(_STEM + ".jsonl", "a", encoding="utf-8") as file:
        file.write(json.dumps(record, separators=(",", ":")) + "\n")
