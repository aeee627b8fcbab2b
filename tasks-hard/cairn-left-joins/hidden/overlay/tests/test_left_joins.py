import pytest
from support import shop, values

SCHEMA = """
CREATE VIEW paid AS SELECT id, customer, total, 1 AS flag FROM orders WHERE status = 'paid';
CREATE TABLE disputes (id INTEGER NOT NULL);
"""
#: Each gives Ada the order 11 of 70, Bo the order 12 of 20, and Cy none.
JOINS = {
    "table": "customers c LEFT JOIN orders p ON p.customer = c.id AND p.status = 'paid'",
    "view": "customers c LEFT JOIN paid p ON p.customer = c.id",
    "subquery": "customers c LEFT JOIN (SELECT * FROM orders WHERE status = 'paid') p ON p.customer = c.id",
}


@pytest.mark.parametrize("right", JOINS)
@pytest.mark.parametrize(
    ("condition", "names"),
    [
        ("p.id IS NULL", ["Cy"]),
        ("p.id IS NOT NULL", ["Ada", "Bo"]),
        ("COALESCE(p.total, 0) < 50", ["Bo", "Cy"]),
        ("CASE WHEN p.total > 50 THEN 0 ELSE 1 END = 1", ["Bo", "Cy"]),
        ("p.id NOT IN (SELECT id FROM disputes)", ["Ada", "Bo", "Cy"]),
    ],
)
def test_where_sees_the_padded_rows(right, condition, names):
    assert values(shop(SCHEMA), f"SELECT name FROM {JOINS[right]} WHERE {condition} ORDER BY name") == names


def test_not_in_a_subquery_with_rows_drops_the_padded_rows():
    db = shop(SCHEMA + "INSERT INTO disputes VALUES (11)")
    assert values(db, f"SELECT name FROM {JOINS['view']} WHERE p.id NOT IN (SELECT id FROM disputes)") == ["Bo"]


def test_outputs_see_the_padding():
    sql = f"SELECT COALESCE(p.total, 0), p.flag, p.flag IS NULL FROM {JOINS['view']} ORDER BY name"
    assert shop(SCHEMA).query(sql) == [(70, 1, 0), (20, 1, 0), (0, None, 1)]


def test_a_grouped_subquery_is_padded():
    sql = """SELECT COALESCE(t.n, 0) FROM customers c
             LEFT JOIN (SELECT customer, COUNT(*) AS n FROM orders GROUP BY customer) t ON t.customer = c.id
             ORDER BY name"""
    assert values(shop(), sql) == [2, 1, 0]


def test_padding_shows_through_another_view():
    db = shop(SCHEMA + f"CREATE VIEW report AS SELECT name, p.total AS total FROM {JOINS['view']}")
    assert db.query("SELECT COUNT(*), COUNT(total) FROM report") == [(3, 2)]
    assert values(db, "SELECT name FROM report WHERE total IS NULL") == ["Cy"]


def test_a_comparison_in_where_is_still_served_by_an_index():
    db = shop(SCHEMA)
    db.execute("INSERT INTO orders VALUES " + ", ".join(f"({n}, 1, 'paid', 5)" for n in range(100, 150)))
    result = db.execute(f"SELECT name FROM {JOINS['view']} WHERE p.id = 12")
    assert result.column() == ["Bo"]
    assert result.rows_read <= 10
