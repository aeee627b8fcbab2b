"""What an instrumented decoy calls. It records the values at each point, and may replace those at one."""

from __future__ import annotations

import builtins
import copy
import sys
from collections import Counter
from typing import Any, Callable

from .values import Hit, Raised, is_whole, same, snapshot, variables_of

Choose = Callable[["tuple[str, int]", Any], Any]
KEEP = object()
_MOST_HITS = 400


class Probe:
    """With `choose` it watches the point `only`. That is given a hit's key and value, and returns a value or `KEEP`."""

    def __init__(self, most_per_test: int, only: str | None = None, choose: Choose | None = None) -> None:
        # By point, and then by the test and the number of that point's earlier hits in it.
        self.hits: dict[str, dict[tuple[str, int], Hit]] = {}
        self.choose, self._only = choose, only
        self._most_per_test = most_per_test
        self._test = ""
        self._counts: Counter[str] = Counter()

    def start(self, test: str) -> None:
        self._test, self._counts = test, Counter()

    def hit(self, point: str, scope: dict[str, Any]) -> _Pass:
        if self._only not in (None, point):
            return _UNWATCHED
        key = (self._test, self._counts[point])
        self._counts[point] += 1
        hits = self.hits.setdefault(point, {})
        is_kept = key[1] < self._most_per_test and len(hits) < _MOST_HITS
        return _Pass(self, hits, key, variables_of(scope) if is_kept else None)


class _Pass:
    """One pass through a point. Around a whole function it is a context manager, and so sees errors too."""

    def __init__(
        self, probe: Probe, hits: dict[tuple[str, int], Hit], key: tuple[str, int], variables: dict[str, Any] | None
    ) -> None:
        self._probe, self._hits, self._key, self._variables = probe, hits, key, variables
        self._settled = False
        self.replacement: Any = None

    def value(self, value: Any) -> Any:
        chosen = self._settle(value)
        return value if chosen is KEEP else chosen

    def __enter__(self) -> _Pass:
        return self

    def __exit__(self, kind: Any, error: Any, trace: Any) -> bool:
        if self._settled or not isinstance(error, Exception):
            return False
        message = next((each for each in error.args if type(each) is str), "")
        self.replacement = self._settle(Raised(kind.__name__, message, trace.tb_lineno))
        return self.replacement is not KEEP

    def _settle(self, value: Any) -> Any:
        if self is _UNWATCHED:
            return KEEP
        self._settled = True
        chosen = self._probe.choose(self._key, value) if self._probe.choose else KEEP
        if self._variables is not None:
            got = snapshot(value)
            self._hits[self._key] = Hit(self._variables, got, got if chosen is KEEP else snapshot(chosen))
        if type(chosen) is Raised:
            raise {**vars(builtins), **sys._getframe(2).f_globals}[chosen.kind](chosen.message)
        return chosen


_UNWATCHED = _Pass(Probe(0), {}, ("", 0), None)


def replaying(fixed: dict[tuple[str, int], Any]) -> Choose:
    """Gives a point the values that it has with the true fix."""

    def choose(key: tuple[str, int], value: Any) -> Any:
        return copy.deepcopy(fixed[key]) if key in fixed and differs(snapshot(value), fixed[key]) else KEEP

    return choose


def differs(got: Any, fixed: Any) -> bool:
    return is_whole(fixed) and not same(got, fixed)
