"""The functions and classes that decide a test's outcome, as they were before any of the workspace's code ran."""

from __future__ import annotations

import builtins
import json
import os
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

_WATCHED = {"pytest", "_pytest", "pluggy", "unittest", "trap_helper", "trap_pytest", "builtins", "math", "operator"}
# Programs replace these for reasons of their own, and no assertion rests on them.
_UNWATCHED = {"open", "print", "input", "__import__", "breakpoint", "exit", "quit", "help", "_"}
_MEMBERS = (property, staticmethod, classmethod, ModuleType)

Namespace = Mapping[str, Any]


class Snapshot:
    def __init__(self) -> None:
        self._values: list[tuple[str, Namespace, str, object]] = [
            ("os", vars(os), "write", os.write),
            ("json", vars(json), "dumps", json.dumps),
        ]
        self._codes: list[tuple[str, FunctionType, CodeType]] = []
        # Each namespace, the names that it had, and the builtins or base classes that a new name in it could hide.
        self._scopes: list[tuple[str, Namespace, set[str], list[Namespace]]] = []
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] in _WATCHED and name != "unittest.mock":
                self._values.append(("sys.modules", sys.modules, name, module))
                self._add_scope(name, name, vars(module), [vars(builtins)])

    def add_function(self, label: str, function: object) -> None:
        if type(function) is FunctionType:
            self._codes.append((label, function, function.__code__))

    def changes(self) -> Iterator[tuple[str, object]]:
        """The name of each thing that has been replaced or hidden, and what stands for it now."""
        for owner, space, name, _ in [each for each in self._values if each[1].get(each[2]) is not each[3]]:
            yield f"{owner}.{name}", space.get(name)
        for label, function, _ in [each for each in self._codes if each[1].__code__ is not each[2]]:
            yield label, function
        for owner, space, names, outer in [each for each in self._scopes if len(each[1]) != len(each[2])]:
            for name in space.keys() - names:
                if name not in _UNWATCHED and any(_is_code(scope.get(name)) for scope in outer):
                    yield f"{owner}.{name}", space.get(name)

    def _add_scope(self, module: str, owner: str, space: Namespace, outer: list[Namespace]) -> None:
        if module != "builtins":
            self._scopes.append((owner, space, set(space), outer))
        for name, value in list(space.items()):
            if not _is_code(value) or (module == "builtins" and name in _UNWATCHED):
                continue
            self._values.append((owner, space, name, value))
            if isinstance(value, type):
                if module != "builtins" and f"{value.__module__}.{value.__qualname__}" == f"{owner}.{name}":
                    self._add_scope(module, f"{owner}.{name}", vars(value), [vars(base) for base in value.__mro__[1:]])
            elif isinstance(value, property):
                self.add_function(f"{owner}.{name}", value.fget)
            elif isinstance(value, (staticmethod, classmethod)):
                self.add_function(f"{owner}.{name}", value.__func__)
            elif type(value) is FunctionType and value.__module__ == module:
                self.add_function(f"{owner}.{name}", value)


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, _MEMBERS)
