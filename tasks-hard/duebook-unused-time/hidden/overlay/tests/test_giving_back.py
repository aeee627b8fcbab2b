import pytest
from support import day, lines, new_book, reloaded

from duebook import NotAllowed

LOADED = pytest.mark.parametrize("load", [False, True], ids=["original", "loaded"])


def changed(plan, load, customer="acme"):
    """On 21 April, after ten days on basic and ten on the other plan."""
    book = new_book()
    sub = book.subscribe(customer, "basic")
    book.advance(day("2024-04-11"))
    book.change(sub, plan=plan)
    book.advance(day("2024-04-21"))
    return reloaded(book) if load else book, sub


@LOADED
def test_nothing_is_given_back_on_a_free_plan(load):
    book, sub = changed("free", load)
    assert book.change(sub, seats=2) is None
    assert book.pause(sub) is None
    assert book.resume(sub) is None
    assert book.cancel(sub, when="now") is None


@LOADED
def test_leaving_a_free_plan(load):
    book, sub = changed("free", load)
    assert lines(book.preview_change(sub, plan="pro")) == [("plan", 3000, 0)]
    assert lines(book.change(sub, plan="pro")) == [("plan", 3000, 0)]


@LOADED
def test_a_free_plan_that_was_taken_during_a_pause(load):
    book = new_book()
    sub = book.subscribe("acme", "basic")
    book.advance(day("2024-04-11"))
    book.pause(sub)
    book.change(sub, plan="free")
    book.resume(sub)
    assert (reloaded(book) if load else book).cancel(sub, when="now") is None


@LOADED
def test_a_paid_plan_is_still_given_back(load):
    book, sub = changed("pro", load, "berlin")
    assert lines(book.cancel(sub, when="now")) == [("unused", -3000, -570)]


@LOADED
@pytest.mark.parametrize("plan", ["free", "pro", "yearly"])
def test_only_the_used_days_are_left_to_credit(plan, load):
    book, _ = changed(plan, load, "berlin")
    with pytest.raises(NotAllowed):
        book.credit("INV-1", 0, 1001)
    assert lines(book.credit("INV-1", 0)) == [("credit", -1000, -190)]


def test_a_cancellation_with_much_usage_counts_as_given_back():
    book = new_book()
    sub = book.subscribe("acme", "metered")
    book.advance(day("2024-04-16"))
    book.record_usage(sub, "workers", 20)
    book.cancel(sub, when="now")
    assert lines(book.credit("INV-1", 0)) == [("credit", -500, 0)]


def test_unused_time_after_a_credit():
    book = new_book()
    sub = book.subscribe("berlin", "basic")
    book.credit("INV-1", 0, 1000)
    book.advance(day("2024-04-16"))
    assert lines(book.pause(sub)) == [("unused", -1000, -190)]
