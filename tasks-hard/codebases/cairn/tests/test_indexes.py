import pytest
from support import database


def readings(script=""):
    db = database("CREATE TABLE readings (id INTEGER PRIMARY KEY, sensor INTEGER, at INTEGER);" + script)
    db.execute_many("INSERT INTO readings VALUES (?, ?, ?)", [(n, n % 10, n * 7 % 100) for n in range(100)])
    return db


@pytest.mark.parametrize(
    ("condition", "count"),
    [("id = 5", 1), ("id BETWEEN 5 AND 9", 5), ("sensor IN (2, 1)", 20), ("sensor = 3 AND at > 50", 5), ("id = NULL", 0)],
)
def test_only_the_wanted_rows_are_read(condition, count):
    result = readings("CREATE INDEX by_sensor ON readings (sensor, at)").execute(f"SELECT * FROM readings WHERE {condition}")
    assert (len(result.rows), result.rows_read) == (count, count)


def test_a_partial_index_serves_only_queries_within_it():
    db = readings("CREATE INDEX late ON readings (sensor) WHERE at >= 50")
    assert db.execute("SELECT id FROM readings WHERE sensor = 3 AND at > 60").rows_read == 5
    assert len(db.query("SELECT id FROM readings WHERE sensor = 3 AND at > 30")) == 7


def test_a_view_uses_indexes():
    db = readings("CREATE VIEW times AS SELECT id AS reading, at FROM readings")
    assert db.execute("SELECT at FROM times WHERE reading = 3").rows_read == 1


def test_the_latest_rows_need_no_sort():
    db = readings("CREATE INDEX by_sensor ON readings (sensor, at)")
    result = db.execute("SELECT at FROM readings WHERE sensor = 3 ORDER BY at DESC LIMIT 2")
    assert (result.column(), result.rows_read, result.rows_sorted) == ([91, 81], 2, 0)


def test_a_join_looks_rows_up():
    db = readings()
    sql = "SELECT b.at FROM readings a JOIN readings b ON b.id = a.at ORDER BY a.id LIMIT 3"
    result = db.execute(sql)
    assert (result.column(), result.rows_read, result.rows_sorted) == ([0, 49, 98], 6, 0)
    assert "loop join" in db.explain(sql)
