"""The shape of a table."""

from collections.abc import Callable
from dataclasses import dataclass

from ..errors import SchemaError
from ..values import Collation, Row, Type, Value, coerce

#: A condition on one row. None stands for unknown.
RowTest = Callable[[Row], bool | None]


@dataclass(frozen=True)
class ColumnSchema:
    name: str
    type: Type
    collation: Collation
    nullable: bool
    default: Value


@dataclass(frozen=True)
class Check:
    text: str
    test: RowTest


@dataclass(frozen=True)
class ForeignKey:
    """Column `position` of `child` refers to column `target` of `parent`."""

    child: str
    position: int
    parent: str
    target: int
    collation: Collation
    on_delete: str
    deferred: bool


@dataclass(frozen=True)
class TableSchema:
    name: str
    columns: tuple[ColumnSchema, ...]

    def __post_init__(self) -> None:
        names = [column.name for column in self.columns]
        for name in names:
            if names.count(name) > 1:
                raise SchemaError(f"{self.name} has two columns named {name}")

    def position(self, name: str) -> int:
        for position, column in enumerate(self.columns):
            if column.name == name:
                return position
        raise SchemaError(f"no such column: {self.name}.{name}")

    def defaults(self) -> Row:
        return tuple(column.default for column in self.columns)

    def assign(self, row: Row, positions: tuple[int, ...], values: Row) -> Row:
        """The row with those values put in, each converted to its column's type."""
        cells = list(row)
        for position, value in zip(positions, values):
            column = self.columns[position]
            cells[position] = coerce(value, column.type, f"{self.name}.{column.name}")
        return tuple(cells)
