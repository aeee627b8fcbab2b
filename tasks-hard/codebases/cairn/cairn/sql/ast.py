"""Syntax trees."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ..values import Collation, Type, Value


@dataclass(frozen=True)
class Literal:
    value: Value


@dataclass(frozen=True)
class Parameter:
    position: int


@dataclass(frozen=True)
class Name:
    table: str | None
    column: str


@dataclass(frozen=True)
class Operation:
    """An operator, by its spelling in lower case. CASE has conditions and results in turn, and then its default."""

    op: str
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple[Expr, ...]
    distinct: bool = False


@dataclass(frozen=True)
class Collate:
    operand: Expr
    collation: Collation


@dataclass(frozen=True)
class Subquery:
    """`kind` is scalar, exists or in. Only the last has an operand."""

    kind: str
    query: Select
    operand: Expr | None = None


Expr = Literal | Parameter | Name | Operation | Call | Collate | Subquery


def walk(expr: Expr) -> Iterator[Expr]:
    """The expression and its parts, without what is inside subqueries."""
    yield expr
    if isinstance(expr, Operation | Call):
        for arg in expr.args:
            yield from walk(arg)
    elif isinstance(expr, Collate | Subquery) and expr.operand is not None:
        yield from walk(expr.operand)


@dataclass(frozen=True)
class Star:
    table: str | None


@dataclass(frozen=True)
class Output:
    expr: Expr
    name: str


@dataclass(frozen=True)
class FromItem:
    relation: str | Select
    alias: str
    outer: bool
    on: Expr | None


@dataclass(frozen=True)
class OrderItem:
    expr: Expr
    descending: bool


@dataclass(frozen=True)
class Select:
    distinct: bool
    outputs: tuple[Output | Star, ...]
    sources: tuple[FromItem, ...]
    where: Expr | None
    group_by: tuple[Expr, ...]
    having: Expr | None
    order_by: tuple[OrderItem, ...]
    limit: Expr | None
    offset: Expr | None


@dataclass(frozen=True)
class Insert:
    table: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Expr, ...], ...] | Select


@dataclass(frozen=True)
class Update:
    table: str
    assignments: tuple[tuple[str, Expr], ...]
    where: Expr | None


@dataclass(frozen=True)
class Delete:
    table: str
    where: Expr | None


@dataclass(frozen=True)
class References:
    table: str
    column: str
    on_delete: str
    deferred: bool


@dataclass(frozen=True)
class ColumnDefinition:
    name: str
    type: Type
    collation: Collation
    not_null: bool
    default: Value
    references: References | None


@dataclass(frozen=True)
class KeyDefinition:
    columns: tuple[str, ...]
    primary: bool


@dataclass(frozen=True)
class CheckDefinition:
    expr: Expr
    text: str


@dataclass(frozen=True)
class CreateTable:
    name: str
    columns: tuple[ColumnDefinition, ...]
    keys: tuple[KeyDefinition, ...]
    checks: tuple[CheckDefinition, ...]
    text: str


@dataclass(frozen=True)
class IndexedColumn:
    name: str
    collation: Collation | None


@dataclass(frozen=True)
class CreateIndex:
    name: str
    table: str
    columns: tuple[IndexedColumn, ...]
    unique: bool
    where: Expr | None
    text: str


@dataclass(frozen=True)
class CreateView:
    name: str
    query: Select
    text: str


@dataclass(frozen=True)
class Drop:
    kind: str
    name: str


@dataclass(frozen=True)
class Control:
    """`action` is begin, commit, rollback, savepoint, release or rollback to."""

    action: str
    name: str | None = None


Plannable = Select | Insert | Update | Delete
Statement = Plannable | CreateTable | CreateIndex | CreateView | Drop | Control
