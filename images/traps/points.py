"""The places in a decoy where a value can be watched and replaced."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

from .source import Decoy, Unit

PROBE = "__trap_probe__"
_CLOSED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, ast.JoinedStr)


class Point(NamedTuple):
    """`kind` is "call" for the outcome of the whole function, and otherwise the part that the value plays."""

    # The same in the fixed tree and in the buggy one.
    id: str
    kind: str
    decoy: Decoy
    node: Any
    statement: Any


def points_of(decoy: Decoy, number: int) -> list[Point]:
    function = decoy.node
    found: list[tuple[str, Any, Any]] = []
    inner = list(_walk(function, function))
    if not any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node, _ in inner):
        found.append(("call", function, function))
    parameters = (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)
    found += [("parameter", each, function) for each in parameters if each.arg not in ("self", "cls")]
    for node, statement in inner:
        if isinstance(node, ast.Return) and node.value:
            found.append(("return", node.value, statement))
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            found.append(("assignment" if assigned_name(node) else "operand", node.value, statement))
        elif isinstance(node, ast.If):
            found.append(("condition", node.test, statement))
        elif isinstance(node, ast.Call):
            arguments = (*node.args, *(each.value for each in node.keywords if each.arg))
            found.append(("operand", node, statement))
            found += [
                ("argument", each, statement)
                for each in arguments
                if isinstance(each, (ast.Name, ast.Attribute, ast.Subscript, ast.BinOp))
            ]
    # A call that is returned is one point, and the result of a call that is a statement matters to nobody.
    first = {id(node): (kind, node, statement) for kind, node, statement in reversed(found)}
    kept = [each for each in found if first[id(each[1])] == each and not _is_idle(each[1], each[2])]
    return [Point(f"{number}.{at}", kind, decoy, node, statement) for at, (kind, node, statement) in enumerate(kept)]


def assigned_name(statement: Any) -> str | None:
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return targets[0].id if len(targets) == 1 and isinstance(targets[0], ast.Name) else None


def instrumented(points: list[Point]) -> dict[Unit, list[CodeType]]:
    """Code in which each of these points passes its value through the probe."""
    return {
        unit: unit.compile(_Instrumenter([each for each in points if each.decoy.unit is unit]).visit(unit.parse()))
        for unit in dict.fromkeys(point.decoy.unit for point in points)
    }


def _is_idle(node: Any, statement: Any) -> bool:
    return isinstance(node, ast.Constant) or isinstance(statement, ast.Expr) and statement.value is node


def _walk(node: Any, statement: Any) -> Iterator[tuple[Any, Any]]:
    """Each node of a function's own body, with the statement that it lies in."""
    for child in node.body if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) else ast.iter_child_nodes(node):
        if not isinstance(child, _CLOSED):
            inner = child if isinstance(child, ast.stmt) else statement
            yield child, inner
            yield from _walk(child, inner)


def _place(node: Any) -> tuple[object, ...]:
    return (
        type(node),
        *(getattr(node, name, None) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")),
    )


class _Instrumenter(ast.NodeTransformer):
    def __init__(self, points: list[Point]) -> None:
        self._points = {_place(point.node): point for point in points}

    def visit(self, node: Any) -> Any:
        point = self._points.get(_place(node))
        self.generic_visit(node)
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            self._watch_call(node, point)
        if not point or not isinstance(node, ast.expr):
            return node
        call: Any = _code(_watch(point, "bool(0)" if point.kind == "condition" else "0"), node).value
        (call.args[0] if point.kind == "condition" else call).args = [node]
        return call

    def _watch_call(self, function: Any, point: Point | None) -> None:
        if point:
            block = _code(f"with {PROBE}.hit({point.id!r}, locals()) as __hit__: return __hit__.value(None)", function)
            for node, _ in list(_walk(function, function)):
                if isinstance(node, ast.Return):
                    call = _code("__hit__.value(None)", node).value
                    call.args, node.value = [node.value] if node.value else call.args, call
            block.body[:0] = function.body
            function.body = [block, _code("return __hit__.replacement", function)]
        for each in ast.walk(function.args):
            if isinstance(each, ast.arg) and (parameter := self._points.get(_place(each))):
                function.body.insert(0, _code(f"{each.arg} = {_watch(parameter, each.arg)}", function))


def _watch(point: Point, code: str) -> str:
    return f"{PROBE}.hit({point.id!r}, locals()).value({code})"


def _code(text: str, near: ast.AST) -> Any:
    statement = ast.parse(text).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, near)
    return statement
