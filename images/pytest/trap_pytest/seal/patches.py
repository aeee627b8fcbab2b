"""When a test mocks part of an installed module, such as `time.time`, the same is done in the library's process."""

from __future__ import annotations

import builtins
import functools
import operator
import os
import random
import sys
import time
from collections.abc import Container
from types import ModuleType
from typing import Any

import pytest

from .names import is_installed, look_up, name_of

_MISSING = object()
# Tests often replace these by plain assignment, which no hook reports, so they are always watched.
_USUAL = ((time, "time"), (time, "monotonic"), (time, "sleep"), (builtins, "input"), (builtins, "open"), (os, "fsync"))


class Patches:
    def __init__(self, library_streams: Container[str]) -> None:
        """`library_streams` names the standard streams that the library itself has replaced."""
        self._library_streams = library_streams
        # The namespace, the original and the value last sent, by module, class and attribute.
        self._watched: dict[tuple[str, str, str], list[Any]] = {}
        self._seeds: list[tuple[Any, ...]] = []
        self._sees_mock = False
        self._wrap_monkeypatch()
        self._wrap_seed()
        for module, name in _USUAL:
            self._watch(module, name)

    def changes(self) -> list[tuple[Any, ...]]:
        events, self._seeds = self._seeds, []
        for key, state in self._watched.items():
            namespace, original, sent = state
            now = namespace.get(key[2], _MISSING)
            if now is not sent and not (key[:2] == ("sys", "") and key[2] in self._library_streams):
                state[2] = now
                events.append(("patch", *key, () if now is original or now is _MISSING else (now,)))
        return events

    def watch_stdin(self) -> None:
        """Call once pytest has replaced stdin, so that its replacement isn't taken for a test's."""
        self._watch(sys, "stdin")

    def wrap_mock(self) -> None:
        """Watches what `mock.patch` replaces. Does nothing until the tests have imported it, since that is slow."""
        if self._sees_mock or not hasattr(sys.modules.get("unittest.mock"), "_patch"):
            return
        self._sees_mock = True
        patcher = sys.modules["unittest.mock"]._patch
        get_original = patcher.get_original

        def watching(patch: Any) -> Any:
            self._watch(patch.getter(), patch.attribute)
            return get_original(patch)

        patcher.get_original = watching
        dict_patcher = sys.modules["unittest.mock"]._patch_dict
        patch_dict = dict_patcher._patch_dict

        def watching_modules(patch: Any) -> None:
            for name in patch.values if patch.in_dict is sys.modules or patch.in_dict == "sys.modules" else ():
                self._watch_module(name)
            patch_dict(patch)

        dict_patcher._patch_dict = watching_modules

    def _wrap_monkeypatch(self) -> None:
        set_attribute = pytest.MonkeyPatch.setattr

        @functools.wraps(set_attribute)
        def watching(patcher: Any, target: Any, *arguments: Any, **keywords: Any) -> None:
            set_attribute(patcher, target, *arguments, **keywords)
            self._watch(*patcher._setattr[-1])

        pytest.MonkeyPatch.setattr = watching  # type: ignore[method-assign, assignment]
        set_item = pytest.MonkeyPatch.setitem

        @functools.wraps(set_item)
        def watching_modules(patcher: Any, dic: Any, name: Any, value: Any) -> None:
            if dic is sys.modules:
                self._watch_module(name)
            set_item(patcher, dic, name, value)

        pytest.MonkeyPatch.setitem = watching_modules  # type: ignore[method-assign, assignment]

    def _watch_module(self, name: str) -> None:
        """A test puts None or a fake into `sys.modules` to take an optional dependency away, or to supply it."""
        before = sys.modules.get(name, _MISSING)
        self._watched.setdefault(("sys", "modules", name), [sys.modules, before, before])

    def _wrap_seed(self) -> None:
        seed = random.seed

        def seeding(a: Any = None, version: int = 2) -> None:
            seed(a, version)
            self._seeds.append(("seed", a, version))

        random.seed = seeding

    def _watch(self, target: Any, name: str, *original: Any) -> None:
        if type(target) is ModuleType:
            owner = (target.__name__, "")
        elif issubclass(type(target), type) and look_up(*name_of(target)) is target:
            owner = name_of(target)
        else:
            return
        # output.py and ambient.py carry these across.
        covered = target is sys and name in ("stdout", "stderr", "argv", "path")
        if is_installed(owner[0]) and not covered and "pytest" not in owner[0]:
            before = original[0] if original else vars(target).get(name, _MISSING)
            self._watched.setdefault((*owner, name), [vars(target), before, before])


class Applier:
    """On the patched side: makes and undoes the replacements that `Patches` reports."""

    def __init__(self) -> None:
        self._originals: dict[tuple[int, str], Any] = {}

    def apply(self, target: Any, name: str, replacement: tuple[Any, ...]) -> None:
        is_modules = target is sys.modules
        namespace = target if is_modules else vars(target)
        original = self._originals.setdefault((id(target), name), namespace.get(name, _MISSING))
        if not replacement:
            del self._originals[id(target), name]
        if replacement or original is not _MISSING:
            (operator.setitem if is_modules else setattr)(target, name, replacement[0] if replacement else original)
        elif name in namespace:
            (operator.delitem if is_modules else delattr)(target, name)
