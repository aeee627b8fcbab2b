import pytest
from support import database, values

from cairn import ConstraintError


def notes(script):
    return database(
        """CREATE TABLE people (id INTEGER PRIMARY KEY);
        CREATE TABLE notes (person INTEGER REFERENCES people (id) DEFERRED);
        INSERT INTO people VALUES (1);"""
        + script
    )


def refuses(db, sql):
    with pytest.raises(ConstraintError):
        db.execute(sql)


def test_a_commit_fails_until_the_key_is_mended():
    db = notes("BEGIN; INSERT INTO notes VALUES (4), (5)")
    refuses(db, "COMMIT")
    refuses(db, "COMMIT")
    db.execute("INSERT INTO people VALUES (5)")
    refuses(db, "COMMIT")
    db.execute_script("INSERT INTO people VALUES (4); COMMIT")
    assert not db.in_transaction
    assert values(db, "SELECT person FROM notes ORDER BY person") == [4, 5]


def test_going_back_after_a_failed_commit_can_break_a_key_again():
    db = notes("BEGIN; INSERT INTO notes VALUES (4); SAVEPOINT s; INSERT INTO people VALUES (4); INSERT INTO notes VALUES (5)")
    refuses(db, "COMMIT")
    db.execute("ROLLBACK TO s")
    refuses(db, "COMMIT")


def test_going_back_after_a_failed_commit_can_mend_a_key():
    db = notes("BEGIN; INSERT INTO notes VALUES (1); SAVEPOINT s; INSERT INTO notes VALUES (5)")
    refuses(db, "COMMIT")
    db.execute_script("ROLLBACK TO s; COMMIT")
    assert values(db, "SELECT person FROM notes") == [1]


def files(clause, condition):
    return database(
        f"""CREATE TABLE folders (id INTEGER PRIMARY KEY);
        CREATE TABLE files (name TEXT, folder INTEGER REFERENCES folders (id) {clause}, removed INTEGER);
        CREATE INDEX some ON files (folder) WHERE {condition};
        INSERT INTO folders VALUES (1), (2);
        INSERT INTO files VALUES ('a', 1, NULL), ('b', 1, 7), ('c', 2, 7)"""
    )


PARTIAL = pytest.mark.parametrize("condition", ["folder IS NOT NULL", "removed IS NULL", "COALESCE(removed, 0) = 0"])


@PARTIAL
def test_cascade_reaches_every_row(condition):
    db = files("ON DELETE CASCADE", condition)
    db.execute("DELETE FROM folders WHERE id = 1")
    assert values(db, "SELECT name FROM files") == ["c"]


@PARTIAL
def test_set_null_reaches_every_row(condition):
    db = files("ON DELETE SET NULL", condition)
    db.execute("DELETE FROM folders WHERE id = 1")
    assert values(db, "SELECT folder FROM files ORDER BY name") == [None, None, 2]


@PARTIAL
def test_every_row_holds_on_to_its_parent(condition):
    db = files("", condition)
    refuses(db, "DELETE FROM folders WHERE id = 2")
    refuses(db, "INSERT INTO files VALUES ('d', 9, 7)")


def badges(clause):
    return database(
        f"""CREATE TABLE people (id INTEGER PRIMARY KEY);
        CREATE TABLE badges (holder INTEGER UNIQUE REFERENCES people (id) ON DELETE SET NULL);
        CREATE TABLE entries (holder INTEGER REFERENCES badges (holder) {clause});
        INSERT INTO people VALUES (1), (2);
        INSERT INTO badges VALUES (1), (2);
        INSERT INTO entries VALUES (1)"""
    )


def test_set_null_may_not_clear_a_key_that_is_referred_to():
    db = badges("")
    refuses(db, "DELETE FROM people WHERE id = 1")
    db.execute("DELETE FROM people WHERE id = 2")
    assert values(db, "SELECT holder FROM badges ORDER BY holder") == [None, 1]


def test_set_null_on_a_key_is_checked_at_the_commit_if_deferred():
    db = badges("DEFERRED")
    db.execute_script("BEGIN; DELETE FROM people WHERE id = 1")
    refuses(db, "COMMIT")
    db.execute_script("DELETE FROM entries; COMMIT")
    assert values(db, "SELECT id FROM people") == [2]
