"""Reading tables."""

from collections.abc import Iterator

from ..plan.nodes import Scan, Seek
from ..values import NULL_KEY, key_of
from .context import Context, Env
from .evaluate import evaluate


def scan(node: Scan, context: Context, env: Env) -> Iterator[Env]:
    for rowid, row in node.table.scan():
        context.rows_read += 1
        yield {**env, node.source: (*row, rowid)}


def seek(node: Seek, context: Context, env: Env) -> Iterator[Env]:
    rowids = _find(node, context, env)
    for rowid in reversed(rowids) if node.backward else rowids:
        row = node.table.get(rowid)
        if row is not None:
            context.rows_read += 1
            yield {**env, node.source: (*row, rowid)}


def _find(node: Seek, context: Context, env: Env) -> list[int]:
    """Nothing is equal to NULL, or above or below it, although the index holds it."""
    index = node.index
    prefix = tuple(
        key_of(evaluate(expr, context, env), column.collation) for expr, column in zip(node.equal, index.columns)
    )
    if NULL_KEY in prefix:
        return []
    if len(prefix) == len(index.columns):
        return index.find(prefix)
    collation = index.columns[len(prefix)].collation
    if node.among:
        keys = {key_of(evaluate(expr, context, env), collation) for expr in node.among} - {NULL_KEY}
        return [rowid for key in sorted(keys) for rowid in index.find((*prefix, key))]
    low, high = (
        limit and (key_of(evaluate(limit.value, context, env), collation), limit.inclusive)
        for limit in (node.low, node.high)
    )
    if any(bound and bound[0] == NULL_KEY for bound in (low, high)):
        return []
    return index.find(prefix, low, high)
