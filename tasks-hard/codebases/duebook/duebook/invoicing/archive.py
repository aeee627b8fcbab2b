"""All invoices, and what follows from them."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..core.registry import Registry
from ..errors import NotFound
from .documents import Invoice, Line, LineRef


@dataclass(frozen=True)
class Remainder:
    """What of a line has not been given back."""

    net: int
    tax: int


class Archive:
    def __init__(self) -> None:
        self._invoices: Registry[Invoice] = Registry("invoice", "INV-")
        self._reversals: dict[LineRef, list[Line]] = {}
        self._fined: set[str] = set()

    def __iter__(self) -> Iterator[Invoice]:
        return iter(self._invoices)

    def __len__(self) -> int:
        return len(self._invoices)

    def __getitem__(self, number: str) -> Invoice:
        return self._invoices[number]

    def next_number(self) -> str:
        return self._invoices.next_name()

    def add(self, invoice: Invoice) -> None:
        self._invoices.add(invoice.number, invoice)
        for line in invoice.lines:
            if line.reverses:
                self._reversals.setdefault(line.reverses, []).append(line)
            if line.kind == "fee":
                self._fined.add(line.item)

    def line(self, ref: LineRef) -> Line:
        number, position = ref
        lines = self[number].lines
        if not 0 <= position < len(lines):
            raise NotFound(f"{number} has no line {position}")
        return lines[position]

    def remainder(self, ref: LineRef) -> Remainder:
        lines = [self.line(ref), *self._reversals.get(ref, ())]
        return Remainder(sum(line.net for line in lines), sum(line.tax for line in lines))

    def is_fined(self, number: str) -> bool:
        return number in self._fined
