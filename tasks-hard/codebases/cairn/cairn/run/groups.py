"""GROUP BY and aggregates."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ..functions import AGGREGATES
from ..plan.blocks import Aggregate
from ..plan.nodes import Group
from ..values import Key, Value, key_of
from .context import Context, Env
from .evaluate import evaluate, keys_of


def group(node: Group, rows: Iterable[Env], context: Context, env: Env) -> Iterator[Env]:
    for members in _partition(node, rows, context):
        keys = [evaluate(key.expr, context, members[0]) for key in node.keys]
        totals = [_aggregate(each, members, context) for each in node.aggregates]
        yield {**env, node.source: (*keys, *totals)}


def _partition(node: Group, rows: Iterable[Env], context: Context) -> Iterable[list[Env]]:
    if not node.keys:
        return [list(rows)]
    if node.streaming:
        return (list(members) for _, members in groupby(rows, lambda row: keys_of(node.keys, context, row)))
    groups: dict[tuple[Key, ...], list[Env]] = {}
    for row in rows:
        groups.setdefault(keys_of(node.keys, context, row), []).append(row)
    return groups.values()


def _aggregate(aggregate: Aggregate, members: list[Env], context: Context) -> Value:
    argument = aggregate.argument
    if argument is None:
        return len(members)
    values = [value for row in members if (value := evaluate(argument.expr, context, row)) is not None]
    if aggregate.distinct:
        values = list({key_of(value, argument.collation): value for value in values}.values())
    return AGGREGATES[aggregate.name](values, argument.collation)
