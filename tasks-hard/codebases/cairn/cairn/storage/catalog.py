"""Tables, indexes and views by name."""

from dataclasses import dataclass

from ..errors import SchemaError
from ..sql import ast
from .index import Index
from .schema import ForeignKey
from .table import Table


@dataclass(frozen=True)
class View:
    """A view is kept as it was written, and is bound anew by each statement that uses it."""

    name: str
    query: ast.Select
    definition: str


class Catalog:
    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}
        self.views: dict[str, View] = {}
        #: Goes up with each change of the schema.
        self.version = 0

    def table(self, name: str) -> Table:
        if name not in self.tables:
            raise SchemaError(f"{name} is a view" if name in self.views else f"no such table: {name}")
        return self.tables[name]

    def view(self, name: str) -> View:
        if name not in self.views:
            raise SchemaError(f"no such view: {name}")
        return self.views[name]

    def index(self, name: str) -> tuple[Table, Index]:
        for table in self.tables.values():
            for index in table.indexes:
                if index.name == name:
                    return table, index
        raise SchemaError(f"no such index: {name}")

    def references_to(self, parent: Table) -> list[ForeignKey]:
        return [key for table in self.tables.values() for key in table.foreign_keys if key.parent == parent.name]

    def add_table(self, table: Table) -> None:
        self._claim(table.name)
        self.tables[table.name] = table
        self.version += 1

    def remove_table(self, table: Table) -> None:
        del self.tables[table.name]
        self.version += 1

    def add_view(self, view: View) -> None:
        self._claim(view.name)
        self.views[view.name] = view
        self.version += 1

    def remove_view(self, view: View) -> None:
        del self.views[view.name]
        self.version += 1

    def add_index(self, table: Table, index: Index) -> None:
        self._claim(index.name)
        table.attach(index)
        self.version += 1

    def remove_index(self, table: Table, index: Index) -> None:
        table.detach(index)
        self.version += 1

    def _claim(self, name: str) -> None:
        indexes = (index.name for table in self.tables.values() for index in table.indexes)
        if name in self.tables or name in self.views or name in indexes:
            raise SchemaError(f"the name {name} is taken")
