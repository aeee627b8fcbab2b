import pytest
from support import database, shop

from cairn import DataError, ParseError, SchemaError


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 + 2 * 3", 7),
        ("-7 / 2", -3),
        ("7 / 2.0", 3.5),
        ("1 / 0", None),
        ("'it''s' || '!'", "it's!"),
        ("NULL AND 0", 0),
        ("NULL OR 0", None),
        ("2 IN (1, NULL)", None),
        ("2 NOT BETWEEN 3 AND NULL", 1),
        ("'Cairn' LIKE 'c_i%'", 1),
        ("'a' = 'A'", 0),
        ("'a' = 'A' COLLATE NOCASE", 1),
        ("CASE 2 WHEN 1 THEN 'one' WHEN 2 THEN 'two' END", "two"),
        ("COALESCE(NULL, NULLIF(1, 1), 3)", 3),
        ("UPPER(SUBSTR('granite', 2, 3))", "RAN"),
    ],
)
def test_value(expression, expected):
    assert database().execute(f"SELECT {expression}").scalar() == expected


@pytest.mark.parametrize(
    ("sql", "error"),
    [
        ("SELECT FROM orders", ParseError),
        ("SELECT nothing FROM orders", SchemaError),
        ("SELECT id FROM orders, customers", SchemaError),
        ("SELECT total FROM orders GROUP BY status", SchemaError),
        ("SELECT status + 1 FROM orders", DataError),
        ("SELECT (SELECT id FROM orders)", DataError),
        ("SELECT ?", DataError),
    ],
)
def test_error(sql, error):
    with pytest.raises(error):
        shop().execute(sql)
