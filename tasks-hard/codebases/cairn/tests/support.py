from cairn import Database

SHOP = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  customer INTEGER NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
  status TEXT NOT NULL DEFAULT 'open',
  total INTEGER NOT NULL CHECK (total >= 0)
);
INSERT INTO customers VALUES (1, 'Ada', 'Leeds'), (2, 'Bo', 'York'), (3, 'Cy', NULL);
INSERT INTO orders VALUES (10, 1, 'open', 50), (11, 1, 'paid', 70), (12, 2, 'paid', 20);
"""


def database(script="", **options):
    db = Database(**options)
    db.execute_script(script)
    return db


def shop(script=""):
    return database(SHOP + script)


def values(db, sql, parameters=()):
    """The first column."""
    return db.execute(sql, parameters).column()
