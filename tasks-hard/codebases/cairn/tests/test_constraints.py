import pytest
from support import database, shop, values

from cairn import ConstraintError


@pytest.mark.parametrize(
    "sql",
    [
        "INSERT INTO orders VALUES (13, 1, 'open', 5), (10, 1, 'open', 5)",
        "INSERT INTO orders VALUES (13, 9, 'open', 5)",
        "UPDATE orders SET total = total - 30",
        "UPDATE orders SET status = NULL",
        "UPDATE customers SET id = 7 WHERE id = 1",
        "CREATE UNIQUE INDEX one_each ON orders (customer)",
    ],
)
def test_a_breach_changes_nothing(sql):
    db = shop()
    before = db.dump()
    with pytest.raises(ConstraintError):
        db.execute(sql)
    assert db.dump() == before


def test_keys_may_clash_within_a_statement():
    db = shop()
    assert db.execute("UPDATE orders SET id = id + 1").changed == 3
    assert values(db, "SELECT id FROM orders ORDER BY id") == [11, 12, 13]


def test_cascade():
    db = shop("DELETE FROM customers WHERE id = 1")
    assert values(db, "SELECT id FROM orders") == [12]


def test_set_null():
    db = database(
        """CREATE TABLE staff (id INTEGER PRIMARY KEY, boss INTEGER REFERENCES staff (id) ON DELETE SET NULL);
        INSERT INTO staff VALUES (2, 1), (1, NULL);
        DELETE FROM staff WHERE id = 1"""
    )
    assert db.query("SELECT * FROM staff") == [(2, None)]


def test_a_deferred_key_waits_for_the_commit():
    db = shop("CREATE TABLE notes (customer INTEGER REFERENCES customers (id) DEFERRED)")
    db.execute_script("BEGIN; INSERT INTO notes VALUES (4); INSERT INTO customers VALUES (4, 'Di', NULL); COMMIT")
    with pytest.raises(ConstraintError):
        db.execute("INSERT INTO notes VALUES (5)")
    assert values(db, "SELECT * FROM notes") == [4]
