"""Small values, to JSON and back. Each function passes None through."""

from collections.abc import Callable
from datetime import date
from fractions import Fraction
from typing import Any, TypeVar

from ..catalog.pricing import Graduated, Package, PerUnit, Pricing, Volume
from ..core.periods import Period
from ..core.timeline import Timeline

T = TypeVar("T")
Json = Any


def write_day(day: date | None) -> Json:
    return day and day.isoformat()


def read_day(data: Json) -> date | None:
    return data and date.fromisoformat(data)


def write_period(period: Period | None) -> Json:
    return period and [write_day(period.start), write_day(period.end)]


def read_period(data: Json) -> Period | None:
    return data and Period(read_day(data[0]), read_day(data[1]))


def write_fraction(value: Fraction | None) -> Json:
    return None if value is None else str(value)


def read_fraction(data: Json) -> Fraction | None:
    return None if data is None else Fraction(data)


def write_timeline(timeline: Timeline[T]) -> Json:
    return [[write_day(day), value] for day, value in timeline]


def read_timeline(data: Json, convert: Callable[[Json], T]) -> Timeline[T]:
    return Timeline((read_day(day), convert(value)) for day, value in data)


def write_pricing(pricing: Pricing) -> Json:
    if isinstance(pricing, PerUnit):
        return {"kind": "per unit", "price": write_fraction(pricing.price)}
    if isinstance(pricing, Package):
        return {"kind": "package", "size": pricing.size, "price": pricing.price}
    tiers = [[last, write_fraction(price)] for last, price in pricing.tiers]
    return {"kind": "graduated" if isinstance(pricing, Graduated) else "volume", "tiers": tiers}


def read_pricing(data: Json) -> Pricing:
    if data["kind"] == "per unit":
        return PerUnit(data["price"])
    if data["kind"] == "package":
        return Package(data["size"], data["price"])
    return (Graduated if data["kind"] == "graduated" else Volume)(data["tiers"])
