import pytest
from support import day, new_book, reloaded


def metered(customer="acme"):
    """On 10 June, with 50 calls billed for April on INV-2, and 60 for May on INV-3."""
    book = new_book()
    sub = book.subscribe(customer, "metered")
    book.record_usage(sub, "calls", 50, key="april")
    book.advance(day("2024-05-01"))
    book.record_usage(sub, "calls", 60, key="may")
    book.advance(day("2024-06-10"))
    return book, sub


def adjustments(invoice):
    return [(line.period.start.month, line.item, line.net) for line in invoice.lines if line.kind == "adjustment"]


def renew(book, sub):
    return adjustments(book.advance(book.subscription(sub).period.end)[-1])


@pytest.mark.parametrize("days", [("2024-04-20", "2024-05-20"), ("2024-05-20", "2024-04-20")])
def test_two_windows_in_either_order(days):
    book, sub = metered()
    for each in days:
        book.record_usage(sub, "calls", 50, on=day(each))
    assert renew(book, sub) == [(4, "calls", 500), (5, "calls", 450)]
    assert renew(book, sub) == []


def test_retractions_newest_first_in_a_loaded_book():
    book, sub = metered()
    book.retract_usage("may")
    book.retract_usage("april")
    assert adjustments(reloaded(book).cancel(sub, when="now")) == [(4, "calls", -500), (5, "calls", -600)]


def test_a_window_is_corrected_twice():
    book, sub = metered()
    for expected in (300, 250):
        book.record_usage(sub, "calls", 30, on=day("2024-04-20"))
        assert renew(book, sub) == [(4, "calls", expected)]


def test_a_credit_on_another_window_is_not_billed_back():
    book, sub = metered()
    book.credit("INV-3", 0, 200)
    book.record_usage(sub, "calls", 1, on=day("2024-04-20"))
    assert renew(book, sub) == [(4, "calls", 10)]


def test_a_credit_on_the_same_window_is_not_billed_back():
    book, sub = metered()
    book.credit("INV-2", 0, 200)
    book.record_usage(sub, "calls", 1, on=day("2024-04-20"))
    assert renew(reloaded(book), sub) == [(4, "calls", 10)]


def test_a_credit_on_an_adjustment_is_not_billed_back():
    book, sub = metered()
    book.record_usage(sub, "calls", 10, on=day("2024-05-20"))
    renew(book, sub)
    book.credit("INV-4", 0)
    book.record_usage(sub, "workers", 2, on=day("2024-05-20"))
    assert renew(book, sub) == [(5, "workers", 200)]


def test_retracting_the_latest_reading_brings_back_the_one_before():
    book = new_book()
    sub = book.subscribe("acme", "metered")
    book.record_usage(sub, "storage", 10)
    book.advance(day("2024-04-20"))
    book.record_usage(sub, "storage", 25, key="wrong")
    book.advance(day("2024-05-02"))
    book.retract_usage("wrong")
    assert renew(book, sub) == [(4, "storage", -300)]


def test_a_late_reading_that_is_retracted_changes_nothing():
    book, sub = metered()
    book.record_usage(sub, "storage", 10, on=day("2024-05-10"))
    assert renew(book, sub) == [(5, "storage", 200)]
    book.record_usage(sub, "storage", 99, on=day("2024-05-30"), key="wrong")
    book.retract_usage("wrong")
    assert renew(book, sub) == []


def test_an_adjustment_bears_the_rate_of_its_window():
    book, sub = metered("berlin")
    book.set_tax_rate("DE", 7)
    book.record_usage(sub, "calls", 10, on=day("2024-04-20"))
    assert book.advance(day("2024-07-01"))[0].lines[0].tax == 19
