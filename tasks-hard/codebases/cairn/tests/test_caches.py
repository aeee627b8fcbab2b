from support import database, shop, values

SUM = "SELECT SUM(total) FROM orders"


def test_a_repeated_query_reads_nothing():
    db = shop()
    db.execute(SUM).rows.clear()
    result = db.execute(SUM)
    assert (result.rows, result.cached, result.rows_read) == ([(140,)], True, 0)


def test_parameters_are_told_apart():
    db = database()
    assert [values(db, "SELECT 7 / ?", [n]) for n in (2, 2.0)] == [[3], [3.5]]


def test_a_write_is_seen():
    db = shop()
    db.execute(SUM)
    db.execute("UPDATE orders SET total = 1")
    assert values(db, SUM) == [3]


def test_a_new_view_of_the_same_name_is_seen():
    db = database("CREATE VIEW v AS SELECT 1 AS n")
    db.execute("SELECT n FROM v")
    db.execute_script("DROP VIEW v; CREATE VIEW v AS SELECT 2 AS n")
    assert values(db, "SELECT n FROM v") == [2]


def test_the_least_recently_used_result_goes_first():
    db = database(result_cache=2)
    assert [db.execute("SELECT ?", [n]).cached for n in (1, 2, 1, 3, 1, 2)] == [False, False, True, False, True, False]
