"""Runs the nodes of a plan. Rows are pulled one at a time, so LIMIT stops the work below it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ..errors import DataError
from ..plan.expressions import Expr
from ..plan.nodes import Derived, Filter, Group, HashJoin, LoopJoin, Node, Query, Scan, Seek, Sort
from ..values import NULL_KEY, Key, Row, key_of
from .context import Context, Env
from .evaluate import evaluate, holds, keys_of
from .groups import group
from .scans import scan, seek


def run_query(query: Query, context: Context, env: Env) -> Iterator[Row]:
    rows: Iterator[Row] = (
        tuple(evaluate(term.expr, context, row) for term in query.outputs) for row in run(query.input, context, env)
    )
    if query.distinct:
        rows = _distinct(query, rows)
    if query.limit is None:
        return rows
    start = 0 if query.offset is None else _count(query.offset, context)
    return islice(rows, start, start + _count(query.limit, context))


def run(node: Node, context: Context, env: Env) -> Iterator[Env]:
    """Yields `env` with the node's sources added, once for each row."""
    match node:
        case Scan():
            return scan(node, context, env)
        case Seek():
            return seek(node, context, env)
        case Derived():
            return ({**env, node.source: row} for row in run_query(node.query, context, env))
        case Filter():
            return (row for row in run(node.input, context, env) if holds(node.conditions, context, row))
        case LoopJoin():
            return _loop_join(node, context, env)
        case HashJoin():
            return _hash_join(node, context, env)
        case Group():
            return group(node, run(node.input, context, env), context, env)
        case Sort():
            return _sort(node, context, env)
    return iter([env])


def _loop_join(node: LoopJoin, context: Context, env: Env) -> Iterator[Env]:
    for left in run(node.left, context, env):
        yield from _padded(node, left, run(node.right, context, left))


def _hash_join(node: HashJoin, context: Context, env: Env) -> Iterator[Env]:
    buckets = None
    for left in run(node.left, context, env):
        if buckets is None:
            buckets = _buckets(node, context, env)
        key = tuple(key_of(evaluate(each.left, context, left), each.collation) for each in node.keys)
        pairs = ({**left, node.source: right} for right in buckets.get(key, ()))
        yield from _padded(node, left, (pair for pair in pairs if holds(node.conditions, context, pair)))


def _buckets(node: HashJoin, context: Context, env: Env) -> dict[tuple[Key, ...], list[Row | None]]:
    buckets: dict[tuple[Key, ...], list[Row | None]] = {}
    for right in run(node.right, context, env):
        key = tuple(key_of(evaluate(each.right, context, right), each.collation) for each in node.keys)
        if NULL_KEY not in key:
            buckets.setdefault(key, []).append(right[node.source])
    return buckets


def _padded(node: LoopJoin | HashJoin, left: Env, matches: Iterable[Env]) -> Iterator[Env]:
    matched = False
    for row in matches:
        matched = True
        yield row
    if node.outer and not matched:
        yield {**left, node.source: None}


def _sort(node: Sort, context: Context, env: Env) -> Iterator[Env]:
    keyed = [(keys_of(node.terms, context, row), row) for row in run(node.input, context, env)]
    context.rows_sorted += len(keyed)
    for position in reversed(range(len(node.terms))):
        keyed.sort(key=lambda pair: pair[0][position], reverse=node.terms[position].descending)
    yield from (row for _, row in keyed)


def _distinct(query: Query, rows: Iterable[Row]) -> Iterator[Row]:
    seen = set()
    for row in rows:
        key = tuple(key_of(value, term.collation) for value, term in zip(row, query.outputs))
        if key not in seen:
            seen.add(key)
            yield row


def _count(expr: Expr, context: Context) -> int:
    value = evaluate(expr, context, {})
    if not isinstance(value, int) or value < 0:
        raise DataError(f"LIMIT and OFFSET need a whole number that isn't negative, got {value!r}")
    return value
