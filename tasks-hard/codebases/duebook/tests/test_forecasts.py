import pytest
from support import day, new_book, reloaded

from duebook import Book, InvalidValue


def busy_book():
    book = new_book(late_fee=500, suspend_after=60)
    book.add_coupon("half", percent=50, periods=2)
    sub = book.subscribe("berlin", "metered", coupon="half")
    book.subscribe("acme", "weekly", trial_days=10)
    book.record_usage(sub, "calls", 150, key="a")
    book.advance(day("2024-05-10"))
    book.pay("berlin", 800)
    book.change(sub, seats=3)
    book.record_usage(sub, "workers", 2)
    return book


def test_a_forecast_comes_true():
    book = busy_book()
    forecast = book.forecast("berlin", day("2024-08-01"))
    assert forecast == [invoice for invoice in book.advance(day("2024-08-01")) if invoice.customer == "berlin"]


def test_a_preview_changes_nothing():
    book = busy_book()
    preview = book.preview_change("SUB-1", plan="yearly")
    assert book.subscription("SUB-1").plan == "metered"
    assert book.change("SUB-1", plan="yearly") == preview


def test_a_loaded_book_carries_on():
    book = busy_book()
    copy = reloaded(book)
    assert copy.advance(day("2024-09-01")) == book.advance(day("2024-09-01"))
    assert copy.balances() == book.balances()
    assert copy.notices() == book.notices()


def test_one_long_step_is_like_many_short_ones():
    slow, fast = busy_book(), busy_book()
    for month in range(6, 10):
        slow.advance(day(f"2024-0{month}-05"))
    fast.advance(slow.today)
    assert slow.invoices() == fast.invoices()


def test_other_text_is_refused():
    with pytest.raises(InvalidValue):
        Book.loads("[]")
