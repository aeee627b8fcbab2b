from datetime import date

from duebook import Book, Graduated, Meter, Period, PerUnit


def day(text):
    return date.fromisoformat(text)


def period(start, end):
    return Period(day(start), day(end))


def new_book(today="2024-04-01", **policy):
    """A book with a few plans. acme pays no tax, and berlin pays 19%."""
    book = Book(day(today), **policy)
    book.add_plan("free", 0)
    book.add_plan("basic", 3000)
    book.add_plan("pro", 9000)
    book.add_plan("weekly", 700, "week")
    book.add_plan("quarterly", 8100, "quarter")
    book.add_plan("yearly", 36500, "year")
    meters = [
        Meter("calls", Graduated([(100, 10), (None, 5)])),
        Meter("storage", PerUnit(20), aggregate="latest"),
        Meter("workers", PerUnit(100), aggregate="peak"),
    ]
    book.add_plan("metered", 1000, meters=meters)
    book.set_tax_rate("DE", 19)
    book.add_customer("acme", "US")
    book.add_customer("berlin", "DE")
    return book


def lines(invoice):
    """Each line's kind, net amount and tax."""
    return [(line.kind, line.net, line.tax) for line in invoice.lines] if invoice else []


def dates(invoices):
    return [invoice.issued.isoformat() for invoice in invoices]


def reloaded(book):
    return Book.loads(book.dumps())
