from support import shop, values


def test_group_by():
    sql = "SELECT status, COUNT(*), SUM(total), MAX(total) FROM orders GROUP BY status ORDER BY status"
    assert shop().query(sql) == [("open", 1, 50, 50), ("paid", 2, 90, 70)]


def test_having():
    assert values(shop(), "SELECT customer FROM orders GROUP BY customer HAVING AVG(total) > 30") == [1]


def test_no_rows():
    assert shop().query("SELECT COUNT(*), SUM(total) FROM orders WHERE total > 99") == [(0, None)]


def test_count_passes_over_null():
    assert shop().query("SELECT COUNT(*), COUNT(city) FROM customers") == [(3, 2)]


def test_count_distinct():
    assert values(shop(), "SELECT COUNT(DISTINCT status) FROM orders") == [2]


def test_count_of_a_left_join():
    sql = "SELECT COUNT(o.id) FROM customers c LEFT JOIN orders o ON o.customer = c.id GROUP BY c.id ORDER BY c.id"
    assert values(shop(), sql) == [2, 1, 0]
