"""Usage from a CSV file, as metering services export it."""

import csv
import io
from dataclasses import dataclass, field
from datetime import date

from ..errors import BillingError, InvalidValue
from ..state import State
from .recording import record

COLUMNS = ("key", "subscription", "meter", "date", "quantity")


@dataclass(frozen=True)
class Rejection:
    #: In the file, counting from 1.
    line: int
    reason: str


@dataclass
class ImportReport:
    recorded: int = 0
    duplicates: int = 0
    rejected: list[Rejection] = field(default_factory=list)


def import_csv(state: State, text: str) -> ImportReport:
    """Each row stands alone. Since every row has a key, a file can be mended and sent again whole."""
    reader = csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline=""), restval="")
    missing = [name for name in COLUMNS if name not in (reader.fieldnames or ())]
    if missing:
        raise InvalidValue(f"the file lacks the columns {', '.join(missing)}")
    report = ImportReport()
    for row in reader:
        try:
            is_new = _record_row(state, {name: row[name].strip() for name in COLUMNS})
        except BillingError as error:
            report.rejected.append(Rejection(reader.line_num, str(error)))
            continue
        if is_new:
            report.recorded += 1
        else:
            report.duplicates += 1
    return report


def _record_row(state: State, row: dict[str, str]) -> bool:
    if not row["key"]:
        raise InvalidValue("the key is empty")
    subscription = state.subscriptions[row["subscription"]]
    return record(state, subscription, row["meter"], _quantity(row["quantity"]), _day(row["date"]), row["key"])


def _quantity(text: str) -> int:
    if not text.isdecimal():
        raise InvalidValue(f"not a quantity: {text!r}")
    return int(text)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise InvalidValue(f"not a date: {text!r}") from None
