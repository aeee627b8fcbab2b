"""What a statement gives back."""

from dataclasses import dataclass, field

from .errors import DataError
from .values import Row, Value


@dataclass
class Result:
    """The rows of a query, and the work that the statement took. The caller may keep or change it."""

    columns: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    #: Rows that an INSERT, UPDATE or DELETE wrote in the table that it names.
    changed: int = 0
    #: Rows fetched from tables, directly or through an index.
    rows_read: int = 0
    #: Rows that went through a sort.
    rows_sorted: int = 0
    #: Whether the rows came from the result cache.
    cached: bool = False

    def scalar(self) -> Value:
        """The only value of the only row."""
        if len(self.rows) != 1 or len(self.columns) != 1:
            raise DataError(f"expected one value, got {len(self.rows)} rows of {len(self.columns)} columns")
        return self.rows[0][0]

    def column(self, position: int = 0) -> list[Value]:
        return [row[position] for row in self.rows]

    def dicts(self) -> list[dict[str, Value]]:
        return [dict(zip(self.columns, row)) for row in self.rows]
