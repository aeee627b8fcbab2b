"""Constraints within one table."""

from ..errors import ConstraintError
from ..storage.index import Index
from ..storage.table import Table
from ..values import NULL_KEY, Row, literal


def check_row(table: Table, row: Row) -> None:
    for column, value in zip(table.schema.columns, row):
        if value is None and not column.nullable:
            raise ConstraintError(f"{table.name}.{column.name} can't be NULL")
    for check in table.checks:
        if check.test(row) is False:
            raise ConstraintError(f"a row of {table.name} fails CHECK ({check.text})")


def check_unique(table: Table, index: Index, row: Row) -> None:
    """The row must be in the table already. A key with a NULL in it is like no other."""
    key = index.entry(row)
    if key is None or NULL_KEY in key:
        return
    if len(index.find(key)) > 1:
        names = ", ".join(table.schema.columns[column.position].name for column in index.columns)
        values = ", ".join(literal(row[column.position]) for column in index.columns)
        raise ConstraintError(f"{table.name} already has ({names}) = ({values})")
