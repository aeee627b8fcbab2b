"""How late payers are treated."""

from dataclasses import dataclass
from datetime import date, timedelta

from ..core.money import whole
from ..invoicing.documents import Invoice


@dataclass(frozen=True)
class Policy:
    #: With 0, no fee is charged.
    late_fee: int
    #: Days after the due date.
    fee_after: int
    #: Days after the due date. With None, nobody is suspended.
    suspend_after: int | None

    def __post_init__(self) -> None:
        whole(self.late_fee, "the late fee")
        whole(self.fee_after, "fee_after", least=1)
        if self.suspend_after is not None:
            whole(self.suspend_after, "suspend_after", least=1)

    def fee_day(self, invoice: Invoice) -> date | None:
        if not self.late_fee or invoice.is_fee:
            return None
        return invoice.due + timedelta(days=self.fee_after)

    def suspension_day(self, invoice: Invoice) -> date | None:
        if self.suspend_after is None:
            return None
        return invoice.due + timedelta(days=self.suspend_after)
