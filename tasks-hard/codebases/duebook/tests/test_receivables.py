from support import dates, day, lines, new_book


def test_money_pays_the_oldest_invoice_first():
    book = new_book()
    book.subscribe("acme", "basic")
    book.advance(day("2024-05-01"))
    book.pay("acme", 4000)
    assert [book.owed("INV-1"), book.owed("INV-2")] == [0, 2000]


def test_a_payment_may_name_its_invoice():
    book = new_book()
    book.subscribe("acme", "basic")
    book.advance(day("2024-05-01"))
    book.pay("acme", 3000, invoice="INV-2")
    assert book.customer("acme").open_invoices == ("INV-1",)


def test_kept_money_pays_later_invoices():
    book = new_book()
    book.pay("acme", 5000)
    book.subscribe("acme", "basic")
    assert (book.owed("INV-1"), book.customer("acme").balance) == (0, -2000)


def test_a_late_invoice_draws_one_fee():
    book = new_book(late_fee=500)
    book.subscribe("acme", "yearly")
    assert dates(book.advance(day("2024-12-01"))) == ["2024-04-22"]


def test_suspension_and_reinstatement():
    book = new_book(suspend_after=10)
    sub = book.subscribe("acme", "basic")
    assert book.advance(day("2024-06-16")) == []
    assert book.subscription(sub).status == "suspended"
    book.pay("acme", 3000)
    assert lines(book.invoices()[-1]) == [("plan", 1500, 0)]


def test_an_old_invoice_that_is_opened_again_is_dealt_with_next_day():
    book = new_book(late_fee=500)
    book.subscribe("acme", "yearly")
    payment = book.pay("acme", 36500)
    book.advance(day("2024-05-10"))
    book.reverse_payment(payment)
    assert dates(book.advance(day("2024-06-01"))) == ["2024-05-11"]
