"""What names mean at one place in a query."""

from __future__ import annotations

from dataclasses import replace

from ..errors import SchemaError
from ..sql import ast
from ..storage.table import Table
from .blocks import Source
from .expressions import Column
from .nulls import may_be_null


def source_columns(source: Source) -> list[Column]:
    """The columns as the source itself yields them."""
    relation = source.relation
    if isinstance(relation, Table):
        return [
            Column(source.id, position, column.name, column.collation, column.nullable)
            for position, column in enumerate(relation.schema.columns)
        ]
    return [
        Column(source.id, position, name, term.collation, may_be_null(term.expr))
        for position, (name, term) in enumerate(zip(relation.names, relation.outputs))
    ]


class Scope:
    """The sources of one query. A name that none of them has is looked for in the enclosing query."""

    def __init__(self, parent: Scope | None = None) -> None:
        self.parent = parent
        self._columns: dict[str, list[Column]] = {}

    def add(self, source: Source) -> None:
        if source.alias in self._columns:
            raise SchemaError(f"{source.alias} is in FROM twice; give one an alias")
        columns = source_columns(source)
        if source.outer:
            columns = [replace(column, nullable=True) for column in columns]
        self._columns[source.alias] = columns

    def expand(self, star: ast.Star) -> list[Column]:
        if star.table is None and self._columns:
            return [column for columns in self._columns.values() for column in columns]
        if star.table not in self._columns:
            raise SchemaError(f"no such table: {star.table}" if star.table else "* needs a FROM")
        return self._columns[star.table]

    def resolve(self, name: ast.Name) -> Column:
        found = [
            column
            for alias, columns in self._columns.items()
            for column in columns
            if column.name == name.column and name.table in (None, alias)
        ]
        spelling = f"{name.table}.{name.column}" if name.table else name.column
        if len(found) > 1:
            raise SchemaError(f"{spelling} is ambiguous")
        if found:
            return found[0]
        if self.parent is None:
            raise SchemaError(f"no such column: {spelling}")
        return self.parent.resolve(name)
