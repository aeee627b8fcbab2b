"""The state of a process that a test sets for the library's sake: environment, folder, path, log levels and so on."""

from __future__ import annotations

import decimal
import logging
import os
import sys
import time
from typing import Any, Callable

from . import clock

_getcwd = os.getcwd
_environment: dict[bytes, bytes] = vars(os.environ)["_data"]


class Ambient:
    """Finds the environment variables and the named settings that have changed since the last message."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self._known = {name: _READ[name]() for name in names}
        self._variables = dict(_environment)

    def changes(self) -> list[tuple[Any, ...]]:
        events: list[tuple[Any, ...]] = []
        for name, known in self._known.items():
            if (now := _READ[name]()) != known:
                self._known[name] = now
                events.append(("setting", name, now))
        if _environment != self._variables:
            changed = {key for key, _ in _environment.items() ^ self._variables.items()}
            events += [("variable", key, _environment.get(key)) for key in changed if not key.startswith(b"PYTEST_")]
            self._variables = dict(_environment)
        return events

    def set(self, name: str, value: Any) -> None:
        _WRITE[name](value)
        if name in self._known:
            self._known[name] = _READ[name]()

    def set_variable(self, key: bytes, value: bytes | None) -> None:
        if value is None:
            os.environb.pop(key, None)
            self._variables.pop(key, None)
        else:
            os.environb[key] = self._variables[key] = value
        if key == b"TZ":
            time.tzset()


def _folder() -> str | None:
    try:
        return _getcwd()
    except OSError:
        return None


def _enter(folder: str | None) -> None:
    try:
        os.chdir(folder or ".")
    except OSError:
        pass


def _levels() -> tuple[Any, ...]:
    loggers = logging.root.manager.loggerDict.items()
    return (
        ("", logging.root.level),
        *((name, level) for name, each in loggers if (level := getattr(each, "level", 0))),
    )


def _set_levels(levels: tuple[tuple[str, int], ...]) -> None:
    for name, level in {**dict.fromkeys(_leveled, 0), **dict(levels)}.items():
        logging.getLogger(name).setLevel(level)
    _leveled[:] = dict(levels)


def _precision() -> tuple[int, str]:
    context = decimal.getcontext()
    return context.prec, context.rounding


def _set_precision(setting: tuple[int, str]) -> None:
    context = decimal.getcontext()
    context.prec, context.rounding = setting


_leveled: list[str] = []
_READ: dict[str, Callable[[], Any]] = {
    "folder": _folder,
    "path": lambda: tuple(sys.path),
    # pytest's own arguments name the hidden tests, so the library gets only those that a test has set.
    "argv": lambda: ("",) if sys.argv[:1] == ["pytest"] else tuple(sys.argv),
    "levels": _levels,
    "decimal": _precision,
    "recursion": sys.getrecursionlimit,
    "clock": clock.frozen_time,
}
_WRITE: dict[str, Callable[[Any], Any]] = {
    "folder": _enter,
    "path": lambda entries: sys.path.__setitem__(slice(None), entries),
    "argv": lambda arguments: setattr(sys, "argv", list(arguments)),
    "levels": _set_levels,
    "decimal": _set_precision,
    "recursion": sys.setrecursionlimit,
    "clock": clock.freeze,
}
EVERYTHING = tuple(_READ)
