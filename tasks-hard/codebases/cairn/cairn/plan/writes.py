"""Plans for INSERT, UPDATE and DELETE."""

from dataclasses import dataclass

from ..errors import SchemaError
from ..sql import ast
from ..storage.catalog import Catalog
from ..storage.table import Table
from .binder import Binder
from .expressions import Expr
from .nodes import Node, Query
from .planner import plan_block, prepare
from .scope import Scope


@dataclass(frozen=True)
class InsertPlan:
    table: Table
    positions: tuple[int, ...]
    rows: tuple[tuple[Expr, ...], ...] | Query


@dataclass(frozen=True)
class UpdatePlan:
    table: Table
    source: int
    input: Node
    positions: tuple[int, ...]
    values: tuple[Expr, ...]


@dataclass(frozen=True)
class DeletePlan:
    table: Table
    source: int
    input: Node


Write = InsertPlan | UpdatePlan | DeletePlan


def plan_statement(statement: ast.Plannable, catalog: Catalog) -> Query | Write:
    binder = Binder(catalog)
    if isinstance(statement, ast.Select):
        return plan_block(binder.select(statement))
    table = catalog.table(statement.table)
    if isinstance(statement, ast.Insert):
        return _insert(statement, table, binder)
    block, scope = binder.target(table, statement.where)
    source, node = block.sources[0].id, plan_block(block).input
    if isinstance(statement, ast.Delete):
        return DeletePlan(table, source, node)
    positions = _positions(table, [name for name, _ in statement.assignments])
    values = tuple(prepare(binder.expression(expr, scope)) for _, expr in statement.assignments)
    return UpdatePlan(table, source, node, positions, values)


def _insert(statement: ast.Insert, table: Table, binder: Binder) -> InsertPlan:
    positions = _positions(table, list(statement.columns) or [column.name for column in table.schema.columns])
    if isinstance(statement.rows, ast.Select):
        rows = plan_block(binder.select(statement.rows))
        widths = [len(rows.outputs)]
    else:
        rows = tuple(tuple(prepare(binder.expression(expr, Scope())) for expr in row) for row in statement.rows)
        widths = [len(row) for row in rows]
    for width in widths:
        if width != len(positions):
            raise SchemaError(f"expected {len(positions)} values for {table.name}, got {width}")
    return InsertPlan(table, positions, rows)


def _positions(table: Table, names: list[str]) -> tuple[int, ...]:
    if len(set(names)) != len(names):
        raise SchemaError("a column is named twice")
    return tuple(table.schema.position(name) for name in names)
