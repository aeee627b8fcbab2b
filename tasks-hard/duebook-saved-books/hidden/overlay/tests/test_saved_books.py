import pytest
from support import day, lines, new_book, reloaded

TIMES = pytest.mark.parametrize("times", [0, 1, 2])


def loaded(book, times):
    for _ in range(times):
        book = reloaded(book)
    return book


def metered():
    book = new_book()
    sub = book.subscribe("acme", "metered")
    book.record_usage(sub, "calls", 50, key="good")
    book.record_usage(sub, "calls", 20, key="bad")
    return book, sub


@TIMES
def test_late_usage_after_an_earlier_retraction(times):
    book, sub = metered()
    book.retract_usage("bad")
    book.advance(day("2024-05-02"))
    book.record_usage(sub, "calls", 5, on=day("2024-04-30"))
    (invoice,) = loaded(book, times).advance(day("2024-06-01"))
    assert lines(invoice) == [("adjustment", 50, 0), ("plan", 1000, 0)]


@TIMES
def test_a_retraction_from_a_closed_window(times):
    book, _ = metered()
    book.advance(day("2024-05-02"))
    book.retract_usage("bad")
    (invoice,) = loaded(book, times).advance(day("2024-06-01"))
    assert lines(invoice) == [("adjustment", -200, 0), ("plan", 1000, 0)]


def test_a_preview_has_the_retraction():
    book, sub = metered()
    book.advance(day("2024-05-02"))
    book.retract_usage("bad")
    preview = book.preview_change(sub, plan="yearly")
    assert ("adjustment", -200, 0) in lines(preview)
    assert preview == book.change(sub, plan="yearly")


@TIMES
def test_a_retracted_key_stays_used(times):
    book, sub = metered()
    book.retract_usage("bad")
    book = loaded(book, times)
    assert not book.record_usage(sub, "calls", 20, key="bad")
    assert book.usage(sub)["calls"] == 50


@TIMES
def test_a_payment_is_spent_before_a_later_credit_note(times):
    book = new_book()
    book.subscribe("acme", "basic")
    book.pay("acme", 3000)
    payment = book.pay("acme", 3000)
    book.credit("INV-1", 0, 1000)
    book = loaded(book, times)
    book.subscribe("acme", "metered")
    book.subscribe("acme", "basic")
    book.reverse_payment(payment)
    assert [book.owed("INV-3"), book.owed("INV-4")] == [1000, 2000]


@TIMES
def test_many_payments_are_spent_in_order(times):
    book = new_book()
    payments = [book.pay("acme", 1000) for _ in range(10)]
    book = loaded(book, times)
    for plan in ("basic", "pro"):
        book.subscribe("acme", plan)
    book.reverse_payment(payments[-1])
    assert [book.owed("INV-1"), book.owed("INV-2")] == [0, 3000]
