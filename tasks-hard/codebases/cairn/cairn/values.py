"""Values, their types and their order."""

import enum
import math

from .errors import DataError

Value = int | float | str | None
Row = tuple[Value, ...]
Key = tuple[int, int | float | str]

NULL_KEY: Key = (0, 0)
#: Sorts after the key of every value.
TOP_KEY: Key = (3, 0)


class Type(enum.Enum):
    INTEGER = "INTEGER"
    REAL = "REAL"
    TEXT = "TEXT"


class Collation(enum.Enum):
    BINARY = "BINARY"
    NOCASE = "NOCASE"


def key_of(value: Value, collation: Collation = Collation.BINARY) -> Key:
    """A hashable key that orders as the value does: NULL, then numbers, then text."""
    if value is None:
        return NULL_KEY
    if isinstance(value, str):
        return (2, value.lower() if collation is Collation.NOCASE else value)
    return (1, value)


def exact(values: Row) -> tuple[str, ...]:
    """A key that is shared only by values which no expression can tell apart."""
    return tuple(repr(value) for value in values)


def truth(value: Value) -> bool | None:
    """What a value means as a condition. None stands for unknown."""
    if value is None:
        return None
    return number(value) != 0


def number(value: Value) -> int | float:
    if not isinstance(value, int | float):
        raise DataError(f"expected a number, got {value!r}")
    return value


def text(value: Value) -> str:
    if not isinstance(value, str):
        raise DataError(f"expected text, got {value!r}")
    return value


def from_python(value: object) -> Value:
    """Checks a parameter."""
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise DataError(f"{value} is not a finite number")
    if value is None or isinstance(value, int | float | str):
        return value
    raise DataError(f"a parameter can't be of type {type(value).__name__}")


def coerce(value: Value, target: Type, column: str) -> Value:
    """The value as a column of the type stores it. Numbers are converted only if nothing is lost."""
    if value is None:
        return None
    if isinstance(value, str):
        if target is Type.TEXT:
            return value
    elif target is Type.REAL:
        return float(value)
    elif target is Type.INTEGER and value == int(value):
        return int(value)
    raise DataError(f"{column} is {target.value} and can't hold {value!r}")


def literal(value: Value) -> str:
    """The value as it is written in SQL."""
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return repr(value)
