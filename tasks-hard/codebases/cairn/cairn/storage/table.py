"""The rows of one table."""

from collections.abc import Iterator

from ..values import Collation, Row, Value, key_of
from .index import Index, IndexColumn
from .schema import Check, ForeignKey, TableSchema


class Table:
    """Rows by id. Ids are never used twice, and users never see them."""

    def __init__(self, schema: TableSchema, definition: str) -> None:
        self.schema = schema
        self.definition = definition
        self.indexes: list[Index] = []
        self.checks: list[Check] = []
        self.foreign_keys: list[ForeignKey] = []
        #: Differs from every earlier value once the rows have changed.
        self.version = 0
        self._rows: dict[int, Row] = {}
        self._last_id = 0

    @property
    def name(self) -> str:
        return self.schema.name

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def get(self, rowid: int) -> Row | None:
        return self._rows.get(rowid)

    def scan(self) -> Iterator[tuple[int, Row]]:
        return iter(sorted(self._rows.items()))

    def put(self, rowid: int, row: Row | None) -> None:
        """Adds or replaces a row, or with None removes it."""
        old = self._rows.get(rowid)
        # A partial index's condition may raise, so every key is worked out before anything changes.
        moves = [(index, index.entry(old), index.entry(row)) for index in self.indexes]
        for index, before, after in moves:
            index.move(rowid, before, after)
        if row is None:
            self._rows.pop(rowid, None)
        else:
            self._rows[rowid] = row
        self.version += 1

    def attach(self, index: Index) -> None:
        index.load(self._rows.items())
        self.indexes.append(index)

    def detach(self, index: Index) -> None:
        self.indexes.remove(index)

    def matching(self, position: int, value: Value, collation: Collation) -> list[int]:
        """The ids of the rows that hold the value in a column."""
        key = key_of(value, collation)
        for index in self.indexes:
            if index.condition is None and index.columns[0] == IndexColumn(position, collation):
                return index.find((key,))
        return [rowid for rowid, row in self.scan() if key_of(row[position], collation) == key]
