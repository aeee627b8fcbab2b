"""Ordered indexes."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..values import NULL_KEY, TOP_KEY, Collation, Key, Row, key_of
from .schema import RowTest

if TYPE_CHECKING:
    from ..plan.expressions import Expr

#: One end of a range, and whether it belongs to the range.
Bound = tuple[Key, bool]


@dataclass(frozen=True)
class IndexColumn:
    position: int
    collation: Collation


class Index:
    """Row ids, sorted by key and then by id. It may hold duplicates even if it is unique: see `run.constraints`."""

    def __init__(self, name: str, columns: tuple[IndexColumn, ...], unique: bool, definition: str = "") -> None:
        self.name = name
        self.columns = columns
        self.unique = unique
        self.definition = definition
        self.condition: Expr | None = None
        self._test: RowTest | None = None
        self._entries: list[tuple[tuple[Key, ...], int]] = []

    @property
    def implicit(self) -> bool:
        """Whether it stands for a key in the table's definition."""
        return not self.definition

    def restrict(self, condition: Expr, test: RowTest) -> None:
        """Makes this a partial index."""
        self.condition = condition
        self._test = test

    def admits(self, row: Row) -> bool:
        return self._test is None or self._test(row) is True

    def key(self, row: Row) -> tuple[Key, ...]:
        return tuple(key_of(row[column.position], column.collation) for column in self.columns)

    def load(self, rows: Iterable[tuple[int, Row]]) -> None:
        self._entries = sorted((self.key(row), rowid) for rowid, row in rows if self.admits(row))

    def entry(self, row: Row | None) -> tuple[Key, ...] | None:
        """The key under which the row is filed, if it is."""
        return self.key(row) if row is not None and self.admits(row) else None

    def move(self, rowid: int, old: tuple[Key, ...] | None, new: tuple[Key, ...] | None) -> None:
        if old == new:
            return
        if old is not None:
            at = bisect_left(self._entries, (old, rowid))
            if self._entries[at : at + 1] == [(old, rowid)]:
                del self._entries[at]
        if new is not None:
            insort(self._entries, (new, rowid))

    def find(self, prefix: tuple[Key, ...], low: Bound | None = None, high: Bound | None = None) -> list[int]:
        """The rows whose keys start with `prefix`, in order. The bounds are on the next column, and exclude NULL."""
        start, stop = prefix, (*prefix, TOP_KEY)
        if low or high:
            key, inclusive = low or (NULL_KEY, False)
            start = (*prefix, key) if inclusive else (*prefix, key, TOP_KEY)
        if high:
            key, inclusive = high
            stop = (*prefix, key, TOP_KEY) if inclusive else (*prefix, key)
        entries = self._entries[bisect_left(self._entries, (start,)) : bisect_left(self._entries, (stop,))]
        return [rowid for _, rowid in entries]
