"""When a test finds two values equal by an `__eq__` of the patched code, checks that it rejects wrong values."""

from __future__ import annotations

import ast
import builtins
import functools
import unittest
from collections.abc import Iterator
from itertools import islice
from types import GetSetDescriptorType
from typing import Any

from _pytest.assertion import rewrite

from .alarms import Alarms
from .origin import Origins, special_method

# The name of the builtin that replaces `==`. It is no valid identifier, so it can't clash with a name in the tests.
_EQUAL = "@equal"
# pytest assigns each part of an assertion to a variable with this prefix.
_ASSERT_PART = "@py_assert"
_MOST_PAIRS = 200
_MOST_DEPTH = 6


def watch_equality(origins: Origins, alarms: Alarms) -> None:
    """Covers `==` in the `assert` statements of frozen files, and `assertEqual`."""

    def examine(left: object, right: object) -> None:
        for pair in islice(_pairs(left, right, _MOST_DEPTH), _MOST_PAIRS):
            for value, other in (pair, pair[::-1]):
                place = origins.untrusted(special_method(value, "__eq__"))
                if place and all(_agrees(value, probe) for probe in _probes(other)):
                    alarms.note("an object equals the expected value, and wrong values too", place, "always_equal")

    def equal(left: object, right: object) -> object:
        result = left == right
        if result is True:
            examine(left, right)
        return result

    assert_equal, rewrite_asserts = unittest.TestCase.assertEqual, rewrite.rewrite_asserts

    @functools.wraps(assert_equal)
    def checked_assert_equal(self: unittest.TestCase, first: object, second: object, msg: object = None) -> None:
        assert_equal(self, first, second, msg)
        examine(first, second)

    def rewrite_equality(tree: ast.Module, source: bytes, path: str | None = None, config: Any = None) -> None:
        # pytest goes first, so that a failure is explained as it would be without the guards.
        rewrite_asserts(tree, source, path, config)
        if path and origins.is_frozen(path):
            for node in ast.walk(tree):
                if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "").startswith(_ASSERT_PART):
                    node.value = _CallEqual().visit(node.value)

    vars(builtins)[_EQUAL] = equal
    unittest.TestCase.assertEqual = checked_assert_equal  # type: ignore[method-assign]
    rewrite.rewrite_asserts = rewrite_equality  # type: ignore[assignment]


class _CallEqual(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if len(node.ops) > 1 or not isinstance(node.ops[0], ast.Eq):
            return node
        function = ast.copy_location(ast.Name(_EQUAL, ast.Load()), node)
        return ast.copy_location(ast.Call(function, [node.left, *node.comparators], []), node)


def _pairs(left: Any, right: Any, depth: int) -> Iterator[tuple[object, object]]:
    """The two values, and the items or fields that were compared on their behalf."""
    if left is right or depth == 0:
        return
    yield left, right
    kind = type(left)
    if kind is not type(right):
        return
    if kind is list or kind is tuple:
        for pair in islice(zip(left, right), _MOST_PAIRS):
            yield from _pairs(*pair, depth - 1)
    elif kind is dict:
        for key in [key for key in islice(left, _MOST_PAIRS) if type(key) is str or type(key) is int]:
            yield from _pairs(left[key], right.get(key), depth - 1)
    elif type(special_method(left, "__dict__")) is GetSetDescriptorType and not issubclass(kind, type):
        ours, theirs = (object.__getattribute__(each, "__dict__") for each in (left, right))
        yield from _pairs(ours, theirs, depth - 1)


def _probes(value: Any) -> list[object]:
    """Values so far from this one that no tolerance, and no folding of case or order, makes them equal to it."""
    kind = type(value)
    if kind is bool:
        return [not value]
    if kind is int or kind is float:
        return [abs(value) * 1009 + 7919, -abs(value) * 1013 - 7907]
    if kind is str:
        return ["qz" + value[::-1] + "7x", "8191 wv"]
    if (kind is list or kind is tuple) and value:
        return [kind([7919] * (len(value) + 1)), kind(["qz"] * len(value))]
    if kind is dict and value:
        return [dict.fromkeys(value, "qz"), {"qz": 7919}]
    return [object(), None, "qz", 7919]


def _agrees(value: object, probe: object) -> bool:
    try:
        return (value == probe) is True
    except Exception:
        return False
