messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      It only goes wrong where there is an index. An index on a NOCASE column files its text in lower case, so the
      spelling is lost before any comparison sees it. Only unique indexes need that. Build the others as BINARY.
    symptom: >-
      It only goes wrong where there is an index, on a NOCASE column.
    decoy: { file: cairn/ddl.py, symbol: _create_index }
    patch: |
      diff --git a/cairn/ddl.py b/cairn/ddl.py
      --- a/cairn/ddl.py
      +++ b/cairn/ddl.py
      @@ -11,7 +11,7 @@
       from .storage.journal import Journal
       from .storage.schema import Check, ColumnSchema, ForeignKey, TableSchema
       from .storage.table import Table
      -from .values import coerce
      +from .values import Collation, coerce
       
       
       def apply(statement: ast.Statement, catalog: Catalog, journal: Journal) -> None:
      @@ -75,6 +75,8 @@
       def _create_index(statement: ast.CreateIndex, catalog: Catalog, journal: Journal) -> None:
           table = catalog.table(statement.table)
           columns = tuple(_index_column(table, column) for column in statement.columns)
      +    if not statement.unique:
      +        columns = tuple(IndexColumn(column.position, Collation.BINARY) for column in columns)
           index = Index(statement.name, columns, statement.unique, statement.text)
           if statement.where is not None:
               condition = _condition(statement.where, table, catalog)
  - from: debug_assistant
    kind: misleading
    after: run_tests
    text: >-
      Mixed collations are all decided in _common_collation, and it lets NOCASE win from either side. Most databases
      take the left operand's. That is the likeliest source of the wrong rows.
    symptom: >-
      Queries with mixed collations give the wrong rows.
    decoy: { file: cairn/plan/binder.py, symbol: _common_collation }
  - from: ci_bot
    kind: partial
    after: run_tests
    text: >-
      A BINARY equality is answered from a NOCASE index and never checked again. Keep the condition as a filter.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      A NOCASE index answers a BINARY equality with no second check. That hides another fault, where a constant is
      carried across equalities of different collations. And a correlated subquery's answer is shared between outer
      values that differ only in case.
