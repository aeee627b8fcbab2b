"""The state of one execution."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field

from ..plan.nodes import Query
from ..values import Row

#: The current row of each source, by the source's number. None is the padding of a LEFT JOIN.
#: A table's row has its id appended.
Env = dict[int, Row | None]


@dataclass
class Context:
    parameters: Row
    #: Runs a subquery. It is passed in because operators and expressions call one another.
    run: Callable[[Query, Context, Env], Iterator[Row]]
    rows_read: int = 0
    rows_sorted: int = 0
    #: What subqueries gave. No table changes while a statement reads, so these last for the execution.
    answers: dict[Hashable, object] = field(default_factory=dict)
