"""Which tables a plan can read."""

from collections.abc import Iterator

from ..storage.table import Table
from .expressions import Expr, Subquery, walk
from .nodes import Filter, Group, HashJoin, Node, Query, Scan, Seek, Sort, inputs


def tables_read(node: Node | Query) -> set[Table]:
    tables = {node.table} if isinstance(node, Scan | Seek) else set()
    for child in (*inputs(node), *subqueries(node)):
        tables |= tables_read(child)
    return tables


def subqueries(node: Node | Query) -> list[Query]:
    """The plans of the subqueries that the node itself evaluates."""
    return [part.body for expr in _expressions(node) for part in walk(expr) if isinstance(part, Subquery)]


def _expressions(node: Node | Query) -> Iterator[Expr]:
    match node:
        case Seek():
            yield from node.equal + node.among
            yield from (limit.value for limit in (node.low, node.high) if limit)
        case Filter():
            yield from node.conditions
        case HashJoin():
            yield from (side for key in node.keys for side in (key.left, key.right))
            yield from node.conditions
        case Group():
            yield from (key.expr for key in node.keys)
            yield from (each.argument.expr for each in node.aggregates if each.argument)
        case Sort():
            yield from (term.expr for term in node.terms)
        case Query():
            yield from (term.expr for term in node.outputs)
            yield from (expr for expr in (node.limit, node.offset) if expr is not None)
