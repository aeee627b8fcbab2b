"""Amounts are whole cents. Anything finer is a Fraction, and is rounded once."""

from collections.abc import Sequence
from fractions import Fraction

from ..errors import InvalidValue

#: How users give a rate or a unit price. Floats are refused, since 0.1 isn't one.
Exact = int | str | Fraction


def exact(value: Exact, what: str) -> Fraction:
    if isinstance(value, float | bool):
        raise InvalidValue(f"{what} must be an integer or a string, got {value!r}")
    try:
        number = Fraction(value)
    except (TypeError, ValueError, ZeroDivisionError):
        raise InvalidValue(f"{what} is not a number: {value!r}") from None
    if number < 0:
        raise InvalidValue(f"{what} can't be negative")
    return number


def whole(value: int, what: str, least: int = 0) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or value < least:
        raise InvalidValue(f"{what} must be a whole number of at least {least}, got {value!r}")
    return value


def rounded(value: Fraction | int) -> int:
    """To the nearest cent. Halves go away from zero, so that a credit mirrors its charge."""
    magnitude = int(abs(value) + Fraction(1, 2))
    return magnitude if value >= 0 else -magnitude


def share(amount: int, part: int, total: int) -> int:
    return rounded(Fraction(amount * part, total))


def percent_of(amount: int, percent: Fraction) -> int:
    return rounded(amount * percent / 100)


def allocate(amount: int, weights: Sequence[int]) -> list[int]:
    """Splits an amount in proportion. Spare cents go to the largest remainders, and among equals to the first."""
    total = sum(weights)
    if total == 0:
        return [0] * len(weights)
    parts = [divmod(amount * weight, total) for weight in weights]
    shares = [cents for cents, _ in parts]
    by_remainder = sorted(range(len(parts)), key=lambda position: -parts[position][1])
    for position in by_remainder[: amount - sum(shares)]:
        shares[position] += 1
    return shares


def format_amount(cents: int) -> str:
    units, rest = divmod(abs(cents), 100)
    return f"{'-' if cents < 0 else ''}{units:,}.{rest:02}"


def format_percent(percent: Fraction) -> str:
    return f"{float(percent):g}%"
