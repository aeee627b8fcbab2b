import pytest
from support import dates, day, new_book, period, reloaded


def switch(book, sub, plan):
    book.change(sub, plan=plan, when="renewal")
    book.advance(book.subscription(sub).period.end)


@pytest.mark.parametrize(
    ("start", "plans", "expected"),
    [
        ("2024-01-31", ["yearly", "basic"], ("2025-02-28", "2025-03-31")),
        ("2024-01-30", ["yearly", "basic"], ("2025-02-28", "2025-03-30")),
        ("2023-01-29", ["yearly", "basic"], ("2024-02-29", "2024-03-29")),
        ("2024-10-31", ["quarterly", "basic"], ("2025-02-28", "2025-03-31")),
        ("2024-03-31", ["yearly", "quarterly"], ("2025-04-30", "2025-07-31")),
        ("2025-01-30", ["quarterly"], ("2025-02-28", "2025-05-30")),
        ("2024-03-31", ["weekly", "basic"], ("2024-05-07", "2024-06-07")),
    ],
)
def test_the_period_after_changes_at_renewal(start, plans, expected):
    book = new_book(start)
    sub = book.subscribe("acme", "basic")
    for plan in plans:
        switch(book, sub, plan)
    assert book.subscription(sub).period == period(*expected)
    assert book.invoices()[-1].lines[0].period == period(*expected)


def test_a_change_now_sets_a_new_billing_day():
    book = new_book("2024-03-31")
    sub = book.subscribe("acme", "quarterly")
    book.advance(day("2024-04-30"))
    book.change(sub, plan="basic")
    assert dates(book.advance(day("2024-07-31"))) == ["2024-05-30", "2024-06-30", "2024-07-30"]


def test_two_who_change_on_the_same_day_keep_their_own_days():
    book = new_book("2025-01-29")
    first = book.subscribe("acme", "basic")
    book.advance(day("2025-01-31"))
    second = book.subscribe("berlin", "basic")
    for sub in (first, second):
        book.change(sub, plan="quarterly", when="renewal")
    book.advance(day("2025-09-01"))
    assert dates(book.invoices("acme"))[1:] == ["2025-02-28", "2025-05-29", "2025-08-29"]
    assert dates(book.invoices("berlin"))[1:] == ["2025-02-28", "2025-05-31", "2025-08-31"]


def test_a_newcomer_has_a_day_of_its_own():
    book = new_book("2024-01-31")
    switch(book, book.subscribe("acme", "quarterly"), "basic")
    newcomer = book.subscribe("berlin", "basic")
    assert book.subscription(newcomer).period == period("2024-04-30", "2024-05-30")


def test_a_loaded_book_keeps_the_day_of_a_yearly_plan():
    book = new_book("2024-03-31")
    sub = book.subscribe("acme", "basic")
    switch(book, sub, "yearly")
    book = reloaded(book)
    switch(book, sub, "basic")
    assert book.subscription(sub).period == period("2025-04-30", "2025-05-31")


def test_a_forecast_keeps_the_day_of_a_quarterly_plan():
    book = new_book("2024-10-31")
    switch(book, book.subscribe("acme", "basic"), "quarterly")
    assert dates(book.forecast("acme", day("2025-09-01"))) == ["2025-02-28", "2025-05-31", "2025-08-31"]


def test_a_loaded_book_does_not_move_to_the_end_of_the_month():
    book = new_book("2024-04-30")
    book.subscribe("acme", "quarterly")
    assert dates(reloaded(book).advance(day("2024-11-01"))) == ["2024-07-30", "2024-10-30"]
