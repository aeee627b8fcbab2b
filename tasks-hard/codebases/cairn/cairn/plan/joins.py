"""Joins. They are made in the order in which they are written."""

from collections.abc import Callable

from ..storage.table import Table
from .access import Path, paths
from .blocks import Block, Source
from .expressions import Expr, comparisons, sources_of
from .nodes import Derived, HashJoin, JoinKey, LoopJoin, Node, Query, filtered


def conditions_by_source(block: Block) -> dict[int, list[Expr]]:
    """Gives each condition of WHERE to the last source that it uses, or else to the first."""
    ids = [source.id for source in block.sources]
    placed: dict[int, list[Expr]] = {each: [] for each in ids}
    for condition in block.where:
        used = sources_of(condition)
        placed[next((each for each in reversed(ids) if each in used), ids[0])].append(condition)
    return placed


def join(left: Node, earlier: set[int], source: Source, where: list[Expr], plan: Callable[[Block], Query]) -> Node:
    """`earlier` are the sources in `left`."""
    conditions, afterward = (source.on, where) if source.outer else (where, [])
    local = [condition for condition in conditions if not sources_of(condition) & earlier]
    linking = [condition for condition in conditions if sources_of(condition) & earlier]
    if isinstance(source.relation, Table):
        best = _best(paths(source, source.relation, conditions))
        alone = _best(paths(source, source.relation, local))
        if best.score > alone.score:
            probe = filtered(best.node, best.remaining)
            return filtered(LoopJoin(left, probe, source.id, source.outer), afterward)
        right = filtered(alone.node, alone.remaining)
    else:
        right = filtered(Derived(source.id, plan(source.relation)), local)
    keys, rest = _keys(linking, earlier, source)
    return filtered(HashJoin(left, right, source.id, source.outer, keys, rest), afterward)


def _best(candidates: list[Path]) -> Path:
    return max(candidates, key=lambda path: path.score)


def _keys(linking: list[Expr], earlier: set[int], source: Source) -> tuple[tuple[JoinKey, ...], tuple[Expr, ...]]:
    """The equalities with one side in each input, and the other conditions."""
    keys = []
    rest = list(linking)
    for condition, comparison in comparisons(linking):
        if comparison.op != "=":
            continue
        ours, theirs = comparison.args
        if source.id not in sources_of(ours) and not sources_of(theirs) & earlier:
            keys.append(JoinKey(ours, theirs, comparison.collation))
            rest.remove(condition)
    return tuple(keys), tuple(rest)
