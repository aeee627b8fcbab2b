"""Attributes of the library's modules, on the tests' side.

`__all__`, `__file__` and `__path__` decide what the tests import, so they are held to what the gold patch had.
"""

from __future__ import annotations

import sys
import types
from collections.abc import Set
from typing import Any

from .bridge import Bridge
from .profile import Profile
from .standins import LOCATION

# pytest calls these if a package of tests has them, so it is not shown the library's.
_SET_UP = ("setup_module", "setUpModule", "teardown_module", "tearDownModule", "setup", "teardown")


class Modules:
    def __init__(self, bridge: Bridge, profile: Profile, frozen: Set[str]) -> None:
        self._bridge, self._profile, self._frozen = bridge, profile, frozen

    def attribute(self, module: Any, name: str) -> Any:
        full = f"{module.__name__}.{name}"
        if name == "__all__" and _reader().co_name == "<module>":
            return self._exports(module)
        if name in LOCATION:
            if (location := self._profile.recall("locations", full, lambda: self._location(module, name))) is None:
                raise AttributeError(name)
            return location
        if self._is_helper(module, name, full):
            return __import__(full, fromlist=["__name__"])
        if name in _SET_UP and "_pytest" in _reader().co_filename:
            raise AttributeError(name)
        return self._bridge.ask("getattr", module, name)

    def _exports(self, module: Any) -> list[str]:
        """`import *` brings no name that the gold patch lacks. It could hide a builtin, or `pytest` itself."""
        try:
            names = [name for name in self._bridge.ask("getattr", module, "__all__") if type(name) is str]
        except AttributeError:
            names = [name for name in dir(module) if not name.startswith("_")]
        present = set(names)
        return [
            name for name in self._profile.recall("exports", module.__name__, lambda: names) or () if name in present
        ]

    def _location(self, module: Any, name: str) -> Any:
        try:
            found = self._bridge.ask("getattr", module, name)
        except AttributeError:
            return None
        return found if found is None or type(found) is str else list(found)

    def _is_helper(self, module: Any, name: str, full: str) -> bool:
        """A frozen module inside the package is imported here, and not taken from the patched side."""
        if self._profile.learning and name.isidentifier():
            folders = types.ModuleType.__getattribute__(module, "__dict__").get("__path__") or ()
            if any(f"{folder}/{name}{end}" in self._frozen for folder in folders for end in (".py", "/__init__.py")):
                self._profile.note("import_helper", full)
        return self._profile.has("import_helper", full)


def _reader() -> types.CodeType:
    """The code that is reading the attribute, which is the nearest caller outside this package."""
    frame: Any = sys._getframe(1)
    while frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    code: types.CodeType = frame.f_code
    return code
