import pytest
from support import database, values

INDEXES = {
    "none": "",
    "own": "CREATE INDEX i ON visits (login); CREATE INDEX j ON badges (code)",
    "swapped": "CREATE INDEX i ON visits (login COLLATE BINARY); CREATE INDEX j ON badges (code COLLATE NOCASE)",
}


def site(indexes):
    return database(
        """CREATE TABLE visits (id INTEGER PRIMARY KEY, login TEXT COLLATE NOCASE);
        CREATE TABLE badges (id INTEGER PRIMARY KEY, code TEXT);
        INSERT INTO visits VALUES (1, 'ada'), (2, 'Ada'), (3, 'ADA'), (4, 'bo');
        INSERT INTO badges VALUES (1, 'ada'), (2, 'Ada'), (3, 'Ada'), (4, 'Bo');"""
        + INDEXES[indexes]
    )


@pytest.mark.parametrize("indexes", INDEXES)
def test_a_lookup(indexes):
    db = site(indexes)
    assert values(db, "SELECT id FROM visits WHERE login = 'Ada' ORDER BY id") == [1, 2, 3]
    assert values(db, "SELECT id FROM visits WHERE login COLLATE BINARY = 'Ada'") == [2]
    assert values(db, "SELECT id FROM badges WHERE code = ?", ["ada"]) == [1]
    assert db.execute("DELETE FROM badges WHERE code = 'bo'").changed == 0


@pytest.mark.parametrize("indexes", INDEXES)
def test_an_exact_join(indexes):
    sql = "SELECT b.id, v.id FROM badges b JOIN visits v ON v.login COLLATE BINARY = b.code ORDER BY b.id"
    assert site(indexes).query(sql) == [(1, 1), (2, 2), (3, 2)]


@pytest.mark.parametrize("indexes", INDEXES)
def test_an_exact_join_with_a_condition_that_ignores_case(indexes):
    sql = """SELECT v.id, b.id FROM visits v JOIN badges b ON b.code = v.login COLLATE BINARY
             WHERE v.login = 'ADA' ORDER BY b.id"""
    assert site(indexes).query(sql) == [(1, 1), (2, 2), (2, 3)]


@pytest.mark.parametrize("indexes", INDEXES)
def test_a_join_that_ignores_case_with_an_exact_condition(indexes):
    sql = "SELECT v.id FROM badges b JOIN visits v ON v.login = b.code WHERE b.code = 'ada' ORDER BY v.id"
    assert values(site(indexes), sql) == [1, 2, 3]


@pytest.mark.parametrize(
    ("subquery", "expected"),
    [
        ("SELECT COUNT(*) FROM badges WHERE code = v.login", [3, 3, 3, 1]),
        ("SELECT COUNT(*) FROM badges WHERE code = v.login COLLATE BINARY", [1, 2, 0, 0]),
        ("SELECT v.login || '!'", ["ada!", "Ada!", "ADA!", "bo!"]),
    ],
)
def test_a_subquery_sees_each_spelling(subquery, expected):
    assert values(site("none"), f"SELECT ({subquery}) FROM visits v ORDER BY id") == expected


def test_an_index_still_serves_its_own_collation():
    assert site("own").execute("SELECT id FROM visits WHERE login = 'BO'").rows_read == 1


def test_a_constant_is_still_inferred():
    result = site("own").execute("SELECT a.id FROM visits a JOIN visits b ON a.login = b.login WHERE b.login = 'BO'")
    assert (result.column(), result.rows_read) == ([4], 2)


def test_a_subquery_still_runs_once_for_each_value():
    result = site("none").execute("SELECT (SELECT COUNT(*) FROM visits WHERE login || '' = b.code) FROM badges b")
    assert result.rows_read <= 4 + 3 * 4
