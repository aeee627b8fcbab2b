from support import day, lines, new_book


def test_the_nearest_region_decides():
    book = new_book()
    book.set_tax_rate("US", 4)
    book.set_tax_rate("US/NY", 8, effective=day("2024-05-01"))
    book.add_customer("nyc", "US/NY/NYC")
    book.subscribe("nyc", "basic")
    book.advance(day("2024-05-01"))
    assert [invoice.tax for invoice in book.invoices()] == [120, 240]


def test_a_category_has_its_own_rate():
    book = new_book()
    book.set_tax_rate("DE", 7, category="books")
    assert book.tax_rate("berlin", category="books") == 7
    assert book.tax_rate("berlin", category="music") == 19


def test_exemption():
    book = new_book()
    book.set_exempt("berlin")
    book.subscribe("berlin", "basic")
    assert book.invoice("INV-1").tax == 0


def test_tax_is_rounded_once_for_each_rate():
    book = new_book()
    sub = book.subscribe("berlin", "metered")
    book.record_usage(sub, "calls", 3)
    book.record_usage(sub, "storage", 2)
    assert lines(book.advance(day("2024-05-01"))[0]) == [("usage", 30, 6), ("usage", 40, 7), ("plan", 1000, 190)]


def test_a_quote_is_the_first_invoice():
    book = new_book()
    book.add_coupon("off", percent="12.5")
    quote = book.quote("berlin", "metered", seats=3, coupon="off", usage={"calls": 10})
    book.subscribe("berlin", "metered", seats=3, coupon="off")
    assert (quote.total, quote.usage) == (book.invoice("INV-1").total, 100)
