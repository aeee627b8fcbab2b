"""The ways to read one table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..storage.index import Index, IndexColumn
from ..storage.table import Table
from .blocks import Source
from .expressions import Column, Compare, Expr, comparisons, sources_of
from .implication import is_usable
from .nodes import Limit, Scan, Seek


@dataclass(frozen=True)
class Path:
    node: Scan | Seek
    #: The conditions that the node doesn't see to itself.
    remaining: list[Expr]
    #: Higher for a path that is likely to read fewer rows. A scan has 0.
    score: int


def paths(source: Source, table: Table, conditions: list[Expr]) -> list[Path]:
    """The scan comes first. The conditions may use the sources to the left, and those of enclosing queries."""
    found = [Path(Scan(source.id, table), conditions, 0)]
    for index in table.indexes:
        if is_usable(index, source, conditions):
            found.append(_through(index, source, table, conditions))
    return found


def _through(index: Index, source: Source, table: Table, conditions: list[Expr]) -> Path:
    seek = Seek(source.id, table, index)
    remaining = list(conditions)
    for column in index.columns:
        offers = list(_offers(column, source, remaining))
        equality = _take(offers, remaining, "=")
        if equality:
            seek = replace(seek, equal=(*seek.equal, equality.args[1]))
            continue
        membership = _take(offers, remaining, "in")
        if membership:
            seek = replace(seek, among=membership.args[1:])
        else:
            low, high = _take(offers, remaining, ">", ">="), _take(offers, remaining, "<", "<=")
            seek = replace(seek, low=_limit(low), high=_limit(high))
        break
    return Path(seek, remaining, _score(seek))


def _offers(column: IndexColumn, source: Source, conditions: list[Expr]) -> Iterator[tuple[Expr, Compare]]:
    """The conditions that compare the column with values that are known before the table is read."""
    for condition, comparison in comparisons(conditions):
        subject, *values = comparison.args
        if subject != Column(source.id, column.position) or comparison.collation is not column.collation:
            continue
        if not any(source.id in sources_of(value) for value in values):
            yield condition, comparison


def _take(offers: list[tuple[Expr, Compare]], remaining: list[Expr], *ops: str) -> Compare | None:
    for condition, comparison in offers:
        if comparison.op in ops:
            remaining.remove(condition)
            return comparison
    return None


def _limit(comparison: Compare | None) -> Limit | None:
    return comparison and Limit(comparison.args[1], comparison.op.endswith("="))


def _score(seek: Seek) -> int:
    if seek.index.unique and len(seek.equal) == len(seek.index.columns):
        return 1000
    score = 10 * len(seek.equal) + 7 * bool(seek.among) + 3 * bool(seek.low) + 3 * bool(seek.high)
    return score + (seek.index.condition is not None)
