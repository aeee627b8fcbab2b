import pytest
from support import dates, day, new_book, reloaded


def fees(book):
    return [(each.lines[0].item, each.issued.isoformat()) for each in book.invoices() if each.lines[0].kind == "fee"]


def two_invoices(**policy):
    """INV-1 is due on 15 April, and INV-2 on 20 April."""
    book = new_book(**policy)
    book.subscribe("acme", "yearly")
    book.advance(day("2024-04-06"))
    book.subscribe("acme", "yearly")
    return book


def test_a_bounced_payment_leads_to_the_fee_and_the_suspension():
    book = new_book(late_fee=500, suspend_after=21)
    book.subscribe("acme", "yearly")
    book.reverse_payment(book.pay("acme", 36500))
    book.advance(day("2024-05-05"))
    assert fees(book) == [("INV-1", "2024-04-22")]
    assert not book.customer("acme").suspended
    book.advance(day("2024-05-06"))
    assert book.customer("acme").suspended


def test_a_bounced_payment_of_the_first_of_two_invoices():
    book = two_invoices(late_fee=500)
    book.reverse_payment(book.pay("acme", 36500))
    book.advance(day("2024-06-01"))
    assert fees(book) == [("INV-1", "2024-04-22"), ("INV-2", "2024-04-27")]


def test_a_change_of_interval_that_is_taken_back_still_renews():
    book = new_book()
    sub = book.subscribe("acme", "basic")
    book.change(sub, plan="yearly")
    book.change(sub, plan="basic")
    assert dates(book.advance(day("2024-06-15"))) == ["2024-05-01", "2024-06-01"]


@pytest.mark.parametrize("load", [False, True], ids=["original", "loaded"])
def test_paying_only_the_fee_draws_no_other(load):
    book = new_book(late_fee=500)
    book.subscribe("acme", "yearly")
    book.advance(day("2024-04-25"))
    book.pay("acme", 500, invoice="INV-2")
    book = reloaded(book) if load else book
    book.advance(day("2024-06-01"))
    assert fees(book) == [("INV-1", "2024-04-22")]


def test_an_invoice_that_is_opened_again_draws_no_second_fee():
    book = new_book(late_fee=500)
    book.subscribe("acme", "yearly")
    book.advance(day("2024-04-25"))
    payment = book.pay("acme", 36500)
    book.pay("acme", 500)
    book.reverse_payment(payment)
    book.advance(day("2024-06-01"))
    assert fees(book) == [("INV-1", "2024-04-22")]


def test_each_fee_has_its_day_while_a_suspension_is_ahead():
    book = two_invoices(late_fee=500, suspend_after=30)
    book.advance(day("2024-06-01"))
    assert fees(book) == [("INV-1", "2024-04-22"), ("INV-2", "2024-04-27")]


def test_a_weekly_plan_draws_a_fee_each_week():
    book = new_book(late_fee=500, suspend_after=60)
    book.subscribe("acme", "weekly")
    book.advance(day("2024-05-07"))
    assert [issued for _, issued in fees(book)] == ["2024-04-22", "2024-04-29", "2024-05-06"]
