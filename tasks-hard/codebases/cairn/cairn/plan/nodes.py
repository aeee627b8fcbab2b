"""Plans. `run.operators` says what each node does."""

from __future__ import annotations

from dataclasses import dataclass

from ..storage.index import Index
from ..storage.table import Table
from ..values import Collation
from .blocks import Aggregate, Term
from .expressions import Expr


@dataclass(frozen=True)
class Single:
    """One row with no columns, for a query without FROM."""


@dataclass(frozen=True)
class Scan:
    source: int
    table: Table


@dataclass(frozen=True)
class Limit:
    value: Expr
    inclusive: bool


@dataclass(frozen=True)
class Seek:
    """Reads an index: `equal` fixes its first columns, and `among` or the limits narrow the next."""

    source: int
    table: Table
    index: Index
    equal: tuple[Expr, ...] = ()
    among: tuple[Expr, ...] = ()
    low: Limit | None = None
    high: Limit | None = None
    backward: bool = False


@dataclass(frozen=True)
class Derived:
    source: int
    query: Query


@dataclass(frozen=True)
class Filter:
    input: Node
    conditions: tuple[Expr, ...]


@dataclass(frozen=True)
class LoopJoin:
    """Runs `right` for each row of `left`, whose columns it may use."""

    left: Node
    right: Node
    source: int
    outer: bool


@dataclass(frozen=True)
class JoinKey:
    left: Expr
    right: Expr
    collation: Collation


@dataclass(frozen=True)
class HashJoin:
    """Runs `right` once. Pairs with equal keys match if they also meet the conditions."""

    left: Node
    right: Node
    source: int
    outer: bool
    keys: tuple[JoinKey, ...]
    conditions: tuple[Expr, ...]


@dataclass(frozen=True)
class Group:
    """With `streaming`, the rows of each group arrive together, and only one group is held at a time."""

    input: Node
    source: int
    keys: tuple[Term, ...]
    aggregates: tuple[Aggregate, ...]
    streaming: bool


@dataclass(frozen=True)
class Sort:
    input: Node
    terms: tuple[Term, ...]


Node = Single | Scan | Seek | Derived | Filter | LoopJoin | HashJoin | Group | Sort


@dataclass(frozen=True, eq=False)
class Query:
    input: Node
    outputs: tuple[Term, ...]
    names: tuple[str, ...]
    distinct: bool
    limit: Expr | None
    offset: Expr | None


def filtered(node: Node, conditions: list[Expr]) -> Node:
    return Filter(node, tuple(conditions)) if conditions else node


def inputs(node: Node | Query) -> tuple[Node | Query, ...]:
    match node:
        case LoopJoin() | HashJoin():
            return (node.left, node.right)
        case Filter() | Group() | Sort() | Query():
            return (node.input,)
        case Derived():
            return (node.query,)
    return ()
