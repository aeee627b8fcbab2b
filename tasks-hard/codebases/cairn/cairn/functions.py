"""Operators, scalar functions and aggregates."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from .errors import SchemaError
from .values import Collation, Value, key_of, number, text

_COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def compare(op: str, left: Value, right: Value, collation: Collation) -> int | None:
    if left is None or right is None:
        return None
    return int(_COMPARISONS[op](key_of(left, collation), key_of(right, collation)))


@dataclass(frozen=True)
class Function:
    apply: Callable[..., Value]
    arity: range
    #: It gives NULL if any argument is NULL, and `apply` is then not called.
    strict: bool = True
    #: It gives NULL only if an argument is NULL.
    total: bool = True


def _divide(left: Value, right: Value) -> Value:
    a, b = number(left), number(right)
    if b == 0:
        return None
    if isinstance(a, int) and isinstance(b, int):
        return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
    return a / b


def _remainder(left: Value, right: Value) -> Value:
    a, b = number(left), number(right)
    if b == 0:
        return None
    return a - b * _divide(a, b) if isinstance(a, int) and isinstance(b, int) else math.fmod(a, b)


def _like(value: Value, pattern: Value) -> int:
    parts = ({"%": ".*", "_": "."}.get(char) or re.escape(char) for char in text(pattern).lower())
    return int(re.fullmatch("".join(parts), text(value).lower(), re.DOTALL) is not None)


def _substr(value: Value, start: Value, length: Value = None) -> str:
    rest = text(value)[max(int(number(start)) - 1, 0) :]
    return rest if length is None else rest[: max(int(number(length)), 0)]


def _nullif(left: Value, right: Value) -> Value:
    return None if compare("=", left, right, Collation.BINARY) else left


def _typeof(value: Value) -> str:
    return {int: "integer", float: "real", str: "text"}.get(type(value), "null")


_ONE, _TWO = range(1, 2), range(2, 3)

FUNCTIONS = {
    "+": Function(lambda a, b: number(a) + number(b), _TWO),
    "-": Function(lambda a, b: number(a) - number(b), _TWO),
    "*": Function(lambda a, b: number(a) * number(b), _TWO),
    "/": Function(_divide, _TWO, total=False),
    "%": Function(_remainder, _TWO, total=False),
    "||": Function(lambda a, b: text(a) + text(b), _TWO),
    "negate": Function(lambda a: -number(a), _ONE),
    "like": Function(_like, _TWO),
    "abs": Function(lambda a: abs(number(a)), _ONE),
    "length": Function(lambda a: len(text(a)), _ONE),
    "lower": Function(lambda a: text(a).lower(), _ONE),
    "upper": Function(lambda a: text(a).upper(), _ONE),
    "trim": Function(lambda a: text(a).strip(" "), _ONE),
    "substr": Function(_substr, range(2, 4)),
    "nullif": Function(_nullif, _TWO, strict=False, total=False),
    "typeof": Function(_typeof, _ONE, strict=False),
}


def check_call(name: str, arguments: int, distinct: bool) -> None:
    if distinct:
        raise SchemaError(f"{name.upper()} is not an aggregate")
    if name == "coalesce":
        return
    if name not in FUNCTIONS:
        raise SchemaError(f"no such function: {name}")
    if arguments not in FUNCTIONS[name].arity:
        raise SchemaError(f"{name.upper()} can't take {arguments} arguments")


def call(name: str, values: list[Value]) -> Value:
    function = FUNCTIONS[name]
    if function.strict and None in values:
        return None
    return function.apply(*values)


def _sum(values: list[Value]) -> int | float:
    """Exact, so that the order of the rows makes no difference."""
    numbers = [number(value) for value in values]
    return sum(numbers) if all(isinstance(each, int) for each in numbers) else math.fsum(numbers)


#: Each is given the values that aren't NULL, and their collation.
AGGREGATES: dict[str, Callable[[list[Value], Collation], Value]] = {
    "count": lambda values, _: len(values),
    "sum": lambda values, _: _sum(values) if values else None,
    "avg": lambda values, _: _sum(values) / len(values) if values else None,
    "min": lambda values, collation: min(values, key=lambda value: key_of(value, collation), default=None),
    "max": lambda values, collation: max(values, key=lambda value: key_of(value, collation), default=None),
}
