import pytest
from support import database, values

from cairn import ConstraintError, SchemaError

STOCK = """
CREATE TABLE stock (id INTEGER PRIMARY KEY, shelf INTEGER);
CREATE UNIQUE INDEX by_shelf ON stock (shelf);
INSERT INTO stock VALUES (1, 10), (2, 20), (3, 30);
"""
ROWS = [(1, 10), (2, 20), (3, 30)]
WAYS = pytest.mark.parametrize(
    ("begin", "undo"), [("BEGIN", "ROLLBACK"), ("BEGIN; SAVEPOINT way", "ROLLBACK TO way")], ids=["all", "savepoint"]
)
ONE = "UPDATE stock SET shelf = 11 WHERE id = 1"
CHANGES = {
    "one then all": f"{ONE}; UPDATE stock SET shelf = shelf + 100",
    "all then one": f"UPDATE stock SET shelf = shelf + 100; {ONE}",
    "insert then all": "INSERT INTO stock VALUES (4, 40); UPDATE stock SET shelf = shelf + 1",
    "released": f"{ONE}; SAVEPOINT s; DELETE FROM stock WHERE id = 1; DELETE FROM stock WHERE id = 2; RELEASE s",
    "around a drop": f"{ONE}; DROP INDEX by_shelf; UPDATE stock SET shelf = 12 WHERE id = 1",
    "and back around a drop": f"{ONE}; DROP INDEX by_shelf; UPDATE stock SET shelf = 10 WHERE id = 1",
    "all after a drop": f"{ONE}; DROP INDEX by_shelf; DELETE FROM stock",
}


@WAYS
@pytest.mark.parametrize("changes", CHANGES)
def test_rows_and_constraints_are_as_before(begin, undo, changes):
    db = database(f"{STOCK} {begin}; {CHANGES[changes]}; {undo}")
    assert db.query("SELECT * FROM stock ORDER BY id") == ROWS
    assert db.query("SELECT * FROM stock WHERE shelf > 0 ORDER BY shelf") == ROWS
    assert db.query("SELECT * FROM stock WHERE shelf = 11") == []
    db.execute("INSERT INTO stock VALUES (8, 11)")
    with pytest.raises(ConstraintError):
        db.execute("INSERT INTO stock VALUES (9, 10)")


def test_a_block_that_raises():
    db = database(STOCK)
    with pytest.raises(KeyError), db.transaction():
        db.execute(ONE)
        db.execute_many("UPDATE stock SET shelf = shelf + 1 WHERE id = ?", [[1], [2]])
        raise KeyError
    assert db.query("SELECT * FROM stock ORDER BY id") == ROWS


@WAYS
def test_an_undone_table_stays_gone_when_another_is_made(begin, undo):
    db = database(f"{begin}; CREATE TABLE draft (n INTEGER); INSERT INTO draft VALUES (1)")
    assert values(db, "SELECT n FROM draft") == [1]
    db.execute_script(f"{undo}; CREATE TABLE other (n INTEGER)")
    with pytest.raises(SchemaError):
        db.execute("SELECT n FROM draft")


@WAYS
def test_a_migration_can_be_run_again(begin, undo):
    migration = "CREATE TABLE bins (n INTEGER); INSERT INTO bins SELECT shelf FROM stock"
    db = database(f"{STOCK} {begin}; {migration}; {undo}; {migration}")
    assert values(db, "SELECT n FROM bins ORDER BY n") == [10, 20, 30]
