"""Discounts on the price of a plan."""

from dataclasses import dataclass, field
from fractions import Fraction

from ..core.money import Exact, exact, percent_of, share, whole
from ..core.periods import Period
from ..errors import InvalidValue


@dataclass(frozen=True)
class Coupon:
    code: str
    percent: Fraction | None
    #: Taken off a whole period, however many seats there are.
    amount: int | None
    #: For how many periods it lasts. None: for ever.
    periods: int | None

    @classmethod
    def checked(cls, code: str, percent: Exact | None, amount: int | None, periods: int | None) -> "Coupon":
        if (percent is None) == (amount is None):
            raise InvalidValue("a coupon needs either a percent or an amount")
        rate = None if percent is None else exact(percent, "the percent")
        if rate is not None and rate > 100:
            raise InvalidValue("a coupon can't take off more than 100 percent")
        return cls(
            code,
            rate,
            None if amount is None else whole(amount, "the amount", least=1),
            None if periods is None else whole(periods, "the number of periods", least=1),
        )

    def discount(self, charge: int, days: int, period: Period) -> int:
        """What comes off a charge for so many days of the period."""
        if self.percent is not None:
            return percent_of(charge, self.percent)
        return min(charge, share(self.amount, days, period.days))


@dataclass
class Redemption:
    """A coupon on a subscription."""

    coupon: Coupon
    #: The periods in which it has been used.
    used: list[Period] = field(default_factory=list)

    def covers(self, period: Period) -> bool:
        limit = self.coupon.periods
        return limit is None or period in self.used or len(self.used) < limit

    def redeem(self, charge: int, days: int, period: Period) -> int:
        if not self.covers(period):
            return 0
        if period not in self.used:
            self.used.append(period)
        return self.coupon.discount(charge, days, period)
