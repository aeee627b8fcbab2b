"""The public entry point."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from . import ddl
from .caches import PlanCache, Prepared, ResultCache
from .dump import dump
from .errors import DataError, SchemaError
from .plan.explain import explain
from .plan.nodes import Query
from .plan.writes import Write, plan_statement
from .result import Result
from .run.context import Context
from .run.operators import run_query
from .run.writes import run_write
from .sql import ast
from .sql.lexer import split_script
from .sql.parser import parse
from .storage.catalog import Catalog
from .transactions import Transactions
from .values import Row, from_python


class Database:
    """One database, with one connection to it. It is not safe to share between threads."""

    def __init__(self, *, plan_cache: int = 128, result_cache: int = 64) -> None:
        self._catalog = Catalog()
        self._transactions = Transactions(self._catalog)
        self._plans = PlanCache(self._catalog, plan_cache)
        self._results = ResultCache(self._catalog, result_cache)

    @property
    def in_transaction(self) -> bool:
        return self._transactions.active

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> Result:
        """Runs one statement. Each `?` in it stands for the next parameter."""
        prepared = self._plans.get(sql)
        if prepared is None:
            statement, count = parse(sql)
            if not isinstance(statement, ast.Plannable):
                _checked(parameters, 0)
                return self._command(statement)
            prepared = self._plans.add(sql, plan_statement(statement, self._catalog), count)
        return self._run(sql, prepared, _checked(parameters, prepared.parameters))

    def execute_many(self, sql: str, batches: Iterable[Sequence[object]]) -> int:
        """Runs a statement once for each set of parameters, all or nothing. Returns the rows changed."""
        with self.transaction():
            return sum(self.execute(sql, parameters).changed for parameters in batches)

    def execute_script(self, script: str) -> None:
        """Runs statements that are separated by semicolons, and stops at the first that fails."""
        for sql in split_script(script):
            self.execute(sql)

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        return self.execute(sql, parameters).rows

    def explain(self, sql: str) -> str:
        """The plan of a query, for people to read."""
        statement, _ = parse(sql)
        if not isinstance(statement, ast.Select):
            raise SchemaError("only a query can be explained")
        return explain(plan_statement(statement, self._catalog))

    def tables(self) -> list[str]:
        return sorted(self._catalog.tables)

    def dump(self) -> str:
        """A script that makes a copy of this database."""
        return dump(self._catalog)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keeps the block's changes, or undoes them if it raises. Blocks may be nested."""
        with self._transactions.block():
            yield

    def _run(self, sql: str, prepared: Prepared, parameters: Row) -> Result:
        if isinstance(prepared.plan, Query):
            return self._read(sql, prepared.plan, parameters)
        return self._write(prepared.plan, parameters)

    def _read(self, sql: str, query: Query, parameters: Row) -> Result:
        result = self._results.get(sql, parameters, query)
        if result is None:
            context = Context(parameters, run_query)
            rows = list(run_query(query, context, {}))
            self._results.add(sql, parameters, query, rows)
            result = Result(list(query.names), rows, rows_read=context.rows_read, rows_sorted=context.rows_sorted)
        return result

    def _write(self, plan: Write, parameters: Row) -> Result:
        context = Context(parameters, run_query)
        with self._transactions.statement() as writer:
            changed = run_write(plan, context, writer)
        return Result(changed=changed, rows_read=context.rows_read, rows_sorted=context.rows_sorted)

    def _command(self, statement: ast.Statement) -> Result:
        if isinstance(statement, ast.Control):
            self._transactions.control(statement)
        else:
            with self._transactions.statement():
                ddl.apply(statement, self._catalog, self._transactions.journal)
        return Result()


def _checked(parameters: Sequence[object], expected: int) -> Row:
    if len(parameters) != expected:
        raise DataError(f"expected {expected} parameters, got {len(parameters)}")
    return tuple(from_python(value) for value in parameters)
