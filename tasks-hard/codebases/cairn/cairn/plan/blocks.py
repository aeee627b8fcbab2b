"""A bound SELECT, before anything is decided about how to run it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..storage.table import Table
from ..values import Collation
from .expressions import Column, Expr, columns_of


@dataclass(frozen=True)
class Term:
    """An expression by which rows are ordered, grouped or told apart."""

    expr: Expr
    collation: Collation
    descending: bool = False


@dataclass(frozen=True)
class Aggregate:
    """`argument` is None for COUNT(*)."""

    name: str
    argument: Term | None
    distinct: bool


@dataclass
class Source:
    """An item of FROM. Only one that is LEFT JOINed has conditions of its own: the others' are in WHERE."""

    id: int
    alias: str
    relation: Table | Block
    outer: bool = False
    on: list[Expr] = field(default_factory=list)


@dataclass
class Grouping:
    """Groups are the rows of a source of their own: first the keys, and then the aggregates."""

    id: int
    keys: list[Term]
    aggregates: list[Aggregate] = field(default_factory=list)
    having: list[Expr] = field(default_factory=list)


@dataclass(eq=False)
class Block:
    sources: list[Source] = field(default_factory=list)
    where: list[Expr] = field(default_factory=list)
    grouping: Grouping | None = None
    outputs: list[Term] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    distinct: bool = False
    order: list[Term] = field(default_factory=list)
    limit: Expr | None = None
    offset: Expr | None = None

    def expressions(self) -> Iterator[Expr]:
        for source in self.sources:
            yield from source.on
        yield from self.where
        if self.grouping:
            yield from (key.expr for key in self.grouping.keys)
            yield from (each.argument.expr for each in self.grouping.aggregates if each.argument)
            yield from self.grouping.having
        yield from (term.expr for term in self.outputs + self.order)
        yield from (expr for expr in (self.limit, self.offset) if expr is not None)

    def outer_columns(self) -> tuple[Column, ...]:
        """The columns of enclosing queries that are used anywhere inside."""
        own = {source.id for source in self.sources}
        if self.grouping:
            own.add(self.grouping.id)
        used = [column for expr in self.expressions() for column in columns_of(expr)]
        for source in self.sources:
            if isinstance(source.relation, Block):
                used.extend(source.relation.outer_columns())
        return tuple(dict.fromkeys(column for column in used if column.source not in own))
