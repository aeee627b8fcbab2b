"""Subscription billing with a double-entry ledger. The manual is in docs/."""

from .book import Book
from .catalog.plans import Meter
from .catalog.pricing import Graduated, Package, PerUnit, Volume
from .core.periods import Period
from .errors import BillingError, InvalidValue, NotAllowed, NotFound
from .invoicing.documents import Invoice, Line

__all__ = [
    "BillingError",
    "Book",
    "Graduated",
    "InvalidValue",
    "Invoice",
    "Line",
    "Meter",
    "NotAllowed",
    "NotFound",
    "Package",
    "PerUnit",
    "Period",
    "Volume",
]
