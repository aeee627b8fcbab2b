schema_version: 2
title: Leave no trace of what was rolled back
workspace: { repo: ../codebases/cairn, setup: hidden/bug.patch }
tests:
  public: [tests/test_aggregates.py, tests/test_caches.py, tests/test_constraints.py, tests/test_expressions.py, tests/test_indexes.py, tests/test_queries.py, tests/test_transactions.py]
  hidden: [tests/test_undo.py]
editable: ["cairn/**"]
root_cause:
  - { file: cairn/storage/table.py, symbol: Table.attach }
  - { file: cairn/storage/journal.py, symbol: _union }
  - { file: cairn/transactions.py, symbol: Transactions._undo }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, symptom: surface, domain: database }
