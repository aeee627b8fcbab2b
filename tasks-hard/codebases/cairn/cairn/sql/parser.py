"""The grammar of statements."""

from ..errors import ParseError
from ..values import Collation, Type
from . import ast
from .lexer import Token
from .queries import QueryParser


def parse(sql: str) -> tuple[ast.Statement, int]:
    """One statement, and the number of its parameters."""
    parser = _Parser(sql)
    statement = parser.statement()
    parser.accept(";")
    if parser.peek().kind != "end":
        raise parser.error("the end of the statement")
    return statement, parser.parameters


class _Parser(QueryParser):
    def statement(self) -> ast.Statement:
        first = self.peek()
        if self.sees("select"):
            return self.select()
        if self.accept("insert", "into"):
            return self._insert()
        if self.accept("update"):
            table = self.name()
            self.expect("set")
            return ast.Update(table, self.listed(self._assignment), self.clause("where"))
        if self.accept("delete", "from"):
            return ast.Delete(self.name(), self.clause("where"))
        if self.accept("create"):
            return self._create(first)
        for kind in ("table", "index", "view"):
            if self.accept("drop", kind):
                return ast.Drop(kind, self.name())
        return self._control()

    def _control(self) -> ast.Control:
        for action in ("rollback to", "savepoint", "release"):
            if self.accept(*action.split()):
                self.accept("savepoint")
                return ast.Control(action, self.name())
        for action in ("begin", "commit", "rollback"):
            if self.accept(action):
                return ast.Control(action)
        raise self.error("a statement")

    def _insert(self) -> ast.Insert:
        table = self.name()
        columns = self.bracketed(self.name) if self.sees("(") else ()
        if self.sees("select"):
            return ast.Insert(table, columns, self.select())
        self.expect("values")
        return ast.Insert(table, columns, self.listed(lambda: self.bracketed(self.expression)))

    def _assignment(self) -> tuple[str, ast.Expr]:
        column = self.name()
        self.expect("=")
        return column, self.expression()

    def _create(self, first: Token) -> ast.Statement:
        if self.accept("table"):
            return self._create_table(first)
        if self.accept("view"):
            name = self.name()
            self.expect("as")
            query = self.select()
            if self.parameters:
                raise ParseError("a view can't have parameters")
            return ast.CreateView(name, query, self.text_since(first))
        unique = self.accept("unique")
        self.expect("index")
        name = self.name()
        self.expect("on")
        table = self.name()
        columns = self.bracketed(self._indexed_column)
        return ast.CreateIndex(name, table, columns, unique, self.clause("where"), self.text_since(first))

    def _indexed_column(self) -> ast.IndexedColumn:
        return ast.IndexedColumn(self.name(), self.collation() if self.accept("collate") else None)

    def _create_table(self, first: Token) -> ast.CreateTable:
        name = self.name()
        columns: list[ast.ColumnDefinition] = []
        keys: list[ast.KeyDefinition] = []
        checks: list[ast.CheckDefinition] = []

        def element() -> None:
            if self.accept("primary", "key"):
                keys.append(ast.KeyDefinition(self.bracketed(self.name), primary=True))
            elif self.accept("unique"):
                keys.append(ast.KeyDefinition(self.bracketed(self.name), primary=False))
            elif self.accept("check"):
                checks.append(self._check())
            else:
                columns.append(self._column(keys, checks))

        self.bracketed(element)
        return ast.CreateTable(name, tuple(columns), tuple(keys), tuple(checks), self.text_since(first))

    def _column(self, keys: list[ast.KeyDefinition], checks: list[ast.CheckDefinition]) -> ast.ColumnDefinition:
        """Keys and checks that are written on the column are added to those of the table."""
        name = self.name()
        column_type = self._type()
        collation, not_null, default, references = Collation.BINARY, False, None, None
        while True:
            if self.accept("not", "null"):
                not_null = True
            elif self.accept("primary", "key"):
                keys.append(ast.KeyDefinition((name,), primary=True))
            elif self.accept("unique"):
                keys.append(ast.KeyDefinition((name,), primary=False))
            elif self.accept("collate"):
                collation = self.collation()
            elif self.accept("default"):
                default = self.constant()
            elif self.accept("check"):
                checks.append(self._check())
            elif self.accept("references"):
                references = self._references()
            else:
                return ast.ColumnDefinition(name, column_type, collation, not_null, default, references)

    def _type(self) -> Type:
        for candidate in Type:
            if self.accept(candidate.value.lower()):
                return candidate
        raise self.error("INTEGER, REAL or TEXT")

    def _check(self) -> ast.CheckDefinition:
        self.expect("(")
        first = self.peek()
        check = ast.CheckDefinition(self.expression(), self.text_since(first))
        self.expect(")")
        return check

    def _references(self) -> ast.References:
        table = self.name()
        self.expect("(")
        column = self.name()
        self.expect(")")
        action = "no action"
        if self.accept("on", "delete", "cascade"):
            action = "cascade"
        elif self.accept("on", "delete", "set", "null"):
            action = "set null"
        return ast.References(table, column, action, self.accept("deferred"))
