import pytest
from support import day, lines, new_book

from duebook import NotAllowed


def test_an_upgrade_is_prorated():
    book = new_book()
    sub = book.subscribe("berlin", "basic")
    book.advance(day("2024-04-11"))
    assert lines(book.change(sub, plan="pro")) == [("unused", -2000, -380), ("plan", 6000, 1140)]


def test_a_second_change_gives_back_the_prorated_line():
    book = new_book()
    sub = book.subscribe("acme", "basic")
    book.advance(day("2024-04-11"))
    book.change(sub, plan="pro")
    book.advance(day("2024-04-21"))
    assert lines(book.change(sub, plan="basic")) == [("unused", -3000, 0), ("plan", 1000, 0)]


def test_pause_and_resume():
    book = new_book()
    sub = book.subscribe("acme", "basic")
    book.advance(day("2024-04-21"))
    assert lines(book.pause(sub)) == [("unused", -1000, 0)]
    assert book.advance(day("2024-06-16")) == []
    assert lines(book.resume(sub)) == [("plan", 1500, 0)]


def test_cancel_at_renewal_can_be_called_off():
    book = new_book()
    kept, gone = book.subscribe("acme", "basic"), book.subscribe("acme", "pro")
    book.cancel(kept)
    book.cancel(gone)
    book.keep(kept)
    assert [invoice.total for invoice in book.advance(day("2024-05-01"))] == [3000]
    with pytest.raises(NotAllowed):
        book.pause(gone)


def test_a_coupon_lasts_for_its_periods():
    book = new_book()
    book.add_coupon("half", percent=50, periods=2)
    book.subscribe("acme", "basic", coupon="half")
    book.advance(day("2024-06-01"))
    assert [invoice.total for invoice in book.invoices()] == [1500, 1500, 3000]


def test_unused_time_goes_by_what_was_charged():
    book = new_book()
    book.add_coupon("ten", amount=1000)
    sub = book.subscribe("berlin", "basic", coupon="ten")
    book.advance(day("2024-04-16"))
    book.set_tax_rate("DE", 7)
    assert lines(book.change(sub, seats=2)) == [("unused", -1000, -190), ("plan", 2500, 175)]


def test_a_credit_is_limited_to_its_line():
    book = new_book()
    book.subscribe("berlin", "basic")
    assert lines(book.credit("INV-1", 0, 1000)) == [("credit", -1000, -190)]
    with pytest.raises(NotAllowed):
        book.credit("INV-1", 0, 2001)
