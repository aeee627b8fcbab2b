"""Turns expressions over rows into expressions over groups."""

from dataclasses import replace

from ..errors import SchemaError
from .blocks import Aggregate, Block, Grouping
from .expressions import Column, Expr, Subquery, map_children
from .nulls import may_be_null


def aggregate_column(grouping: Grouping, aggregate: Aggregate) -> Column:
    """The column of a group that holds the aggregate. One that is written twice is computed once."""
    if aggregate not in grouping.aggregates:
        grouping.aggregates.append(aggregate)
    position = len(grouping.keys) + grouping.aggregates.index(aggregate)
    return Column(grouping.id, position, aggregate.name, nullable=aggregate.name != "count")


def over_groups(block: Block) -> Block:
    """Makes all that comes after GROUP BY refer to the groups' columns."""
    grouping = block.grouping
    if grouping is None:
        return block
    own = {source.id for source in block.sources}

    def lift(expr: Expr) -> Expr:
        for position, key in enumerate(grouping.keys):
            if key.expr == expr:
                name = expr.name if isinstance(expr, Column) else "key"
                return Column(grouping.id, position, name, key.collation, may_be_null(expr))
        if isinstance(expr, Column) and expr.source in own:
            raise SchemaError(f"{expr.name} must be in GROUP BY or in an aggregate")
        if isinstance(expr, Subquery) and any(column.source in own for column in expr.outer):
            raise SchemaError("a subquery over groups can't refer to the grouped rows")
        return map_children(expr, lift)

    grouping.having = [lift(condition) for condition in grouping.having]
    block.outputs = [replace(term, expr=lift(term.expr)) for term in block.outputs]
    block.order = [replace(term, expr=lift(term.expr)) for term in block.order]
    return block
