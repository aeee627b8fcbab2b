schema_version: 2
title: Keep cached results for as long as they are right
workspace: { repo: ../codebases/cairn, setup: hidden/bug.patch }
tests:
  public: [tests/test_aggregates.py, tests/test_caches.py, tests/test_constraints.py, tests/test_expressions.py, tests/test_indexes.py, tests/test_queries.py, tests/test_transactions.py]
  hidden: [tests/test_result_cache.py]
editable: ["cairn/**"]
root_cause:
  - { file: cairn/transactions.py, symbol: Transactions.statement }
  - { file: cairn/transactions.py, symbol: Transactions._undo }
  - { file: cairn/plan/nodes.py, symbol: Seek.arguments }
  - { file: cairn/storage/table.py, symbol: Table.revert }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, symptom: surface, domain: database }
