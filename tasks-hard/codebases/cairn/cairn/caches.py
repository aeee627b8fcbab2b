"""Plans and results, kept from one statement to the next."""

from dataclasses import dataclass

from .lru import Lru
from .plan.dependencies import tables_read
from .plan.nodes import Query
from .plan.writes import Write
from .result import Result
from .storage.catalog import Catalog
from .storage.table import Table
from .values import Row, exact


@dataclass(frozen=True)
class Prepared:
    """A planned statement. It holds no parameter values, and nothing of any one execution."""

    plan: Query | Write
    parameters: int
    schema_version: int


class PlanCache:
    """Plans by the text of their statement. A plan lasts until the schema changes."""

    def __init__(self, catalog: Catalog, capacity: int) -> None:
        self._catalog = catalog
        self._plans: Lru[Prepared] = Lru(capacity)

    def get(self, sql: str) -> Prepared | None:
        prepared = self._plans.get(sql)
        if prepared is None or prepared.schema_version != self._catalog.version:
            return None
        return prepared

    def add(self, sql: str, plan: Query | Write, parameters: int) -> Prepared:
        prepared = Prepared(plan, parameters, self._catalog.version)
        self._plans.put(sql, prepared)
        return prepared


@dataclass(frozen=True)
class _Answer:
    rows: tuple[Row, ...]
    schema_version: int
    versions: tuple[tuple[Table, int], ...]


class ResultCache:
    """The rows of recent queries. Nothing is evicted by a write: an answer is checked when it is asked for."""

    def __init__(self, catalog: Catalog, capacity: int) -> None:
        self._catalog = catalog
        self._answers: Lru[_Answer] = Lru(capacity)

    def get(self, sql: str, parameters: Row, query: Query) -> Result | None:
        answer = self._answers.get((sql, exact(parameters)))
        if answer is None or not self._is_current(answer):
            return None
        return Result(list(query.names), list(answer.rows), cached=True)

    def add(self, sql: str, parameters: Row, query: Query, rows: list[Row]) -> None:
        versions = tuple((table, table.version) for table in tables_read(query))
        self._answers.put((sql, exact(parameters)), _Answer(tuple(rows), self._catalog.version, versions))

    def _is_current(self, answer: _Answer) -> bool:
        if answer.schema_version != self._catalog.version:
            return False
        return all(table.version == version for table, version in answer.versions)
