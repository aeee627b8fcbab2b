"""An invoice as plain text."""

from ..core.money import format_amount, format_percent
from .documents import Invoice, Line

WIDTH = 72

_LABELS = {
    "plan": "{item} x {quantity}",
    "unused": "Unused time on {item} x {quantity}",
    "usage": "{item}: {quantity} used",
    "adjustment": "{item}: corrected to {quantity}",
    "credit": "Credit for {item}",
    "fee": "Late fee for {item}",
}


def render(invoice: Invoice) -> str:
    title = "Credit note" if invoice.total < 0 else "Invoice"
    rows = [f"{title} {invoice.number} for {invoice.customer}", f"Issued {invoice.issued}"]
    if invoice.total > 0:
        rows.append(f"Due {invoice.due}")
    rows.append("-" * WIDTH)
    for line in invoice.lines:
        rows.extend(_line_rows(line))
    rows += ["-" * WIDTH, _row("Net", invoice.net)]
    for rate in sorted({line.tax_rate for line in invoice.lines if line.tax}):
        tax = sum(line.tax for line in invoice.lines if line.tax_rate == rate)
        rows.append(_row(f"Tax at {format_percent(rate)}", tax))
    rows.append(_row("Total", invoice.total))
    return "\n".join(rows) + "\n"


def _line_rows(line: Line) -> list[str]:
    rows = [_row(_LABELS[line.kind].format(item=line.item, quantity=line.quantity), line.amount)]
    if line.period:
        rows.append(f"  {line.period}")
    if line.discount:
        rows.append(_row("  Discount", -line.discount))
    return rows


def _row(label: str, cents: int) -> str:
    amount = format_amount(cents)
    return f"{label:<{WIDTH - len(amount) - 1}} {amount}"
