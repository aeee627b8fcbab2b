"""The changes of one statement, and all that follows from them."""

from collections import deque

from ..storage.catalog import Catalog
from ..storage.journal import Journal
from ..storage.schema import ForeignKey
from ..storage.table import Table
from ..values import Row, Value
from .constraints import check_row, check_unique
from .references import PendingChecks


class Writer:
    """Rows are written at once. Constraints are checked by `finish`, so they may be broken in between."""

    def __init__(self, catalog: Catalog, journal: Journal, deferred: PendingChecks) -> None:
        self._catalog = catalog
        self._journal = journal
        self._deferred = deferred
        self._immediate = PendingChecks()
        self._written: list[tuple[Table, int]] = []

    def insert(self, table: Table, row: Row) -> None:
        self._write(table, table.new_id(), row)
        for key in table.foreign_keys:
            self._check_later(key, row[key.position])

    def update(self, table: Table, rowid: int, row: Row) -> None:
        old = table.get(rowid)
        self._write(table, rowid, row)
        for key in table.foreign_keys:
            if row[key.position] != old[key.position]:
                self._check_later(key, row[key.position])
        for key in self._catalog.references_to(table):
            if row[key.target] != old[key.target]:
                self._check_later(key, old[key.target])

    def delete(self, table: Table, rowids: list[int]) -> None:
        queue = deque((table, rowid) for rowid in rowids)
        while queue:
            table, rowid = queue.popleft()
            old = table.get(rowid)
            if old is None:
                continue
            self._write(table, rowid, None)
            for key in self._catalog.references_to(table):
                queue.extend(self._release(key, old[key.target]))

    def finish(self) -> None:
        for table, rowid in self._written:
            row = table.get(rowid)
            if row is None:
                continue
            check_row(table, row)
            for index in table.indexes:
                if index.unique:
                    check_unique(table, index, row)
        self._immediate.verify(self._catalog)

    def _release(self, key: ForeignKey, value: Value) -> list[tuple[Table, int]]:
        """Deals with the rows that refer to a deleted one. Returns those that must be deleted too."""
        if value is None:
            return []
        if key.on_delete == "no action":
            self._check_later(key, value)
            return []
        child = self._catalog.table(key.child)
        rowids = child.matching(key.position, value, key.collation)
        if key.on_delete == "cascade":
            return [(child, rowid) for rowid in rowids]
        for rowid in rowids:
            self.update(child, rowid, child.schema.assign(child.get(rowid), (key.position,), (None,)))
        return []

    def _write(self, table: Table, rowid: int, row: Row | None) -> None:
        self._journal.write(table, rowid, row)
        self._written.append((table, rowid))

    def _check_later(self, key: ForeignKey, value: Value) -> None:
        if value is not None:
            (self._deferred if key.deferred else self._immediate).add(key, value)
