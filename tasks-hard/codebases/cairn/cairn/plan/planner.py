"""From a block to a plan."""

from dataclasses import replace

from ..storage.table import Table
from .access import Path, paths
from .blocks import Aggregate, Block, Term
from .expressions import Expr, Subquery, conjuncts, map_children
from .joins import conditions_by_source, join
from .nodes import Derived, Group, Node, Query, Seek, Single, Sort, filtered
from .nulls import may_be_null
from .ordering import Order, direction, is_clustered, order_of
from .rewrite import rewrite
from .simplify import simplify


def plan_block(block: Block) -> Query:
    """The block is rewritten in place, and keeps its meaning."""
    _prepare_block(block)
    rewrite(block)
    node, order = _plan_from(block)
    grouping = block.grouping
    if grouping:
        streaming = bool(grouping.keys) and is_clustered(order, grouping.keys)
        node = Group(node, grouping.id, tuple(grouping.keys), tuple(grouping.aggregates), streaming)
        node = filtered(node, grouping.having)
    if block.order and (grouping or direction(order, block.order) is None):
        node = Sort(node, tuple(block.order))
    return Query(node, tuple(block.outputs), tuple(block.names), block.distinct, block.limit, block.offset)


def prepare(expr: Expr) -> Expr:
    """Simplifies an expression, and plans the subqueries in it."""
    return _plan_subqueries(simplify(expr))


def _plan_subqueries(expr: Expr) -> Expr:
    expr = map_children(expr, _plan_subqueries)
    if isinstance(expr, Subquery) and isinstance(expr.body, Block):
        return replace(expr, body=plan_block(expr.body))
    return expr


def _prepare_block(block: Block) -> None:
    block.where = _prepare_conditions(block.where)
    for source in block.sources:
        source.on = _prepare_conditions(source.on)
    if block.grouping:
        block.grouping.keys = _prepare_terms(block.grouping.keys)
        block.grouping.aggregates = [_prepare_aggregate(each) for each in block.grouping.aggregates]
        block.grouping.having = _prepare_conditions(block.grouping.having)
    block.outputs = _prepare_terms(block.outputs)
    block.order = _prepare_terms(block.order)
    block.limit = block.limit and prepare(block.limit)
    block.offset = block.offset and prepare(block.offset)


def _prepare_conditions(conditions: list[Expr]) -> list[Expr]:
    return [part for condition in conditions for part in conjuncts(prepare(condition))]


def _prepare_terms(terms: list[Term]) -> list[Term]:
    return [replace(term, expr=prepare(term.expr)) for term in terms]


def _prepare_aggregate(aggregate: Aggregate) -> Aggregate:
    if aggregate.argument is None:
        return aggregate
    if aggregate.name == "count" and not aggregate.distinct and not may_be_null(aggregate.argument.expr):
        return replace(aggregate, argument=None)
    return replace(aggregate, argument=_prepare_terms([aggregate.argument])[0])


def _plan_from(block: Block) -> tuple[Node, Order]:
    if not block.sources:
        return filtered(Single(), block.where), order_of(Single(), block)
    placed = conditions_by_source(block)
    first, *others = block.sources
    if isinstance(first.relation, Table):
        candidates = paths(first, first.relation, placed[first.id])
        path = max(candidates, key=lambda each: (each.score, _saves_work(each, block)))
        start, remaining = path.node, path.remaining
    else:
        start, remaining = Derived(first.id, plan_block(first.relation)), placed[first.id]
    order = order_of(start, block)
    if isinstance(start, Seek) and not block.grouping and direction(order, block.order) == "backward":
        start = replace(start, backward=True)
    node = filtered(start, remaining)
    earlier = {first.id}
    for source in others:
        node = join(node, earlier, source, placed[source.id], plan_block)
        earlier = earlier | {source.id}
    return node, order


def _saves_work(path: Path, block: Block) -> bool:
    """Whether the path's order spares the query a sort, or a table of groups."""
    order = order_of(path.node, block)
    if block.grouping:
        return is_clustered(order, block.grouping.keys)
    return direction(order, block.order) is not None
