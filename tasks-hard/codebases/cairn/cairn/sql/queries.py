"""The grammar of expressions and of SELECT, which hold one another."""

from collections.abc import Callable
from typing import TypeVar

from ..values import Collation, Value
from . import ast
from .lexer import Cursor

T = TypeVar("T")

_COMPARISONS = ("=", "<>", "!=", "<", "<=", ">", ">=")
#: From the loosest binding to the tightest.
_ARITHMETIC = (("+", "-"), ("*", "/", "%"), ("||",))


class QueryParser(Cursor):
    def __init__(self, sql: str) -> None:
        super().__init__(sql)
        self.parameters = 0

    def listed(self, item: Callable[[], T]) -> tuple[T, ...]:
        items = [item()]
        while self.accept(","):
            items.append(item())
        return tuple(items)

    def bracketed(self, item: Callable[[], T]) -> tuple[T, ...]:
        self.expect("(")
        items = self.listed(item)
        self.expect(")")
        return items

    def clause(self, keyword: str) -> ast.Expr | None:
        return self.expression() if self.accept(keyword) else None

    def select(self) -> ast.Select:
        self.expect("select")
        distinct = self.accept("distinct")
        outputs = self.listed(self._output)
        sources = self._sources() if self.accept("from") else ()
        where = self.clause("where")
        group_by = self.listed(self.expression) if self.accept("group", "by") else ()
        having = self.clause("having")
        order_by = self.listed(self._order_item) if self.accept("order", "by") else ()
        limit = self.clause("limit")
        offset = self.clause("offset") if limit else None
        return ast.Select(distinct, outputs, sources, where, group_by, having, order_by, limit, offset)

    def _output(self) -> ast.Output | ast.Star:
        if self.accept("*"):
            return ast.Star(None)
        if self.peek(1).text == "." and self.peek(2).text == "*":
            table = self.name()
            self.expect(".", "*")
            return ast.Star(table)
        first = self.peek()
        expr = self.expression()
        default = expr.column if isinstance(expr, ast.Name) else self.text_since(first)
        return ast.Output(expr, self._alias() or default)

    def _alias(self) -> str | None:
        return self.name() if self.accept("as") or self.sees_name() else None

    def _sources(self) -> tuple[ast.FromItem, ...]:
        items = [self._source(outer=False, joined=False)]
        while True:
            if self.accept(",") or self.accept("cross", "join"):
                items.append(self._source(outer=False, joined=False))
            elif self.accept("join") or self.accept("inner", "join"):
                items.append(self._source(outer=False, joined=True))
            elif self.accept("left", "join") or self.accept("left", "outer", "join"):
                items.append(self._source(outer=True, joined=True))
            else:
                return tuple(items)

    def _source(self, outer: bool, joined: bool) -> ast.FromItem:
        relation = self._subquery() if self.sees("(") else self.name()
        alias = self._alias() or relation
        if not isinstance(alias, str):
            raise self.error("a name for the subquery")
        if not joined:
            return ast.FromItem(relation, alias, outer, None)
        self.expect("on")
        return ast.FromItem(relation, alias, outer, self.expression())

    def _order_item(self) -> ast.OrderItem:
        expr = self.expression()
        return ast.OrderItem(expr, not self.accept("asc") and self.accept("desc"))

    def _subquery(self) -> ast.Select:
        self.expect("(")
        query = self.select()
        self.expect(")")
        return query

    def expression(self) -> ast.Expr:
        return self._connected("or", lambda: self._connected("and", self._negation))

    def _connected(self, op: str, operand: Callable[[], ast.Expr]) -> ast.Expr:
        args = [operand()]
        while self.accept(op):
            args.append(operand())
        return args[0] if len(args) == 1 else ast.Operation(op, tuple(args))

    def _negation(self) -> ast.Expr:
        if self.accept("not"):
            return ast.Operation("not", (self._negation(),))
        return self._predicate()

    def _predicate(self) -> ast.Expr:
        left = self._arithmetic()
        if self.peek().text in _COMPARISONS:
            op = self.take().text.replace("!=", "<>")
            return ast.Operation(op, (left, self._arithmetic()))
        if self.accept("is"):
            negated = self.accept("not")
            self.expect("null")
            test: ast.Expr = ast.Operation("is null", (left,))
        else:
            negated = self.accept("not")
            if self.accept("between"):
                test = self._between(left)
            elif self.accept("like"):
                test = ast.Call("like", (left, self._arithmetic()))
            elif self.accept("in"):
                test = self._membership(left)
            elif negated:
                raise self.error("BETWEEN, LIKE or IN")
            else:
                return left
        return ast.Operation("not", (test,)) if negated else test

    def _between(self, operand: ast.Expr) -> ast.Expr:
        low = ast.Operation(">=", (operand, self._arithmetic()))
        self.expect("and")
        return ast.Operation("and", (low, ast.Operation("<=", (operand, self._arithmetic()))))

    def _membership(self, operand: ast.Expr) -> ast.Expr:
        if self.sees("(", "select"):
            return ast.Subquery("in", self._subquery(), operand)
        return ast.Operation("in", (operand, *self.bracketed(self.expression)))

    def _arithmetic(self, level: int = 0) -> ast.Expr:
        if level == len(_ARITHMETIC):
            return self._unary()
        left = self._arithmetic(level + 1)
        while self.peek().text in _ARITHMETIC[level]:
            left = ast.Call(self.take().text, (left, self._arithmetic(level + 1)))
        return left

    def _unary(self) -> ast.Expr:
        if self.accept("-"):
            return ast.Call("negate", (self._unary(),))
        expr = self._primary()
        return ast.Collate(expr, self.collation()) if self.accept("collate") else expr

    def _primary(self) -> ast.Expr:
        if self.peek().kind in ("number", "string") or self.sees("null"):
            return ast.Literal(self.constant())
        if self.accept("?"):
            self.parameters += 1
            return ast.Parameter(self.parameters - 1)
        if self.accept("exists"):
            return ast.Subquery("exists", self._subquery())
        if self.accept("case"):
            return self._case()
        if self.sees("(", "select"):
            return ast.Subquery("scalar", self._subquery())
        if self.accept("("):
            expr = self.expression()
            self.expect(")")
            return expr
        name = self.name()
        if self.accept("("):
            return self._call(name)
        return ast.Name(name, self.name()) if self.accept(".") else ast.Name(None, name)

    def _call(self, name: str) -> ast.Call:
        if name == "count" and self.accept("*", ")"):
            return ast.Call(name, ())
        distinct = self.accept("distinct")
        args = self.listed(self.expression)
        self.expect(")")
        return ast.Call(name, args, distinct)

    def _case(self) -> ast.Expr:
        subject = None if self.sees("when") else self.expression()
        args: list[ast.Expr] = []
        while not args or self.sees("when"):
            self.expect("when")
            test = self.expression()
            self.expect("then")
            args += [test if subject is None else ast.Operation("=", (subject, test)), self.expression()]
        args.append(self.clause("else") or ast.Literal(None))
        self.expect("end")
        return ast.Operation("case", tuple(args))

    def constant(self) -> Value:
        if self.accept("null"):
            return None
        if self.peek().kind == "string":
            return self.take().text[1:-1].replace("''", "'")
        sign = -1 if self.accept("-") else 1
        if self.peek().kind != "number":
            raise self.error("a constant")
        digits = self.take().text
        return sign * (int(digits) if digits.isdigit() else float(digits))

    def collation(self) -> Collation:
        for collation in Collation:
            if self.accept(collation.value.lower()):
                return collation
        raise self.error("BINARY or NOCASE")
