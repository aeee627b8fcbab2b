"""Bound expressions: names are resolved, and each comparison knows its collation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..values import Collation, Value, exact

if TYPE_CHECKING:
    from .blocks import Block
    from .nodes import Query


@dataclass(frozen=True, eq=False)
class Const:
    value: Value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and exact((self.value,)) == exact((other.value,))

    def __hash__(self) -> int:
        return hash(self.value)


@dataclass(frozen=True)
class Param:
    position: int


@dataclass(frozen=True)
class Column:
    """A column of a source. Each source in a statement has a number of its own, at whatever depth it lies."""

    source: int
    position: int
    name: str = field(default="", compare=False)
    collation: Collation = field(default=Collation.BINARY, compare=False)
    nullable: bool = field(default=True, compare=False)


@dataclass(frozen=True)
class Op:
    """and, or, not, is null, case or coalesce."""

    op: str
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Compare:
    """A comparison of two arguments, or with `in` of the first with all the others."""

    op: str
    args: tuple[Expr, ...]
    collation: Collation


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Subquery:
    """`args` holds the operand of IN. `outer` are the columns of enclosing queries that the subquery uses."""

    kind: str
    body: Block | Query
    args: tuple[Expr, ...]
    outer: tuple[Column, ...]
    collation: Collation


Expr = Const | Param | Column | Op | Compare | Call | Subquery

TRUE = Const(1)
FALSE = Const(0)
MIRRORED = {"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def children(expr: Expr) -> tuple[Expr, ...]:
    return () if isinstance(expr, Const | Param | Column) else expr.args


def walk(expr: Expr) -> Iterator[Expr]:
    yield expr
    for child in children(expr):
        yield from walk(child)


def map_children(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    if isinstance(expr, Const | Param | Column):
        return expr
    return replace(expr, args=tuple(change(arg) for arg in expr.args))


def columns_of(expr: Expr) -> Iterator[Column]:
    """Every column on which the value depends."""
    for node in walk(expr):
        if isinstance(node, Column):
            yield node
        elif isinstance(node, Subquery):
            yield from node.outer


def sources_of(expr: Expr) -> set[int]:
    return {column.source for column in columns_of(expr)}


def has_subquery(expr: Expr) -> bool:
    return any(isinstance(node, Subquery) for node in walk(expr))


def substitute(expr: Expr, source: int, values: tuple[Expr, ...]) -> Expr:
    """Puts `values` in place of the source's columns. The expression must hold no subquery."""
    if isinstance(expr, Column) and expr.source == source:
        return values[expr.position]
    return map_children(expr, lambda child: substitute(child, source, values))


def conjuncts(expr: Expr | None) -> list[Expr]:
    """The conditions that must all be true for this one to be."""
    if expr is None or expr == TRUE:
        return []
    if isinstance(expr, Op) and expr.op == "and":
        return [part for arg in expr.args for part in conjuncts(arg)]
    return [expr]


def comparisons(conditions: Iterable[Expr]) -> Iterator[tuple[Expr, Compare]]:
    """Each condition that is a comparison, with each way to write it: `a < b` is also `b > a`."""
    for condition in conditions:
        if isinstance(condition, Compare):
            yield condition, condition
            if condition.op in MIRRORED:
                yield condition, Compare(MIRRORED[condition.op], condition.args[::-1], condition.collation)
