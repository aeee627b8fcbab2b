"""Conditions that hold where a value must change, and not where it must stay."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any

from .evaluate import LITERAL, Term, evaluate, scope_of
from .values import VALUE, Hit, Opaque, Raised, is_literal, is_number, parts_of

_MOST_GENERAL = 40
_MOST_LITERAL = 12
_LONGEST_LITERAL = 70
_TYPES = ("bool", "int", "float", "str", "bytes", "list", "tuple", "dict", "set")


class Guards:
    """Each set of `others` is an integer, with one bit for each of them."""

    def __init__(self, wrong: list[Hit], others: list[Hit], known: set[Any], uses_value: bool) -> None:
        self._tests: list[tuple[Term, int, int]] = []
        needed, scopes = [scope_of(hit) for hit in wrong], [scope_of(hit) for hit in others]
        variables = dict(wrong[0].variables)
        if uses_value and not isinstance(wrong[0].got, Raised):
            variables[VALUE] = wrong[0].got
        terms = [
            term
            for term in sorted({*_conditions(variables, known), *_choices(variables, needed, known)})
            if all(_truth(term, scope) for scope in needed)
        ]
        general, literal = [t for t in terms if t.cost < LITERAL], [t for t in terms if t.cost >= LITERAL]
        for term in general[:_MOST_GENERAL] + literal[:_MOST_LITERAL]:
            truths = [_truth(term, scope) for scope in scopes]
            holds, fails = (sum(1 << at for at, each in enumerate(truths) if each is it) for it in (True, None))
            # One that always holds tells nothing apart, and would only be there for show.
            if not scopes or holds != (1 << len(scopes)) - 1:
                self._tests.append((term, holds, fails))

    def sparing(self, spared: int) -> list[Term]:
        """Those of one or two parts that hold for none of `spared`, and raise an error nowhere. Cheapest first."""
        found = [term for term, holds, fails in self._tests if not fails and not holds & spared]
        for (first, holds, fails), (second, also, breaks) in permutations(self._tests, 2):
            is_enough = not holds & spared or not breaks and not also & spared
            if not fails and not is_enough and not holds & (breaks | also & spared) and (breaks or first < second):
                found.append(Term(first.cost + second.cost, f"{first.code} and {second.code}"))
        return sorted(found)


def _truth(term: Term, scope: dict[str, Any]) -> bool | None:
    truth = evaluate(f"bool({term.code})", scope)
    return None if isinstance(truth, Raised) else truth


def _conditions(variables: dict[str, Any], known: set[Any]) -> Iterator[Term]:
    for extra, named in ((0.0, variables.items()), (0.7, parts_of(variables))):
        for name, value in named:
            # A guard on the value itself looks as if it had a reason.
            bonus = 0.3 if name == VALUE else 0
            if name not in ("self", "cls"):
                yield from (
                    Term(cost + extra - bonus * (cost < LITERAL), code) for cost, code in _about(name, value, known)
                )
    numbers = [name for name, value in variables.items() if is_number(value)][:8]
    for first, second in combinations(numbers, 2):
        yield from (Term(3.5, f"{first} {sign} {second}") for sign in ("==", "<", ">"))


def _choices(variables: dict[str, Any], scopes: list[dict[str, Any]], known: set[Any]) -> Iterator[Term]:
    """Lists the values that a variable has where the value is wrong."""
    for name in variables:
        values = list({repr(each): each for each in (evaluate(name, scope) for scope in scopes)}.values())
        if len(values) > 1 and is_literal(values) and len(repr(values)) <= _LONGEST_LITERAL:
            is_known = len(values) <= 3 and all(type(each) is str and each in known for each in values)
            yield Term(3 if is_known else LITERAL + len(repr(values)) / 20, f"{name} in {tuple(values)!r}")


def _about(x: str, value: Any, known: set[Any]) -> Iterator[tuple[float, str]]:
    kind = value.__kind__ if isinstance(value, Opaque) else type(value).__name__
    yield (1.5, f"{x} is None") if value is None else (2.5, f"{x} is not None")
    if kind in _TYPES:
        yield 2.2, f"isinstance({x}, {kind})"
    if value is None or isinstance(value, (Opaque, Raised)):
        return
    yield from ((1.1, f"not {x}"), (1.5 if kind == "bool" else 2.4, x))
    if is_number(value):
        yield from ((1, f"{x} < 0"), (1, f"{x} == 0"), (1.5, f"{x} == 1"), (2, f"{x} > 0"), (2, f"{x} < 1"))
        yield from ((2.5, f"{x} > 1"), (3, f"{x} % 1"))
        for limit in {10, 100, 1000, *(each for each in known if is_number(each) and each > 1)}:
            # The nearest limit is the one that someone who looks at the failing case would choose.
            if limit / 10 <= abs(value) <= limit * 10:
                yield from ((2.5, f"{x} == {limit!r}"), (3.5, f"{x} >= {limit!r}"), (3.5, f"{x} < {limit!r}"))
    if isinstance(value, (str, bytes, list, tuple, dict)):
        yield from ((2, f"len({x}) == 1"), (3, f"len({x}) > 1"), (LITERAL, f"len({x}) == {len(value)}"))
    if isinstance(value, (list, tuple)):
        yield from ((2, f"None in {x}"), (2.5, f"not all({x})"))
    if isinstance(value, str):
        yield from _about_text(x, value, known)
    if kind != "bool" and is_literal(value) and len(repr(value)) <= _LONGEST_LITERAL:
        yield LITERAL + len(repr(value)) / 20, f"{x} == {value!r}"


def _about_text(x: str, text: str, known: set[Any]) -> Iterator[tuple[float, str]]:
    yield from ((2.5, f"{x}.{test}()") for test in ("isdigit", "isupper", "isspace"))
    yield from ((2, f"{x} != {x}.strip()"), (2, f"not {x}.isascii()"), (3.5, f"{x}.isalpha()"))
    if text and text in known:
        yield 2, f"{x} == {text!r}"
    for mark in sorted({char for char in text if not char.isalnum()})[:10]:
        yield from ((2.1, f"{x}.startswith({mark!r})"), (2.2, f"{x}.endswith({mark!r})"), (2.6, f"{mark!r} in {x}"))
    if text.startswith("0"):
        yield 2, f"{x}.startswith({text[: 2 if text[1:2].isalpha() else 1]!r})"
    for word in sorted(each for each in known if isinstance(each, str) and 1 < len(each) < 20 and each in text)[:5]:
        yield 3.5, f"{word!r} in {x}"
