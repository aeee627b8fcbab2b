from support import day, new_book, period


def test_a_plan_is_earned_over_its_days():
    book = new_book("2025-01-01")
    book.subscribe("acme", "yearly")
    book.advance(day("2025-03-01"))
    assert [book.revenue(2025, 1), book.revenue(2025, 2)] == [3100, 2800]
    assert book.balances()["deferred"] == -30600


def test_unused_time_is_never_earned():
    book = new_book("2025-01-01")
    sub = book.subscribe("acme", "yearly")
    book.advance(day("2025-02-11"))
    book.cancel(sub, when="now")
    book.advance(day("2025-04-01"))
    assert [book.revenue(2025, 2), book.revenue(2025, 3)] == [1000, 0]


def test_a_payment_is_booked_on_its_own_date():
    book = new_book()
    book.subscribe("berlin", "basic")
    book.advance(day("2024-05-03"))
    assert book.balances()["cash"] == 0
    book.pay("berlin", 3570, on=day("2024-04-29"))
    assert book.balances(day("2024-04-30")) == {"cash": 3570, "receivable": 0, "deferred": 0, "revenue": -3000, "tax": -570}
    assert book.reconcile() == []


def test_statement_and_aging():
    book = new_book()
    book.subscribe("acme", "basic")
    book.advance(day("2024-05-10"))
    book.pay("acme", 1000)
    statement = book.statement("acme", period("2024-05-01", "2024-06-01"))
    assert (statement.opening, statement.closing) == (3000, 5000)
    assert book.aging() == {"current": 3000, "1-30": 2000, "31-60": 0, "61-90": 0, "over 90": 0}


def test_growth():
    book = new_book()
    book.cancel(book.subscribe("acme", "basic"))
    book.subscribe("berlin", "quarterly")
    book.advance(day("2024-05-10"))
    churn = book.churn(period("2024-05-01", "2024-06-01"))
    assert (churn.opening, churn.lost, churn.closing) == (2, 1, 1)
    assert book.recurring_revenue() == 2700
    assert book.sales(period("2024-04-01", "2024-05-01")) == {"quarterly": 8100, "basic": 3000}


def test_exports():
    book = new_book()
    book.subscribe("berlin", "basic")
    april = period("2024-04-01", "2024-05-01")
    assert book.render("INV-1").splitlines()[-1].split() == ["Total", "35.70"]
    assert book.journal_csv(april).splitlines()[1] == "2024-04-01,INV-1,receivable,3570,0"
    assert [(row.rate, row.tax) for row in book.tax_summary(april)] == [(19, 570)]
