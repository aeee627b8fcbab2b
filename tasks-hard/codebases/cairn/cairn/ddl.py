"""CREATE and DROP."""

from .errors import SchemaError
from .plan.binder import Binder
from .plan.expressions import Expr
from .run.constraints import check_unique
from .run.evaluate import row_test
from .sql import ast
from .storage.catalog import Catalog, View
from .storage.index import Index, IndexColumn
from .storage.journal import Journal
from .storage.schema import Check, ColumnSchema, ForeignKey, TableSchema
from .storage.table import Table
from .values import coerce


def apply(statement: ast.Statement, catalog: Catalog, journal: Journal) -> None:
    match statement:
        case ast.CreateTable():
            _create_table(statement, catalog, journal)
        case ast.CreateIndex():
            _create_index(statement, catalog, journal)
        case ast.CreateView():
            _create_view(statement, catalog, journal)
        case ast.Drop(kind="table"):
            _drop_table(catalog.table(statement.name), catalog, journal)
        case ast.Drop(kind="index"):
            _drop_index(statement.name, catalog, journal)
        case ast.Drop(kind="view"):
            view = catalog.view(statement.name)
            catalog.remove_view(view)
            journal.on_undo(lambda: catalog.add_view(view))


def _create_table(statement: ast.CreateTable, catalog: Catalog, journal: Journal) -> None:
    primary = [key for key in statement.keys if key.primary]
    if len(primary) > 1:
        raise SchemaError(f"{statement.name} has more than one primary key")
    required = primary[0].columns if primary else ()
    columns = tuple(
        ColumnSchema(
            column.name,
            column.type,
            column.collation,
            nullable=not column.not_null and column.name not in required,
            default=coerce(column.default, column.type, column.name),
        )
        for column in statement.columns
    )
    table = Table(TableSchema(statement.name, columns), statement.text)
    for count, key in enumerate(statement.keys, 1):
        parts = tuple(_index_column(table, ast.IndexedColumn(name, None)) for name in key.columns)
        table.attach(Index(f"{table.name}#{count}", parts, unique=True))
    for condition in statement.checks:
        table.checks.append(Check(condition.text, row_test(_condition(condition.expr, table, catalog))))
    catalog.add_table(table)
    journal.on_undo(lambda: catalog.remove_table(table))
    for column in statement.columns:
        if column.references:
            table.foreign_keys.append(_foreign_key(table, column.name, column.references, catalog))


def _foreign_key(child: Table, name: str, clause: ast.References, catalog: Catalog) -> ForeignKey:
    parent = catalog.table(clause.table)
    position = child.schema.position(name)
    target = parent.schema.position(clause.column)
    collation = parent.schema.columns[target].collation
    if not any(index.implicit and index.columns == (IndexColumn(target, collation),) for index in parent.indexes):
        raise SchemaError(f"{parent.name}.{clause.column} is neither a primary key nor declared unique")
    if clause.on_delete == "set null" and not child.schema.columns[position].nullable:
        raise SchemaError(f"{child.name}.{name} can't be set to NULL")
    return ForeignKey(child.name, position, parent.name, target, collation, clause.on_delete, clause.deferred)


def _create_index(statement: ast.CreateIndex, catalog: Catalog, journal: Journal) -> None:
    table = catalog.table(statement.table)
    columns = tuple(_index_column(table, column) for column in statement.columns)
    index = Index(statement.name, columns, statement.unique, statement.text)
    if statement.where is not None:
        condition = _condition(statement.where, table, catalog)
        index.restrict(condition, row_test(condition))
    catalog.add_index(table, index)
    journal.on_undo(lambda: catalog.remove_index(table, index))
    if index.unique:
        for _, row in table.scan():
            check_unique(table, index, row)


def _create_view(statement: ast.CreateView, catalog: Catalog, journal: Journal) -> None:
    names = Binder(catalog).select(statement.query).names
    if len(set(names)) != len(names):
        raise SchemaError(f"the columns of {statement.name} need different names")
    view = View(statement.name, statement.query, statement.text)
    catalog.add_view(view)
    journal.on_undo(lambda: catalog.remove_view(view))


def _drop_table(table: Table, catalog: Catalog, journal: Journal) -> None:
    for key in catalog.references_to(table):
        if key.child != table.name:
            raise SchemaError(f"{key.child} refers to {table.name}")
    catalog.remove_table(table)
    journal.on_undo(lambda: catalog.add_table(table))


def _drop_index(name: str, catalog: Catalog, journal: Journal) -> None:
    table, index = catalog.index(name)
    catalog.remove_index(table, index)
    journal.on_undo(lambda: catalog.add_index(table, index))


def _index_column(table: Table, column: ast.IndexedColumn) -> IndexColumn:
    position = table.schema.position(column.name)
    return IndexColumn(position, column.collation or table.schema.columns[position].collation)


def _condition(expr: ast.Expr, table: Table, catalog: Catalog) -> Expr:
    for node in ast.walk(expr):
        if isinstance(node, ast.Parameter | ast.Subquery):
            raise SchemaError("a condition in the schema can't hold a parameter or a subquery")
    return Binder(catalog).row_condition(expr, table)
