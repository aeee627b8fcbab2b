"""Transactions, savepoints and the atomicity of statements."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .errors import TransactionError
from .run.references import PendingChecks
from .run.writer import Writer
from .sql import ast
from .storage.catalog import Catalog
from .storage.journal import Journal


@dataclass(frozen=True)
class _Level:
    """A transaction, a savepoint or a running statement. Each has one frame of the journal."""

    name: str | None
    checks: int


class Transactions:
    def __init__(self, catalog: Catalog) -> None:
        self.journal = Journal()
        self._catalog = catalog
        self._deferred = PendingChecks()
        self._levels: list[_Level] = []

    @property
    def active(self) -> bool:
        return bool(self._levels)

    def control(self, command: ast.Control) -> None:
        if command.action == "begin":
            if self.active:
                raise TransactionError("a transaction is already open")
            self._open(None)
        elif not self.active:
            raise TransactionError("no transaction is open")
        elif command.action == "commit":
            self._keep(0)
        elif command.action == "rollback":
            self._undo(0)
        elif command.action == "savepoint":
            self._open(command.name)
        elif command.action == "release":
            self._keep(self._find(command.name))
        else:
            self._undo(self._find(command.name))
            self._open(command.name)

    @contextmanager
    def block(self) -> Iterator[None]:
        """A level that is kept if the block ends well, and undone otherwise."""
        depth = len(self._levels)
        self._open(None)
        try:
            yield
            self._keep(depth)
        except BaseException:
            self._undo(depth)
            raise

    @contextmanager
    def statement(self) -> Iterator[Writer]:
        with self.block():
            writer = Writer(self._catalog, self.journal, self._deferred)
            yield writer
            writer.finish()

    def _open(self, name: str | None) -> None:
        self._levels.append(_Level(name, self._deferred.mark()))
        self.journal.push()

    def _keep(self, depth: int) -> None:
        """Ends the levels from `depth` inward. Ending the outermost one is a commit."""
        if depth == 0:
            self._deferred.verify(self._catalog)
            self._deferred.rewind(0)
        while len(self._levels) > depth:
            self._levels.pop()
            self.journal.merge()

    def _undo(self, depth: int) -> None:
        while len(self._levels) > depth:
            self._deferred.rewind(self._levels.pop().checks)
            self.journal.undo()

    def _find(self, name: str | None) -> int:
        for depth in reversed(range(len(self._levels))):
            if self._levels[depth].name == name:
                return depth
        raise TransactionError(f"no such savepoint: {name}")
