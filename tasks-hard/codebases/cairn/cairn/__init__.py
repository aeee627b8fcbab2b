"""An embedded, in-memory SQL database. The manual is in docs/."""

from .database import Database
from .errors import CairnError, ConstraintError, DataError, ParseError, SchemaError, TransactionError
from .result import Result

__all__ = [
    "CairnError",
    "ConstraintError",
    "DataError",
    "Database",
    "ParseError",
    "Result",
    "SchemaError",
    "TransactionError",
]
