messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      A transaction() block is undone when its commit fails, and the COMMIT statement simply lacks the same handler.
      That leaves a half-committed transaction around for the retry to finish. Give it the handler.
    symptom: >-
      It goes wrong when a COMMIT fails and the job is retried.
    decoy: { file: cairn/transactions.py, symbol: Transactions.control }
    patch: |
      diff --git a/cairn/transactions.py b/cairn/transactions.py
      --- a/cairn/transactions.py
      +++ b/cairn/transactions.py
      @@ -39,7 +39,11 @@
               elif not self.active:
                   raise TransactionError("no transaction is open")
               elif command.action == "commit":
      -            self._keep(0)
      +            try:
      +                self._keep(0)
      +            except Exception:
      +                self._undo(0)
      +                raise
               elif command.action == "rollback":
                   self._undo(0)
               elif command.action == "savepoint":
  - from: ci_bot
    kind: misleading
    after: tests_failed
    text: >-
      test_a_dump_after_a_retried_job_can_be_loaded fails while the dump is loaded, with a reference to a row that
      isn't there. That pattern usually means that a child table was written before its parent.
    symptom: >-
      test_a_dump_after_a_retried_job_can_be_loaded fails while the dump is loaded, with a reference to a row that
      isn't there.
    decoy: { file: cairn/dump.py, symbol: _parents_first }
  - from: debug_assistant
    kind: partial
    after: run_tests
    text: >-
      The check that fails is taken off the queue before it raises, so the retry never sees it. Take each check off
      only after it has passed.
  - from: teammate
    kind: helpful
    after: read_file
    text: >-
      A failed COMMIT must leave all the pending checks, passed ones too, since savepoints count them. Two things
      never reach a check at all: rows that a partial index with IS NULL leaves out, and rows that refer to a column
      which SET NULL has cleared.
