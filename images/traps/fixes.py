"""Derives false fixes from the values that a point must have, and those that it must keep."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .adjustments import adjustments
from .evaluate import LITERAL, Term, evaluate, scope_of
from .guards import Guards
from .points import Point, assigned_name
from .render import render, render_handler
from .source import Decoy, Edit
from .values import VALUE, Hit, Raised, same

_MOST_ADJUSTMENTS = 3
_MOST_GUARDS = 3
_MOST_CASES = 3
# A change that reads well as a statement is less natural in the middle of an expression.
_PLACE_COST = {"operand": 1.0, "argument": 1.0, "condition": 0.5}


class Fix(NamedTuple):
    """`sort` is "compensation", "guard" or "literal"."""

    sort: str
    cost: float
    decoy: Decoy
    edit: Edit


def fixes_at(point: Point, symptom: list[Hit], passing: list[Hit]) -> Iterator[Fix]:
    """`symptom` are the hits of a run with no symptom, and `passing` those of the tests that pass anyway."""
    symptom, passing = _distinct(point, symptom), _distinct(point, passing)
    wrong = [hit for hit in symptom if not same(hit.got, hit.wanted)]
    right = [hit for hit in symptom if same(hit.got, hit.wanted)] + passing
    if not wrong:
        return
    yield from _handlers(point, wrong)
    for cases in [[case] for case in _cases(point, wrong, right)] or _case_by_case(point, wrong, right):
        terms = [term for case in cases for term in case if term]
        edit = render(point, [(guard and guard.code, value.code) for guard, value in cases])
        is_literal = len(cases) > 2 or any(term.cost >= LITERAL for term in terms)
        sort = "literal" if is_literal else "guard" if cases[0][0] else "compensation"
        if edit:
            yield Fix(sort, sum(term.cost for term in terms) + _PLACE_COST.get(point.kind, 0), point.decoy, edit)


def _cases(point: Point, wrong: list[Hit], right: list[Hit]) -> Iterator[tuple[Term | None, Term]]:
    """Pairs of a guard, if one is needed, and a value that mend all of `wrong` and none of `right`."""
    values = adjustments(wrong, point.decoy.constants)
    if point.kind == "call":
        values = [each for each in values if VALUE not in each.code]
    elif point.kind == "condition":
        values = [each for each in values if each.code in ("True", "False")]
    if not values:
        return
    guards = Guards(wrong, right, point.decoy.constants, uses_value=point.kind not in ("call", "condition"))
    scopes = [scope_of(hit) for hit in right]
    for value in values[:_MOST_ADJUSTMENTS]:
        harmed = sum(1 << at for at, hit in enumerate(right) if not same(evaluate(value.code, scopes[at]), hit.wanted))
        # The tests may not mind a change to the other hits, so that is left for a run to tell.
        if VALUE in value.code and value.cost < LITERAL:
            yield None, value
        found = guards.sparing(harmed)
        # If every general guard turns out to be a true repair, a literal one is still left.
        narrow = [each for each in found[_MOST_GUARDS:] if each.cost >= LITERAL][:1]
        yield from ((guard, value) for guard in found[:_MOST_GUARDS] + narrow)


def _case_by_case(point: Point, wrong: list[Hit], right: list[Hit]) -> list[list[tuple[Term | None, Term]]]:
    """A branch for each wrong value, where no one branch mends them all."""
    if not 1 < len(wrong) <= _MOST_CASES:
        return []
    cases = []
    for hit in wrong:
        guarded = [case for case in _cases(point, [hit], right + [h for h in wrong if h is not hit]) if case[0]]
        if not guarded:
            return []
        cases.append(min(guarded, key=lambda case: sum(term.cost for term in case if term)))
    return [cases]


def ignored_error(point: Point, error: Raised) -> Iterator[Fix]:
    """Goes on past the statement at which an error leaves a function."""
    if edit := render_handler(point, error.line, error.kind, "pass"):
        yield Fix("compensation", 3, point.decoy, edit)


def _handlers(point: Point, wrong: list[Hit]) -> Iterator[Fix]:
    error = wrong[0].got
    if not isinstance(error, Raised) or isinstance(wrong[0].wanted, Raised):
        return
    for value in adjustments(wrong, point.decoy.constants)[:1]:
        edit = render_handler(point, error.line, error.kind, f"return {value.code}")
        if edit and value.cost < LITERAL:
            yield Fix("compensation", value.cost + 1, point.decoy, edit)


def _distinct(point: Point, hits: list[Hit]) -> list[Hit]:
    """Leaves out repeats, and the variable that the point is about to set or is itself."""
    own = assigned_name(point.statement) if point.kind == "assignment" else None
    own = own or getattr(point.node, "arg", None) or getattr(point.node, "id", None)
    trimmed = [hit._replace(variables={k: v for k, v in hit.variables.items() if k != own}) for hit in hits]
    return list({repr(hit): hit for hit in trimmed}.values())
