messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      Indexes are allowed to hold entries for rows that have gone. That is why seek in run/scans.py skips an id with
      no row. check_unique is the one reader that forgot to, so it counts the dead entry as a duplicate. Make it do
      the same.
    symptom: >-
      A row that has gone is counted as a duplicate.
    decoy: { file: cairn/run/constraints.py, symbol: check_unique }
    patch: |
      diff --git a/cairn/run/constraints.py b/cairn/run/constraints.py
      --- a/cairn/run/constraints.py
      +++ b/cairn/run/constraints.py
      @@ -20,7 +20,7 @@
           key = index.entry(row)
           if key is None or NULL_KEY in key:
               return
      -    if len(index.find(key)) > 1:
      +    if sum(table.get(rowid) is not None for rowid in index.find(key)) > 1:
               names = ", ".join(table.schema.columns[column.position].name for column in index.columns)
               values = ", ".join(literal(row[column.position]) for column in index.columns)
               raise ConstraintError(f"{table.name} already has ({names}) = ({values})")
  - from: ci_bot
    kind: misleading
    after: tests_failed
    text: >-
      test_signing_up_after_an_abandoned_import: Index.find returned two ids for a table with one row. The keys in
      this test differ only in case. Check its upper bound.
    symptom: >-
      test_signing_up_after_an_abandoned_import: a lookup returned two ids for a table with one row. The keys in this
      test differ only in case.
    decoy: { file: cairn/storage/index.py, symbol: Index.find }
  - from: debug_assistant
    kind: partial
    after: run_tests
    text: >-
      An index that is put back by a rollback still has the entries that it had when it was dropped. Rebuild it at
      that point.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      A dropped index comes back with stale entries. Sometimes that is hidden, because merging journal frames keeps
      the later image of a row when the inner frame is the larger. An undo also winds the catalog's version back, so a
      later CREATE revives plans from the undone schema.
