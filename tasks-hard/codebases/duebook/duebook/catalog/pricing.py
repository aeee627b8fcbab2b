"""The price of a quantity of usage. Unit prices are in cents, and may be fractions of one."""

from collections.abc import Iterable
from fractions import Fraction

from ..core.money import Exact, exact, rounded, whole
from ..errors import InvalidValue

#: The last unit of a tier, and its unit price. The final tier has no last unit.
Tier = tuple[int | None, Fraction]


class PerUnit:
    """Every unit costs the same."""

    def __init__(self, price: Exact) -> None:
        self.price = exact(price, "a unit price")

    def cost(self, quantity: int) -> int:
        return rounded(self.price * quantity)


class Package:
    """Units are sold in packages, and one that is begun is paid in full."""

    def __init__(self, size: int, price: int) -> None:
        self.size = whole(size, "the size of a package", least=1)
        self.price = whole(price, "the price of a package")

    def cost(self, quantity: int) -> int:
        return -(-quantity // self.size) * self.price


class Graduated:
    """Each unit costs the price of the tier in which it lies."""

    def __init__(self, tiers: Iterable[tuple[int | None, Exact]]) -> None:
        self.tiers = _checked(tiers)

    def cost(self, quantity: int) -> int:
        total = Fraction(0)
        priced = 0
        for last, price in self.tiers:
            reached = quantity if last is None else min(quantity, last)
            total += (reached - priced) * price
            priced = reached
        return rounded(total)


class Volume:
    """All units cost the price of the tier in which the last one lies, so more may cost less."""

    def __init__(self, tiers: Iterable[tuple[int | None, Exact]]) -> None:
        self.tiers = _checked(tiers)

    def cost(self, quantity: int) -> int:
        price = next(price for last, price in self.tiers if last is None or quantity <= last)
        return rounded(price * quantity)


Pricing = PerUnit | Package | Graduated | Volume


def _checked(tiers: Iterable[tuple[int | None, Exact]]) -> tuple[Tier, ...]:
    checked = tuple((last, exact(price, "a unit price")) for last, price in tiers)
    if not checked or checked[-1][0] is not None:
        raise InvalidValue("the final tier must have None as its last unit")
    previous = 0
    for last, _ in checked[:-1]:
        previous = whole(last, "the last unit of a tier", least=previous + 1)
    return checked
