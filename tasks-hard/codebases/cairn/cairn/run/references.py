"""Foreign keys."""

from ..errors import ConstraintError
from ..storage.catalog import Catalog
from ..storage.schema import ForeignKey
from ..values import Value, literal


class PendingChecks:
    """Values for which a foreign key may have been broken, in the order in which they came up."""

    def __init__(self) -> None:
        self._checks: dict[tuple[ForeignKey, Value], None] = {}

    def add(self, key: ForeignKey, value: Value) -> None:
        self._checks.setdefault((key, value))

    def mark(self) -> int:
        return len(self._checks)

    def rewind(self, mark: int) -> None:
        """Forgets the checks that were added after the mark was taken."""
        while len(self._checks) > mark:
            self._checks.popitem()

    def verify(self, catalog: Catalog) -> None:
        for key, value in self._checks:
            if _is_dangling(key, value, catalog):
                column = catalog.table(key.child).schema.columns[key.position].name
                raise ConstraintError(f"{key.child}.{column} = {literal(value)} refers to no row of {key.parent}")


def _is_dangling(key: ForeignKey, value: Value, catalog: Catalog) -> bool:
    child = catalog.tables.get(key.child)
    if child is None or key not in child.foreign_keys:
        return False
    if catalog.table(key.parent).matching(key.target, value, key.collation):
        return False
    return bool(child.matching(key.position, value, key.collation))
