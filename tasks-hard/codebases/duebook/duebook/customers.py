"""Those who are billed."""

from dataclasses import dataclass, field
from datetime import date

from .core.timeline import Timeline


@dataclass(eq=False)
class Customer:
    id: str
    #: Counts customers in the order in which they were added.
    rank: int
    #: Days from an invoice to its due date.
    terms: int
    regions: Timeline[str]
    exemptions: Timeline[bool] = field(default_factory=Timeline)
    suspended: bool = False

    def region_on(self, day: date) -> str:
        return self.regions.at(day) or ""

    def is_exempt(self, day: date) -> bool:
        return bool(self.exemptions.at(day))
