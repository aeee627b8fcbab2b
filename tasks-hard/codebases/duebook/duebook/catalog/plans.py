"""Plans and their meters."""

from dataclasses import dataclass
from datetime import date

from ..core.money import whole
from ..core.schedules import Interval
from ..core.timeline import Timeline
from ..errors import InvalidValue, NotFound
from .pricing import Pricing

AGGREGATES = ("sum", "peak", "latest")


@dataclass(frozen=True)
class Meter:
    """Something that is billed by use, after the fact."""

    name: str
    pricing: Pricing
    #: How the events of a window make one quantity.
    aggregate: str = "sum"
    #: Units that are free in each window. The pricing sees only the rest.
    included: int = 0

    def __post_init__(self) -> None:
        if self.aggregate not in AGGREGATES:
            raise InvalidValue(f"the aggregate must be one of {', '.join(AGGREGATES)}, got {self.aggregate!r}")
        whole(self.included, "the included units")

    def cost(self, quantity: int) -> int:
        return self.pricing.cost(max(quantity - self.included, 0))


@dataclass(frozen=True, eq=False)
class Plan:
    """Only its price can change once it is made."""

    code: str
    interval: Interval
    #: For one seat and one whole period.
    prices: Timeline[int]
    category: str
    meters: tuple[Meter, ...]

    def __post_init__(self) -> None:
        names = [meter.name for meter in self.meters]
        if len(set(names)) != len(names):
            raise InvalidValue(f"the meters of {self.code} need different names")

    def price_on(self, day: date) -> int:
        return self.prices.at(day) or 0

    def meter(self, name: str) -> Meter:
        for meter in self.meters:
            if meter.name == name:
                return meter
        raise NotFound(f"the plan {self.code} has no meter named {name}")
