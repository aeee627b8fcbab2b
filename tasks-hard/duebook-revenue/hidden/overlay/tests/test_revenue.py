import pytest
from support import day, new_book, reloaded

LOADED = pytest.mark.parametrize("load", [False, True], ids=["original", "loaded"])


def subscribed(plan, until):
    book = new_book("2025-01-01")
    sub = book.subscribe("acme", plan)
    book.advance(day(until))
    return book, sub


def months(book, *numbers):
    return [book.revenue(2025, number) for number in numbers]


def test_a_credit_is_deferred_until_the_close():
    book, _ = subscribed("yearly", "2025-01-10")
    book.credit("INV-1", 0, 7300)
    assert (book.balances()["deferred"], book.balances()["revenue"]) == (-29200, 0)
    book.advance(day("2025-03-01"))
    assert months(book, 1, 2) == [2480, 2240]


@LOADED
def test_the_close_catches_up_on_a_credit(load):
    book, sub = subscribed("yearly", "2025-03-10")
    book.credit("INV-1", 0, 7300)
    book.cancel(sub)
    book = reloaded(book) if load else book
    book.advance(day("2026-02-01"))
    assert months(book, 1, 2, 3, 4) == [3100, 2800, 1300, 2400]
    assert (book.balances()["deferred"], book.balances()["revenue"]) == (0, -29200)


def test_a_book_loaded_after_the_close_does_not_catch_up_twice():
    book, _ = subscribed("yearly", "2025-03-10")
    book.credit("INV-1", 0, 7300)
    book.advance(day("2025-04-10"))
    book = reloaded(book)
    book.advance(day("2025-05-01"))
    assert months(book, 3, 4) == [1300, 2400]


@LOADED
@pytest.mark.parametrize("today", ["2025-03-01", "2025-03-10"])
def test_a_credit_for_a_period_that_is_over(today, load):
    book, _ = subscribed("basic", today)
    book.credit("INV-1", 0, 1000)
    book = reloaded(book) if load else book
    book.advance(day("2025-04-01"))
    assert months(book, 1, 2, 3) == [3000, 3000, 2000]
    assert book.balances(day("2025-03-31"))["deferred"] == 0


def test_a_credit_on_usage_is_not_deferred():
    book, sub = subscribed("metered", "2025-01-10")
    book.record_usage(sub, "workers", 5)
    book.advance(day("2025-02-10"))
    book.credit("INV-2", 0, 200)
    assert (book.balances()["deferred"], book.balances()["revenue"]) == (-1000, -1300)


def test_a_backdated_payment_shows_in_every_later_month():
    book, _ = subscribed("basic", "2025-05-10")
    days = [day(f"2025-0{month}-05") for month in range(1, 6)]
    assert [book.balances(each)["cash"] for each in days] == [0] * 5
    book.pay("acme", 3000, on=day("2025-02-03"))
    assert [book.balances(each)["cash"] for each in days] == [0, 3000, 3000, 3000, 3000]


def test_asking_about_a_later_month_changes_nothing():
    book, _ = subscribed("basic", "2025-01-10")
    book.revenue(2025, 4)
    book.advance(day("2025-05-01"))
    assert months(book, 1, 2, 3, 4) == [3000] * 4
    assert book.balances()["receivable"] == 15000
