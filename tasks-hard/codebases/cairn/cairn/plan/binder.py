"""Resolves the names in a statement, and decides the collation of everything that compares."""

from itertools import count

from ..errors import SchemaError
from ..functions import AGGREGATES, check_call
from ..sql import ast
from ..storage.catalog import Catalog
from ..storage.table import Table
from ..values import Collation
from .blocks import Aggregate, Block, Grouping, Source, Term
from .expressions import MIRRORED, Call, Column, Compare, Const, Expr, Op, Param, Subquery, conjuncts
from .grouping import aggregate_column, over_groups
from .scope import Scope
from .simplify import simplify

#: The source that stands for the row in a CHECK or in the condition of an index.
ROW = 0


class Binder:
    """Binds one statement."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._ids = count(ROW + 1)
        self._open_views: list[str] = []

    def row_condition(self, expr: ast.Expr, table: Table) -> Expr:
        scope = Scope()
        scope.add(Source(ROW, table.name, table))
        return simplify(self.expression(expr, scope), trust_schema=False)

    def target(self, table: Table, where: ast.Expr | None) -> tuple[Block, Scope]:
        """The rows that an UPDATE or DELETE is about."""
        source = Source(next(self._ids), table.name, table)
        scope = Scope()
        scope.add(source)
        return Block([source], self._conditions(where, scope)), scope

    def select(self, query: ast.Select, parent: Scope | None = None) -> Block:
        block = Block(distinct=query.distinct)
        scope = Scope(parent)
        for item in query.sources:
            source = Source(next(self._ids), item.alias, self._relation(item.relation, parent), item.outer)
            scope.add(source)
            block.sources.append(source)
            (source.on if item.outer else block.where).extend(self._conditions(item.on, scope))
        block.where += self._conditions(query.where, scope)
        if _is_grouped(query):
            block.grouping = Grouping(next(self._ids), [self._term(key, scope) for key in query.group_by])
            block.grouping.having = self._conditions(query.having, scope, block.grouping)
        self._outputs(query, block, scope)
        block.order = [self._order_term(item, block, scope) for item in query.order_by]
        block.limit = query.limit and self.expression(query.limit, Scope())
        block.offset = query.offset and self.expression(query.offset, Scope())
        return over_groups(block)

    def _relation(self, relation: str | ast.Select, parent: Scope | None) -> Table | Block:
        if isinstance(relation, ast.Select):
            return self.select(relation, parent)
        if relation not in self._catalog.views:
            return self._catalog.table(relation)
        if relation in self._open_views:
            raise SchemaError(f"the view {relation} is defined by itself")
        self._open_views.append(relation)
        block = self.select(self._catalog.view(relation).query)
        self._open_views.pop()
        return block

    def _outputs(self, query: ast.Select, block: Block, scope: Scope) -> None:
        for output in query.outputs:
            if isinstance(output, ast.Star):
                for column in scope.expand(output):
                    block.outputs.append(Term(column, column.collation))
                    block.names.append(column.name)
            else:
                block.outputs.append(self._term(output.expr, scope, block.grouping))
                block.names.append(output.name)

    def _order_term(self, item: ast.OrderItem, block: Block, scope: Scope) -> Term:
        expr = item.expr
        if isinstance(expr, ast.Literal) and isinstance(expr.value, int):
            if not 1 <= expr.value <= len(block.outputs):
                raise SchemaError(f"there is no output column {expr.value}")
            term = block.outputs[expr.value - 1]
        elif isinstance(expr, ast.Name) and expr.table is None and expr.column in block.names:
            term = block.outputs[block.names.index(expr.column)]
        else:
            term = self._term(expr, scope, block.grouping)
        if block.distinct and all(term.expr != output.expr for output in block.outputs):
            raise SchemaError("with DISTINCT, ORDER BY may use only the output columns")
        return Term(term.expr, term.collation, item.descending)

    def _conditions(self, expr: ast.Expr | None, scope: Scope, grouping: Grouping | None = None) -> list[Expr]:
        return [] if expr is None else conjuncts(self.expression(expr, scope, grouping))

    def _term(self, expr: ast.Expr, scope: Scope, grouping: Grouping | None = None) -> Term:
        bound = self.expression(expr, scope, grouping)
        if isinstance(expr, ast.Collate):
            return Term(bound, expr.collation)
        return Term(bound, bound.collation if isinstance(bound, Column) else Collation.BINARY)

    def expression(self, expr: ast.Expr, scope: Scope, grouping: Grouping | None = None) -> Expr:
        """Aggregates are allowed only with a `grouping`, to which they are added."""
        match expr:
            case ast.Literal(value):
                return Const(value)
            case ast.Parameter(position):
                return Param(position)
            case ast.Name():
                return scope.resolve(expr)
            case ast.Collate(operand):
                return self.expression(operand, scope, grouping)
            case ast.Subquery():
                return self._subquery(expr, scope, grouping)
            case ast.Call(name) if name in AGGREGATES:
                return self._aggregate(expr, scope, grouping)
        terms = [self._term(arg, scope, grouping) for arg in expr.args]
        args = tuple(term.expr for term in terms)
        if isinstance(expr, ast.Call):
            check_call(expr.name, len(args), expr.distinct)
            return Op("coalesce", args) if expr.name == "coalesce" else Call(expr.name, args)
        if expr.op == "in":
            return Compare("in", args, terms[0].collation)
        if expr.op in MIRRORED:
            return Compare(expr.op, args, _common_collation(expr.args, terms))
        return Op(expr.op, args)

    def _aggregate(self, call: ast.Call, scope: Scope, grouping: Grouping | None) -> Expr:
        if grouping is None:
            raise SchemaError(f"{call.name.upper()} is not allowed here")
        if len(call.args) > 1:
            raise SchemaError(f"{call.name.upper()} takes one argument")
        argument = self._term(call.args[0], scope) if call.args else None
        return aggregate_column(grouping, Aggregate(call.name, argument, call.distinct))

    def _subquery(self, expr: ast.Subquery, scope: Scope, grouping: Grouping | None) -> Expr:
        block = self.select(expr.query, scope)
        if expr.kind != "exists" and len(block.outputs) != 1:
            raise SchemaError("this subquery must have one column")
        if expr.operand is None:
            return Subquery(expr.kind, block, (), block.outer_columns(), Collation.BINARY)
        operand = self._term(expr.operand, scope, grouping)
        collation = _common_collation((expr.operand,), [operand, block.outputs[0]])
        return Subquery(expr.kind, block, (operand.expr,), block.outer_columns(), collation)


def _common_collation(written: tuple[ast.Expr, ...], terms: list[Term]) -> Collation:
    for expr in written:
        if isinstance(expr, ast.Collate):
            return expr.collation
    if any(term.collation is Collation.NOCASE for term in terms):
        return Collation.NOCASE
    return Collation.BINARY


def _is_grouped(query: ast.Select) -> bool:
    if query.group_by or query.having:
        return True
    exprs = [item.expr for item in query.outputs + query.order_by if not isinstance(item, ast.Star)]
    return any(isinstance(node, ast.Call) and node.name in AGGREGATES for expr in exprs for node in ast.walk(expr))
