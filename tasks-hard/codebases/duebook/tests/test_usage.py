import pytest
from support import day, lines, new_book

from duebook import Graduated, InvalidValue, Package, PerUnit, Volume


@pytest.mark.parametrize(
    ("pricing", "cost"),
    [
        (PerUnit("0.25"), 38),
        (Package(100, 500), 1000),
        (Graduated([(100, 10), (None, 5)]), 1250),
        (Volume([(100, 10), (None, 5)]), 750),
    ],
)
def test_the_price_of_150_units(pricing, cost):
    assert pricing.cost(150) == cost


def test_usage_is_billed_at_the_renewal():
    book = new_book()
    sub = book.subscribe("acme", "metered")
    for meter in ("calls", "storage", "workers"):
        book.record_usage(sub, meter, 7)
        book.record_usage(sub, meter, 3)
    assert book.usage(sub) == {"calls": 10, "storage": 3, "workers": 7}
    (invoice,) = book.advance(day("2024-05-01"))
    assert [line.net for line in invoice.lines] == [100, 60, 700, 1000]


def test_a_key_counts_once():
    book = new_book()
    sub = book.subscribe("acme", "metered")
    assert book.record_usage(sub, "calls", 5, key="a")
    assert not book.record_usage(sub, "calls", 5, key="a")
    book.retract_usage("a")
    assert book.usage(sub)["calls"] == 0


def test_late_usage_is_priced_in_its_own_window():
    book = new_book()
    sub = book.subscribe("acme", "metered")
    book.record_usage(sub, "calls", 90)
    book.advance(day("2024-05-03"))
    book.record_usage(sub, "calls", 30, on=day("2024-04-30"))
    assert lines(book.advance(day("2024-06-01"))[0]) == [("adjustment", 200, 0), ("plan", 1000, 0)]
    assert lines(book.advance(day("2024-07-01"))[0]) == [("plan", 1000, 0)]


def test_usage_from_the_future_is_refused():
    book = new_book()
    sub = book.subscribe("acme", "metered")
    with pytest.raises(InvalidValue):
        book.record_usage(sub, "calls", 1, on=day("2024-04-02"))


def test_import():
    book = new_book()
    book.subscribe("acme", "metered")
    report = book.import_usage(
        "key,subscription,meter,date,quantity\n"
        "a,SUB-1,calls,2024-04-01,4\n"
        "a,SUB-1,calls,2024-04-01,4\n"
        "b,SUB-1,calls,yesterday,4\n"
    )
    assert (report.recorded, report.duplicates, [each.line for each in report.rejected]) == (1, 1, [4])
