"""A feed of what has happened, for those who send emails or switch features on and off."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Notice:
    #: Counts from 1, with no gaps. A reader keeps the last that it has seen.
    number: int
    day: date
    kind: str
    customer: str
    #: The invoice, payment or subscription that it is about, or the customer.
    subject: str


class Feed:
    def __init__(self, notices: Iterable[Notice] = ()) -> None:
        self._notices = list(notices)

    def __iter__(self) -> Iterator[Notice]:
        return iter(self._notices)

    def add(self, day: date, kind: str, customer: str, subject: str) -> None:
        self._notices.append(Notice(len(self._notices) + 1, day, kind, customer, subject))

    def after(self, number: int) -> list[Notice]:
        return self._notices[number:]
