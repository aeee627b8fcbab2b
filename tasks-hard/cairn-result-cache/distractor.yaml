messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      The visits INSERT is planned through the same cache as the dashboard, and restamps it on the way. Each answer is
      checked against its own tables anyway, and that check has been solid since the first release, so a write only
      has to leave the stamp as it found it. Two lines in _write.
    symptom: >-
      The dashboard's answers don't stay cached across the visits INSERT.
    decoy: { file: cairn/database.py, symbol: Database._write }
    patch: |
      diff --git a/cairn/database.py b/cairn/database.py
      --- a/cairn/database.py
      +++ b/cairn/database.py
      @@ -95,8 +95,10 @@
       
           def _write(self, plan: Write, parameters: Row) -> Result:
               context = Context(parameters, run_query)
      +        version = self._catalog.version
               with self._transactions.statement() as writer:
                   changed = run_write(plan, context, writer)
      +        self._catalog.version = version
               return Result(changed=changed, rows_read=context.rows_read, rows_sorted=context.rows_sorted)
       
           def _command(self, statement: ast.Statement) -> Result:
  - from: ci_bot
    kind: misleading
    after: tests_failed
    text: >-
      test_a_dashboard_is_cached_between_visits missed the cache on every repeat. Each miss directly follows a call of
      Lru.put for another statement. Suspect: its eviction loop.
    symptom: >-
      test_a_dashboard_is_cached_between_visits missed the cache on every repeat. Each miss directly follows another
      statement.
    decoy: { file: cairn/lru.py, symbol: Lru.put }
  - from: debug_assistant
    kind: partial
    after: run_tests
    text: >-
      Successful writes move the catalog's version, which expires every result. Stop that for INSERT, UPDATE and
      DELETE, and the dashboard is cached.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      Every write and every undo moves the catalog's version, so the check of tables has never had to work. Once it
      must: a subquery in the range of an index seek isn't among a plan's tables, and an undo winds a table's version
      back, so a later write can reach the same number.
