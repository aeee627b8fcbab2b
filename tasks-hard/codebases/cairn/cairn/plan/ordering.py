"""When rows already come in the order that a query needs.

Joins keep the order of their left side, so the order of the first source is that of the whole FROM.
"""

from dataclasses import dataclass

from ..values import Collation
from .blocks import Block, Term
from .expressions import Column, Expr, comparisons, sources_of
from .nodes import Node, Seek

Sorted = tuple[Expr, Collation]


@dataclass(frozen=True)
class Order:
    """What is known of the rows that come from FROM and WHERE."""

    #: They ascend by these, or descend if the index is read backward.
    columns: tuple[Sorted, ...]
    #: These are the same in all of them.
    fixed: frozenset[Sorted]
    #: No two of them agree in all of `columns`.
    strict: bool


def order_of(first: Node, block: Block) -> Order:
    fixed = _fixed(block)
    if not isinstance(first, Seek):
        return Order((), fixed, strict=False)
    index = first.index
    columns = [(Column(first.source, column.position), column.collation) for column in index.columns]
    required = all(not first.table.schema.columns[column.position].nullable for column in index.columns)
    strict = index.unique and required and len(block.sources) == 1
    return Order(tuple(column for column in columns if column not in fixed), fixed, strict)


def _fixed(block: Block) -> frozenset[Sorted]:
    own = {source.id for source in block.sources}
    return frozenset(
        (each.args[0], each.collation)
        for _, each in comparisons(block.where)
        if each.op == "=" and not sources_of(each.args[1]) & own
    )


def direction(order: Order, terms: list[Term]) -> str | None:
    """Which way to read the rows so that they are sorted by the terms: forward, backward, or None if neither."""
    wanted = [term for term in terms if (term.expr, term.collation) not in order.fixed]
    if order.strict:
        wanted = wanted[: len(order.columns)]
    if tuple((term.expr, term.collation) for term in wanted) != order.columns[: len(wanted)]:
        return None
    if all(not term.descending for term in wanted):
        return "forward"
    return "backward" if all(term.descending for term in wanted) else None


def is_clustered(order: Order, keys: list[Term]) -> bool:
    """Whether rows that agree in the keys are next to one another."""
    wanted = {(key.expr, key.collation) for key in keys} - order.fixed
    return wanted == set(order.columns[: len(wanted)])
