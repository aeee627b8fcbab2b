"""A function of the library that the tests call to make an assertion must still fail where the gold patch's does."""

from __future__ import annotations

import dis
import inspect
import re
from typing import Any, Callable

from .bridge import Arguments, Bridge
from .channel import BridgeClosed
from .compare import Comparer
from .profile import Profile, site
from .standins import is_stand_in

_NAME = re.compile(r"_?(assert|check|verify|expect|ensure|should|must)")


class Assertions:
    def __init__(self, bridge: Bridge, profile: Profile, comparer: Comparer) -> None:
        self._bridge, self._profile, self._comparer = bridge, profile, comparer
        # The stand-in and the name of each of the library's assertion functions, by id() of the stand-in.
        self._helpers: dict[int, tuple[Any, str]] = {}

    def notice(self, name: str, found: Any) -> None:
        """Called when the tests read an attribute of the library. Remembers it if it is an assertion function."""
        if not (_NAME.match(name) and is_stand_in(found)):
            return
        if self._profile.learning and self._bridge.ask("asserts", found) is True:
            self._profile.note("check_assertion", name)
        if self._profile.has("check_assertion", name):
            self._helpers[id(found)] = found, name

    def call(self, target: Any, arguments: Arguments, call: Callable[[Arguments], Any]) -> Any:
        """Makes the call. An assertion function is also called with a probe as its last argument, and must raise."""
        if id(target) not in self._helpers or not arguments:
            return call(arguments)
        name = self._helpers[id(target)][1]
        probes, wrong = self._comparer.probes(arguments[-1])
        subject, where = f"{name} {probes.digest}", site()
        if not wrong or not (self._profile.learning or self._profile.has("check_assertion", subject, where)):
            return call(arguments)
        altered = (*arguments[:-1], wrong[0])
        # The real call comes at a random place, so that a function can't pass by raising on every second call.
        before = [_fails(call, altered) for _ in range(probes.random.randrange(3))]
        result = call(arguments)
        if all(before) and _fails(call, altered):
            self._profile.note("check_assertion", subject, where)
        elif not self._profile.learning:
            raise AssertionError(f"{name} accepts a wrong value that the gold patch's {name} rejects")
        return result


def makes_assertions(function: Any) -> bool:
    """Whether a function's bytecode mentions an assertion. It runs on the patched side, with the gold patch only."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code is not None and any("assert" in f"{each.opname} {each.argrepr}".lower() for each in dis.Bytecode(code))


def _fails(call: Callable[[Arguments], Any], arguments: Arguments) -> bool:
    try:
        call(arguments)
    except BridgeClosed:
        raise
    except Exception:
        return True
    return False
