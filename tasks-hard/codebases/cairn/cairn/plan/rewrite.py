"""Rewrites of a whole block that keep its rows."""

from .blocks import Block, Source
from .expressions import Column, Compare, Const, Expr, Param, comparisons, has_subquery, sources_of, substitute
from .nulls import rejects
from .scope import source_columns


def rewrite(block: Block) -> None:
    _reduce_outer_joins(block)
    block.where += _implied_constants(block.where)
    for source in block.sources:
        if isinstance(source.relation, Block):
            _push_down(block, source, source.relation)


def _reduce_outer_joins(block: Block) -> None:
    """A LEFT JOIN is a plain join if WHERE would discard every row that it pads with NULL.

    Its ON then joins WHERE, and may in turn reduce a join further to the left.
    """
    for source in reversed(block.sources):
        padded = set(source_columns(source))
        if source.outer and any(rejects(condition, padded) for condition in block.where):
            block.where += source.on
            source.outer, source.on = False, []


def _implied_constants(conditions: list[Expr]) -> list[Expr]:
    """From `a = b` and `b = 5` follows `a = 5`, which an index on `a` can serve."""
    equalities = [each for _, each in comparisons(conditions) if each.op == "=" and isinstance(each.args[0], Column)]
    known = [each for each in equalities if isinstance(each.args[1], Const | Param)]
    given = len(known)
    for fact in known:
        for link in equalities:
            if link.args[1] == fact.args[0] and link.collation is fact.collation:
                implied = Compare("=", (link.args[0], fact.args[1]), link.collation)
                if implied not in known:
                    known.append(implied)
    return known[given:]


def _push_down(block: Block, source: Source, inner: Block) -> None:
    """Moves conditions on a view or a subquery in FROM into it, where its tables' indexes can serve them."""
    if inner.grouping or inner.distinct or inner.limit is not None:
        return
    conditions = source.on if source.outer else block.where
    outputs = tuple(term.expr for term in inner.outputs)
    for condition in list(conditions):
        if sources_of(condition) == {source.id} and not has_subquery(condition):
            conditions.remove(condition)
            inner.where.append(substitute(condition, source.id, outputs))
