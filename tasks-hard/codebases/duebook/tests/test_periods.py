import pytest
from support import dates, day, lines, new_book, period


@pytest.mark.parametrize(
    ("start", "plan", "until", "expected"),
    [
        ("2024-04-15", "basic", "2024-06-30", ["2024-05-15", "2024-06-15"]),
        ("2024-01-31", "basic", "2024-04-30", ["2024-02-29", "2024-03-31", "2024-04-30"]),
        ("2024-04-01", "weekly", "2024-04-20", ["2024-04-08", "2024-04-15"]),
        ("2023-11-30", "quarterly", "2024-05-30", ["2024-02-29", "2024-05-30"]),
        ("2024-02-29", "yearly", "2026-03-01", ["2025-02-28", "2026-02-28"]),
    ],
)
def test_renewal_dates(start, plan, until, expected):
    book = new_book(start)
    book.subscribe("acme", plan)
    assert dates(book.advance(day(until))) == expected


def test_a_trial_is_free_and_sets_the_billing_day():
    book = new_book()
    sub = book.subscribe("acme", "basic", trial_days=14)
    assert book.invoices() == []
    assert book.subscription(sub).status == "trialing"
    assert dates(book.advance(day("2024-05-20"))) == ["2024-04-15", "2024-05-15"]


def test_a_new_price_waits_for_the_next_period():
    book = new_book()
    sub = book.subscribe("acme", "basic")
    book.advance(day("2024-04-16"))
    book.set_price("basic", 4000)
    assert lines(book.change(sub, seats=2)) == [("unused", -1500, 0), ("plan", 3000, 0)]
    assert book.advance(day("2024-05-01"))[0].total == 8000


def test_another_interval_at_renewal():
    book = new_book("2024-04-10")
    sub = book.subscribe("acme", "basic")
    book.change(sub, plan="quarterly", when="renewal")
    assert dates(book.advance(day("2024-09-01"))) == ["2024-05-10", "2024-08-10"]


def test_another_interval_now_starts_a_period():
    book = new_book()
    sub = book.subscribe("acme", "basic")
    book.advance(day("2024-04-21"))
    assert lines(book.change(sub, plan="yearly")) == [("unused", -1000, 0), ("plan", 36500, 0)]
    assert book.subscription(sub).period == period("2024-04-21", "2025-04-21")
    assert book.advance(day("2025-04-20")) == []
