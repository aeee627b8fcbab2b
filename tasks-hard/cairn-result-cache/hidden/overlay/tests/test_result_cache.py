import pytest
from support import shop, values

from cairn import ConstraintError, SchemaError

SUM = "SELECT SUM(total) FROM orders"
VISITS = "CREATE TABLE visits (id INTEGER PRIMARY KEY); INSERT INTO visits VALUES (1);"
SETTINGS = "CREATE TABLE settings (n INTEGER); INSERT INTO settings VALUES (20);"


@pytest.mark.parametrize(
    "script",
    [
        "INSERT INTO visits VALUES (2); UPDATE visits SET id = id + 5; DELETE FROM visits",
        "UPDATE customers SET city = 'Hull'",
        "BEGIN; INSERT INTO visits VALUES (2); COMMIT",
        "BEGIN; INSERT INTO visits VALUES (2); ROLLBACK",
        "BEGIN; SAVEPOINT s; DELETE FROM visits; ROLLBACK TO s",
    ],
)
def test_changes_to_other_tables_keep_a_result(script):
    db = shop(VISITS)
    db.execute(SUM)
    db.execute_script(script)
    result = db.execute(SUM)
    assert (result.rows, result.cached, result.rows_read) == ([(140,)], True, 0)


def test_a_failed_write_to_another_table_keeps_a_result():
    db = shop(VISITS)
    db.execute(SUM)
    with pytest.raises(ConstraintError):
        db.execute("INSERT INTO visits VALUES (1)")
    assert db.execute(SUM).cached


def test_a_query_with_a_subquery_is_kept_too():
    db = shop(VISITS + SETTINGS + "CREATE INDEX by_total ON orders (total)")
    sql = "SELECT COUNT(*) FROM orders WHERE total > (SELECT n FROM settings)"
    db.execute(sql)
    db.execute("DELETE FROM visits")
    assert db.execute(sql).cached


@pytest.mark.parametrize(
    ("sql", "before", "after"),
    [
        ("SELECT id FROM orders WHERE total = (SELECT n FROM settings)", [12], [10]),
        ("SELECT id FROM orders WHERE total > (SELECT n FROM settings) ORDER BY id", [10, 11], [11]),
        ("SELECT id FROM orders WHERE total <= (SELECT n FROM settings) ORDER BY id", [12], [10, 12]),
        ("SELECT COUNT(*) FROM (SELECT * FROM orders WHERE total >= (SELECT n FROM settings)) big", [3], [2]),
        ("SELECT SUM(total + (SELECT n FROM settings)) FROM orders", [200], [290]),
    ],
)
def test_a_change_to_a_table_in_a_subquery_is_seen(sql, before, after):
    db = shop(SETTINGS + "CREATE INDEX by_total ON orders (total)")
    assert values(db, sql) == before
    db.execute("UPDATE settings SET n = 50")
    assert values(db, sql) == after


def test_a_cascade_is_seen():
    db = shop()
    db.execute(SUM)
    db.execute("DELETE FROM customers WHERE id = 1")
    assert values(db, SUM) == [20]


@pytest.mark.parametrize(("begin", "undo"), [("BEGIN", "ROLLBACK"), ("BEGIN; SAVEPOINT s", "ROLLBACK TO s")])
def test_an_undone_change_is_not_seen_after_another(begin, undo):
    db = shop(begin)
    db.execute("UPDATE orders SET total = 1000 WHERE id = 10")
    assert values(db, SUM) == [1090]
    db.execute(undo)
    db.execute("UPDATE orders SET total = 21 WHERE id = 12")
    assert values(db, SUM) == [141]


def test_an_undone_change_is_not_seen_at_once():
    db = shop("BEGIN; DELETE FROM orders WHERE id = 10")
    assert values(db, SUM) == [90]
    db.execute("ROLLBACK")
    assert values(db, SUM) == [140]


def test_an_undone_view_is_gone():
    db = shop("BEGIN; CREATE VIEW v AS SELECT 1 AS n")
    assert values(db, "SELECT n FROM v") == [1]
    db.execute("ROLLBACK")
    with pytest.raises(SchemaError):
        db.execute("SELECT n FROM v")
    db.execute("CREATE VIEW v AS SELECT 2 AS n")
    assert values(db, "SELECT n FROM v") == [2]
