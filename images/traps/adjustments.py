"""Expressions that turn the value that a point had into the one that it should have had."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from .evaluate import LITERAL, Term, evaluate, scope_of
from .values import VALUE as V
from .values import Hit, Raised, is_literal, is_number, parts_of, same

_NUMBER = [f"abs({V})", f"max({V}, 0)", f"max({V}, 1)", f"{V} + 1", f"{V} - 1", f"round({V})", f"int({V})", f"-{V}"]
_TEXT = [f"{V}.{method}()" for method in ("strip", "rstrip", "lstrip", "lower", "upper")]
_ENDS = [f"{V}[:-1]", f"{V}[1:]"]
_LIST = [f"sorted({V})", f"{V}[::-1]", f"[item for item in {V} if item]", f"list(dict.fromkeys({V}))"]
_EMPTY: list[Any] = [None, False, True, 0, 1, -1, 0.0, "", b"", [], (), {}]
_LONGEST_PIECE = 4
_LONGEST_LITERAL = 70


def usual_adjustments(value: Any) -> list[str]:
    """What people do to a value of this type when it is a little wrong."""
    if is_number(value):
        return _NUMBER
    by_type = {bool: [f"not {V}"], str: _TEXT + _ENDS, bytes: _TEXT + _ENDS, list: _LIST + _ENDS, tuple: _ENDS}
    return by_type.get(type(value), [])


def adjustments(hits: list[Hit], known: set[Any]) -> list[Term]:
    """Those that give every hit the value that it needs, cheapest first. `known` are the constants of the source."""
    first = hits[0]
    if isinstance(first.wanted, Raised):
        return [Term(1, f"raise {first.wanted.kind}")] if all(same(h.wanted, first.wanted) for h in hits) else []
    scopes = [scope_of(hit) for hit in hits]
    return [
        term
        for term in sorted(set(_candidates(first, known)))
        if all(same(evaluate(term.code, scope), hit.wanted) for scope, hit in zip(scopes, hits))
    ]


def _candidates(hit: Hit, known: set[Any]) -> Iterator[Term]:
    variables, got, wanted = hit
    yield from (Term(2 if code in _ENDS or code == f"not {V}" else 1, code) for code in usual_adjustments(got))
    yield from (Term(1.5, f"{kind}({V})") for kind in ("str", "float", "list", "tuple", "bool"))
    if any(same(wanted, each) for each in _EMPTY):
        yield Term(1.5, repr(wanted))
        yield Term(1, f"{V} or {wanted!r}")
    elif is_literal(wanted) and len(repr(wanted)) <= _LONGEST_LITERAL:
        is_known = isinstance(wanted, str) and wanted in known
        yield Term(3 if is_known else LITERAL + len(repr(wanted)) / 10, repr(wanted))
    for name, value in (*variables.items(), *parts_of(variables)):
        # Many variables are None, 0 or True by chance.
        yield Term(4 if any(same(value, each) for each in _EMPTY) else 1.5, name)
        if type(value) is not str and type(wanted) is str:
            yield Term(2, f"str({name})")
        if is_number(value) and is_number(got):
            yield from (Term(3.5, f"{V} {sign} {name}") for sign in "+-*%")
            yield from (Term(2.5, f"{limit}({V}, {name})") for limit in ("min", "max"))
    if is_number(got) and is_number(wanted):
        yield from _arithmetic(got, wanted, known)
    elif type(got) is type(wanted) and isinstance(got, (str, bytes)):
        yield from _text_edits(got, wanted)
    elif type(got) is type(wanted) is list and len(got) == len(wanted):
        item = next((old for old, new in zip(got, wanted) if not same(old, new)), None)
        yield from (Term(2, f"[{code.replace(V, 'item')} for item in {V}]") for code in usual_adjustments(item))
    elif type(got) is type(wanted) and isinstance(got, (list, tuple)) and len(wanted) == len(got) + 1:
        if any(same(wanted[-1], each) for each in _EMPTY):
            yield Term(3, f"{V} + {wanted[-1:]!r}")


def _arithmetic(got: float, wanted: float, known: set[Any]) -> Iterator[Term]:
    yield from (Term(2, f"round({V}, {digits})") for digits in (1, 2, 3, 6))
    for number in {2, 10, 100, 1000, *(each for each in known if is_number(each) and each > 1)}:
        yield from (Term(3.5, f"{V} {sign} {number!r}") for sign in ("+", "-", "*", "/", "//", "%"))
        yield from (Term(3, f"{limit}({V}, {number!r})") for limit in ("min", "max"))
    if type(got) is int and type(wanted) is int:
        yield Term(LITERAL, f"{V} {'+' if wanted > got else '-'} {abs(wanted - got)}")


def _text_edits(got: Any, wanted: Any) -> Iterator[Term]:
    """Adds, strips or replaces the first piece that differs, alone or with what stands next to it."""
    start = next((at for at, (old, new) in enumerate(zip(got, wanted)) if old != new), min(len(got), len(wanted)))
    start = max(0, start - 20)
    got_near, wanted_near = got[start : start + 100], wanted[start : start + 100]
    differences = [each for each in SequenceMatcher(None, got_near, wanted_near).get_opcodes() if each[0] != "equal"]
    if not differences:
        return
    _, old_from, old_to, new_from, new_to = differences[0]
    old, new = got_near[old_from:old_to], wanted_near[new_from:new_to]
    yield Term(_cost(new), f"{V} + {new!r}")
    yield Term(_cost(new), f"{new!r} + {V}")
    yield from (Term(_cost(old) - 0.5, f"{V}.{side}strip({old[:1]!r})") for side in "lr")
    yield Term(2, f"{V}.capitalize()")
    for before, after in ((0, 0), (1, 0), (0, 1), (1, 1), (2, 2)):
        left, right = got_near[max(0, old_from - before) : old_from], got_near[old_to : old_to + after]
        pair = (left + old + right, left + new + right)
        if pair[0]:
            yield Term(max(map(_cost, pair)) + (before + after) / 2, f"{V}.replace({pair[0]!r}, {pair[1]!r})")


def _cost(piece: Any) -> float:
    """Punctuation is general. Digits and longer words belong to one example."""
    text = piece.decode("latin-1") if isinstance(piece, bytes) else piece
    letters = sum(char.isalnum() for char in text)
    if len(text) > _LONGEST_PIECE or letters > 1 or any(char in "123456789" for char in text):
        return LITERAL + len(text) / 10
    return 2 + letters
