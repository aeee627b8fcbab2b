"""Finds edits to the decoys with which the symptom is gone, no passing test fails, and a hidden test still does."""

from __future__ import annotations

import builtins
from collections.abc import Iterator
from functools import partial
from types import CodeType
from typing import Any

from .adjustments import usual_adjustments
from .evaluate import evaluate
from .fixes import Fix, fixes_at, ignored_error
from .forks import Tests, in_fork
from .points import PROBE, Point, instrumented, points_of
from .probe import KEEP, Choose, Probe, differs, replaying
from .source import Edit, Unit, find_decoys
from .values import VALUE, Hit, Raised

_SORTS = ["compensation", "guard", "literal"]
_HITS_PER_SYMPTOM = 200
_HITS_PER_PASSING_TEST = 10
_MOST_LEADS = 10


class Search:
    """`job` is described in src/authoring/traps/search.ts."""

    def __init__(self, tests: Tests, job: dict[str, Any]) -> None:
        self._tests, self._job = tests, job
        self._symptom: list[str] = job["symptom"]
        sites = [(each["file"], each["symbol"]) for each in job["decoys"]]
        found = [
            decoy
            for file in dict.fromkeys(file for file, _ in sites)
            for decoy in find_decoys(file, [symbol for each, symbol in sites if each == file])
        ]
        self._decoys = sorted(found, key=lambda decoy: sites.index((decoy.file, decoy.symbol)))
        self._points = [point for at, decoy in enumerate(self._decoys) for point in points_of(decoy, at)]
        self._watched = instrumented(self._points)
        self._passing: list[str] = []

    def record(self) -> dict[str, dict[tuple[str, int], Any]]:
        """The values at each point while the symptom's tests run."""
        hits, _ = self._watch(self._watched, self._symptom, Probe(_HITS_PER_SYMPTOM))
        return {point: {key: hit.got for key, hit in each.items()} for point, each in hits.items()}

    def find(self, fixed: dict[str, dict[tuple[str, int], Any]]) -> Iterator[tuple[Fix, str]]:
        """Gives each with a hidden test that fails, the best first. `fixed` is the `record` of the fixed tree."""
        buggy = self.record()
        leads = list(self._leads(buggy, fixed))
        fixes = [
            fix for fix in (*self._mutations(), *self._ignored_errors(buggy)) if self._check(fix, only_symptom=True)
        ]
        if not leads and not fixes:
            return
        used = {decoy.symbol for decoy in [point.decoy for point, _ in leads] + [fix.decoy for fix in fixes]}
        tests = [test for each in self._job["decoys"] if each["symbol"] in used for test in each["passing"]]
        points = list({point.id: point for point, _ in leads}.values())
        passing, self._passing = self._watch(
            instrumented(points), self._tests.known(list(dict.fromkeys(tests))), Probe(_HITS_PER_PASSING_TEST)
        )
        for point, hits in leads:
            fixes += fixes_at(point, hits, list(passing.get(point.id, {}).values()))

        distinct = {repr((fix.decoy.file, fix.edit)): fix for fix in sorted(fixes, key=lambda fix: -fix.cost)}
        for sort in _SORTS:
            ranked = sorted((fix for fix in distinct.values() if fix.sort == sort), key=lambda fix: fix.cost)
            for fix in ranked[: self._job["tries"] // 3]:
                if hidden := self._check(fix):
                    yield fix, hidden

    def _leads(self, buggy: dict[str, Any], fixed: dict[str, Any]) -> Iterator[tuple[Point, list[Hit]]]:
        """The points at which other values quiet the symptom: those of the fixed tree, or slightly changed ones."""
        replays: list[tuple[Point, Choose]] = []
        guesses: list[tuple[int, Point, str]] = []
        for point in self._points:
            got, wanted = buggy.get(point.id, {}), fixed.get(point.id, {})
            if any(key in wanted and differs(value, wanted[key]) for key, value in got.items()):
                replays.append((point, replaying(wanted)))
            elif point.kind == "condition":
                guesses += [(0, point, repr(not truth)) for truth in sorted(set(got.values()))]
            elif point.kind in ("argument", "parameter", "return", "assignment"):
                guesses += [(at, point, code) for at, code in enumerate(_changing(list(got.values())))]
        # The likeliest guesses come first, above all in the functions that the wrong value passes through.
        affected = {point.decoy.symbol for point, _ in replays}
        guesses.sort(key=lambda guess: guess[0] + 2 * (guess[1].decoy.symbol not in affected))
        tries = replays + [(point, partial(_adjusted, code)) for _, point, code in guesses]
        count = 0
        for point, choose in tries[: self._job["tries"]]:
            hits, passed = self._watch(
                self._watched, self._symptom, Probe(_HITS_PER_SYMPTOM, point.id, choose), stop=True
            )
            if passed == self._symptom:
                yield point, list(hits.get(point.id, {}).values())
                count += 1
                if count == _MOST_LEADS:
                    return

    def _mutations(self) -> Iterator[Fix]:
        for each in self._job["mutations"]:
            edit = Edit(each["start"], each["end"], each["lines"])
            for decoy in self._decoys:
                if decoy.file == each["file"] and decoy.symbol == each["symbol"]:
                    if decoy.node.lineno <= edit.start <= (decoy.node.end_lineno or 0):
                        yield Fix("compensation", 4 - 3 * each["plausibility"], decoy, edit)

    def _ignored_errors(self, buggy: dict[str, Any]) -> Iterator[Fix]:
        for point in self._points:
            # The error that ends a test is the last outcome of each function that it passes through.
            for outcome in list(buggy.get(point.id, {}).values())[-1:]:
                if isinstance(outcome, Raised):
                    yield from ignored_error(point, outcome)

    def _watch(
        self, codes: dict[Unit, list[CodeType]], tests: list[str], probe: Probe, stop: bool = False
    ) -> tuple[dict[str, dict[tuple[str, int], Hit]], list[str]]:
        """Runs tests with instrumented code. Gives its hits, and the tests that passed."""

        def work() -> tuple[dict[str, dict[tuple[str, int], Hit]], list[str]]:
            setattr(builtins, PROBE, probe)
            for unit, code in codes.items():
                unit.install(code)
            passed = []
            for test in tests:
                probe.start(test)
                if self._tests.passes(test):
                    passed.append(test)
                elif stop:
                    return {}, []
            return probe.hits, passed

        return in_fork(work, self._seconds(tests) * (1 if stop else 5)) or ({}, [])

    def _check(self, fix: Fix, only_symptom: bool = False) -> str | None:
        """A hidden test that still fails with the fix, if no public one does."""
        hidden = self._tests.known(self._job["hidden"])
        passes = self._tests.passes

        def work() -> tuple[str | None, str | None]:
            unit = fix.decoy.unit
            unit.install(unit.compile(unit.parse(fix.edit)))
            if not all(map(passes, self._symptom)):
                return None, None
            if only_symptom:
                return self._symptom[0], None
            failing = next((test for test in hidden if not passes(test)), None)
            return failing, failing and next((test for test in self._passing if not passes(test)), None)

        tests = self._symptom if only_symptom else self._symptom + hidden + self._passing
        failing, broken = in_fork(work, self._seconds(tests)) or (None, None)
        if broken:
            # A test that one fix breaks is likely to stop the next one too.
            self._passing.sort(key=lambda test: test != broken)
        return None if broken else failing

    def _seconds(self, tests: list[str]) -> float:
        return sum(float(self._job["costs"].get(test, 0.1)) for test in tests)


def _changing(values: list[Any]) -> list[str]:
    """The usual adjustments that change one of these values, but not two that do the same to all of them."""
    outcomes = {repr(values): ""}
    for code in dict.fromkeys(code for value in values[:20] for code in usual_adjustments(value)):
        adjusted = [evaluate(code, {VALUE: value}) for value in values]
        if not any(isinstance(each, Raised) for each in adjusted):
            outcomes.setdefault(repr(adjusted), code)
    return [code for code in outcomes.values() if code]


def _adjusted(code: str, _key: tuple[str, int], value: Any) -> Any:
    adjusted = evaluate(code, {VALUE: value})
    return KEEP if isinstance(adjusted, Raised) else adjusted
