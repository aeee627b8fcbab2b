import pytest
from support import shop, values

from cairn import SchemaError, TransactionError

TOTALS = "SELECT total FROM orders ORDER BY id"


def test_rollback():
    db = shop("BEGIN; UPDATE orders SET total = 0; DELETE FROM customers WHERE id = 2; ROLLBACK")
    assert values(db, TOTALS) == [50, 70, 20]


def test_a_savepoint_can_be_used_twice():
    db = shop("BEGIN; UPDATE orders SET total = 1; SAVEPOINT s")
    for _ in range(2):
        db.execute_script("UPDATE orders SET total = 2; ROLLBACK TO s")
    db.execute("COMMIT")
    assert values(db, TOTALS) == [1, 1, 1]


def test_nested_blocks():
    db = shop()
    with db.transaction():
        db.execute("DELETE FROM orders WHERE id = 10")
        with pytest.raises(KeyError), db.transaction():
            db.execute("DELETE FROM orders")
            raise KeyError
    assert values(db, TOTALS) == [70, 20]
    assert not db.in_transaction


def test_the_schema_is_rolled_back():
    db = shop("BEGIN; CREATE TABLE extra (n INTEGER); DROP TABLE orders; ROLLBACK")
    assert values(db, TOTALS) == [50, 70, 20]
    with pytest.raises(SchemaError):
        db.execute("SELECT * FROM extra")


@pytest.mark.parametrize("script", ["COMMIT", "BEGIN; BEGIN", "BEGIN; SAVEPOINT s; RELEASE s; ROLLBACK TO s"])
def test_commands_out_of_turn(script):
    with pytest.raises(TransactionError):
        shop(script)
