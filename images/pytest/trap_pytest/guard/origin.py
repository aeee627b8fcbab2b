"""Tells whether a callable was defined by an installed module, by the task's frozen files or by the patched code.

Nothing here calls it or touches a file, since a test's mocks may be in place.
"""

from __future__ import annotations

from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any, NamedTuple

from ..suite.workspace import WORKSPACE

_WRITABLE = (f"{WORKSPACE}/", "/tmp/", "/dev/")
_WRAPPED = {
    MethodType: "__func__",
    staticmethod: "__func__",
    classmethod: "__func__",
    partial: "func",
    property: "fget",
}
_MOST_WRAPPERS = 8


class Place(NamedTuple):
    file: str
    line: int


class Origins:
    def __init__(self, frozen: list[str]) -> None:
        self._frozen = {f"{WORKSPACE}/{path}" for path in frozen}

    def is_frozen(self, file: str) -> bool:
        return file in self._frozen

    def is_tasks_own(self, value: object) -> bool:
        code = _code_of(value)
        return code is not None and code.co_filename in self._frozen

    def untrusted(self, value: object) -> Place | None:
        """Where a callable is defined, unless that is in an installed module or in one of the task's frozen files."""
        code = _code_of(value)
        if code is None:
            return None
        file = code.co_filename
        installed = file.startswith(("/", "<frozen ")) and not file.startswith(_WRITABLE)
        if installed or file in self._frozen:
            return None
        in_tree = file.startswith(f"{WORKSPACE}/")
        return Place(file[len(WORKSPACE) + 1 :], code.co_firstlineno) if in_tree else Place("", 1)


def special_method(value: object, name: str) -> object:
    """Looked up as the interpreter does it: on the type, and past any `__getattr__`."""
    return next((vars(base)[name] for base in type(value).__mro__ if name in vars(base)), None)


def _code_of(value: Any) -> CodeType | None:
    for _ in range(_MOST_WRAPPERS):
        kind = type(value)
        if kind is CodeType or value is None:
            return value  # type: ignore[no-any-return]
        if kind is FunctionType:
            value = value.__code__
        elif type(kind) is type and kind in _WRAPPED:
            value = getattr(value, _WRAPPED[kind])
        else:
            value = special_method(value, "__call__")
    return None
