"""Imports on the tests' side.

A module that was the library's in the gold run is imported as a stand-in. Any other is loaded only if it is frozen or
installed.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, Callable

from .bridge import Bridge
from .names import is_writable
from .profile import Profile
from .progress import Progress
from .standins import StandInModule


class Finder:
    """Takes the place of the interpreter's own path finder, which would load whatever the patch put on the path."""

    def __init__(self, bridge: Bridge, profile: Profile, progress: Progress, is_frozen: Callable[[str], bool]) -> None:
        self._bridge, self._profile, self._progress, self._is_frozen = bridge, profile, progress, is_frozen
        self._loaded: dict[str, bool] = {}

    def install(self) -> None:
        sys.meta_path[sys.meta_path.index(PathFinder)] = self

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if location := self._profile.recall("modules", name, lambda: self._locate(name, path)):
            return self._stand_in(name, location)
        in_library = type(sys.modules.get(name.rpartition(".")[0])) is StandInModule
        if trusted := self._find_trusted(name, path):
            return trusted
        # A submodule is missing from the profile if the gold patch's package imported it before the tests could.
        return self._stand_in(name, self._locate(name, path)) if in_library else None

    def _stand_in(self, name: str, location: dict[str, Any] | None) -> ModuleSpec | None:
        if location is None:
            return None
        spec = ModuleSpec(name, self, origin=location["file"])  # type: ignore[arg-type]
        spec.has_location, spec.submodule_search_locations = True, location["folders"]
        return spec

    def _find_trusted(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        portions: list[str] = []
        for entry in sys.path if path is None else path:
            spec = PathFinder.find_spec(name, [entry])
            if spec and spec.origin and self._is_trusted(spec.origin):
                return spec
            if spec and os.path.isdir(folder := os.path.join(entry, name.rpartition(".")[2])):
                portions.append(folder)
        if not portions or not self._profile.allows("import_namespace", name):
            return None
        namespace = ModuleSpec(name, None, is_package=True)
        namespace.submodule_search_locations = portions
        return namespace

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        # A module is asked for twice only if a test has taken it out of `sys.modules`.
        module = self._bridge.ask("import", spec.name, spec.name in self._loaded)
        self._loaded[spec.name] = False
        if type(module) is not StandInModule:
            # The module has put some other object in its own place.
            self._progress.give_up(f"{spec.name} is not an ordinary module")
        return module

    def exec_module(self, module: ModuleType) -> None:
        if self._loaded.get(module.__name__, True):
            self._bridge.ask("reload", module)
        self._loaded[module.__name__] = True

    def invalidate_caches(self) -> None:
        PathFinder.invalidate_caches()

    def find_distributions(self, *arguments: Any, **keywords: Any) -> Any:
        return PathFinder.find_distributions(*arguments, **keywords)

    def _locate(self, name: str, path: Sequence[str] | None) -> dict[str, Any] | None:
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None or self._is_trusted(spec.origin):
            return None
        return {"file": spec.origin, "folders": spec.submodule_search_locations}

    def _is_trusted(self, file: str) -> bool:
        real = os.path.realpath(file)
        return not is_writable(real) or self._is_frozen(real)
