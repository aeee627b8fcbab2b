import pytest
from support import database, values


def readings():
    """Every seventh reading has no sensor, and sensor 3 has no name."""
    db = database(
        """CREATE TABLE readings (id INTEGER PRIMARY KEY, hour INTEGER NOT NULL, sensor INTEGER);
        CREATE INDEX by_hour ON readings (hour, id);
        CREATE TABLE names (sensor INTEGER, name TEXT);
        CREATE VIEW labels AS SELECT sensor, UPPER(name) AS name FROM names;
        INSERT INTO names VALUES (0, 'a'), (1, 'b'), (2, 'c')"""
    )
    rows = ", ".join(f"({n}, {n // 20}, {'NULL' if n % 7 == 0 else n % 4})" for n in range(60))
    db.execute(f"INSERT INTO readings VALUES {rows}")
    return db


def people(index):
    return database(
        f"""CREATE TABLE people (id INTEGER PRIMARY KEY);
        CREATE TABLE phones (person INTEGER NOT NULL, number INTEGER NOT NULL, main INTEGER NOT NULL);
        {index};
        INSERT INTO people VALUES (2), (1);
        INSERT INTO phones VALUES (1, 30, 0), (2, 50, 1), (1, 10, 1), (2, 40, 0), (1, 20, 0)"""
    )


@pytest.mark.parametrize("right", ["names", "labels"])
@pytest.mark.parametrize(("way", "expected"), [("ASC", [1, 2, 4]), ("DESC", [58, 57, 54])])
def test_limit_stops_a_join_early(right, way, expected):
    sql = f"SELECT r.id FROM readings r JOIN {right} n ON n.sensor = r.sensor ORDER BY r.id {way} LIMIT 3"
    result = readings().execute(sql)
    assert (result.column(), result.rows_sorted) == (expected, 0)
    assert result.rows_read <= 15


@pytest.mark.parametrize("way", ["ASC", "DESC"])
def test_a_left_join_is_in_order_without_a_sort(way):
    sql = f"SELECT r.id FROM readings r LEFT JOIN names n ON n.sensor = r.sensor ORDER BY r.id {way}"
    result = readings().execute(sql)
    assert (result.column(), result.rows_sorted) == (sorted(range(60), reverse=way == "DESC"), 0)


def test_a_page_of_a_left_join_has_its_padded_rows():
    sql = "SELECT r.id, name FROM readings r LEFT JOIN names n ON n.sensor = r.sensor ORDER BY hour, r.id LIMIT 4"
    result = readings().execute(sql)
    assert (result.rows, result.rows_sorted) == ([(0, None), (1, "b"), (2, "c"), (3, None)], 0)
    assert result.rows_read <= 15


def test_each_group_of_a_left_join_comes_once():
    sql = "SELECT hour, COUNT(*) FROM readings r LEFT JOIN names n ON n.sensor = r.sensor GROUP BY hour ORDER BY hour"
    assert readings().query(sql) == [(0, 20), (1, 20), (2, 20)]


@pytest.mark.parametrize("join", ["JOIN", "LEFT JOIN"])
@pytest.mark.parametrize(
    "index",
    [
        "",
        "CREATE UNIQUE INDEX one_main ON phones (person) WHERE main = 1",
        "CREATE UNIQUE INDEX one_main ON phones (person) WHERE main = 1; CREATE INDEX by_person ON phones (person)",
    ],
    ids=["no index", "partial", "partial and plain"],
)
def test_later_terms_order_the_rows_of_one_person(index, join):
    sql = f"SELECT number FROM people p {join} phones f ON f.person = p.id ORDER BY p.id, number"
    assert values(people(index), sql) == [10, 20, 30, 40, 50]
