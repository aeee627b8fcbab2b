"""A database as a script."""

from collections.abc import Iterator

from .storage.catalog import Catalog
from .storage.table import Table
from .values import literal


def dump(catalog: Catalog) -> str:
    statements = ["BEGIN"]
    tables = _parents_first(catalog)
    for table in tables:
        statements.append(table.definition)
        statements.extend(_rows(table))
        statements.extend(index.definition for index in table.indexes if not index.implicit)
    statements.extend(view.definition for view in catalog.views.values())
    statements.append("COMMIT")
    return "".join(f"{statement};\n" for statement in statements)


def _parents_first(catalog: Catalog) -> list[Table]:
    ordered: dict[str, Table] = {}

    def visit(table: Table) -> None:
        for key in table.foreign_keys:
            if key.parent != table.name and key.parent not in ordered:
                visit(catalog.table(key.parent))
        ordered.setdefault(table.name, table)

    for name in sorted(catalog.tables):
        visit(catalog.table(name))
    return list(ordered.values())


def _rows(table: Table) -> Iterator[str]:
    """One statement for the whole table, since its rows may refer to one another."""
    rows = ["(" + ", ".join(literal(value) for value in row) + ")" for _, row in table.scan()]
    if rows:
        yield f"INSERT INTO {table.name} VALUES\n  " + ",\n  ".join(rows)
