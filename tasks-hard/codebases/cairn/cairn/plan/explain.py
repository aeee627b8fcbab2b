"""Plans as text."""

from collections.abc import Iterator

from .dependencies import subqueries
from .nodes import Derived, Filter, Group, HashJoin, LoopJoin, Node, Query, Scan, Seek, Sort, inputs


def explain(query: Query) -> str:
    return "\n".join(_lines(query, 0))


def _lines(node: Node | Query, depth: int) -> Iterator[str]:
    yield "  " * depth + _label(node)
    for child in (*inputs(node), *subqueries(node)):
        yield from _lines(child, depth + 1)


def _label(node: Node | Query) -> str:
    match node:
        case Query():
            return f"select {'distinct ' * node.distinct}{', '.join(node.names)}"
        case Scan():
            return f"scan {node.table.name}"
        case Seek():
            return f"seek {node.table.name} by {node.index.name}{' backward' * node.backward}"
        case Derived():
            return "subquery"
        case Filter():
            return f"filter ({len(node.conditions)})"
        case LoopJoin():
            return f"{'left ' * node.outer}loop join"
        case HashJoin():
            return f"{'left ' * node.outer}hash join"
        case Group():
            return "group in order" if node.streaming else "group"
        case Sort():
            return "sort"
    return "one row"
