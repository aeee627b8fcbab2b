from support import database, shop, values


def test_order_and_limit():
    assert values(shop(), "SELECT id FROM orders ORDER BY status DESC, total LIMIT 2 OFFSET 1") == [11, 10]


def test_join():
    sql = "SELECT name, total FROM customers c JOIN orders o ON o.customer = c.id ORDER BY total"
    assert shop().query(sql) == [("Bo", 20), ("Ada", 50), ("Ada", 70)]


def test_left_join_finds_those_without():
    sql = "SELECT name FROM customers c LEFT JOIN orders o ON o.customer = c.id WHERE o.id IS NULL"
    assert values(shop(), sql) == ["Cy"]


def test_subqueries():
    db = shop()
    sql = "SELECT (SELECT SUM(total) FROM orders WHERE customer = c.id) FROM customers c ORDER BY id"
    assert values(db, sql) == [120, 20, None]
    assert values(db, "SELECT name FROM customers WHERE id NOT IN (SELECT customer FROM orders)") == ["Cy"]


def test_view():
    db = shop("CREATE VIEW paid AS SELECT id, total FROM orders WHERE status = 'paid'")
    assert db.execute("SELECT * FROM paid WHERE total > 30").dicts() == [{"id": 11, "total": 70}]


def test_nocase_column():
    db = database("CREATE TABLE tags (name TEXT COLLATE NOCASE); INSERT INTO tags VALUES ('b'), ('A'), ('a'), ('C')")
    assert values(db, "SELECT name FROM tags WHERE name = 'c'") == ["C"]
    assert values(db, "SELECT COUNT(*) FROM tags GROUP BY name ORDER BY name") == [2, 1, 1]
    assert values(db, "SELECT name FROM tags WHERE name COLLATE BINARY = 'a'") == ["a"]


def test_dump_makes_a_copy():
    db = shop("CREATE INDEX by_total ON orders (total); CREATE VIEW big AS SELECT id FROM orders WHERE total > 30")
    assert values(database(db.dump()), "SELECT id FROM big ORDER BY id") == [10, 11]
