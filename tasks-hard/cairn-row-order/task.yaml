schema_version: 2
title: Return rows in order without needless sorting
workspace: { repo: ../codebases/cairn, setup: hidden/bug.patch }
tests:
  public: [tests/test_aggregates.py, tests/test_caches.py, tests/test_constraints.py, tests/test_expressions.py, tests/test_indexes.py, tests/test_queries.py, tests/test_transactions.py]
  hidden: [tests/test_row_order.py]
editable: ["cairn/**"]
root_cause:
  - { file: cairn/plan/nodes.py, symbol: driver }
  - { file: cairn/run/operators.py, symbol: _probes }
  - { file: cairn/plan/joins.py, symbol: matches_once }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, symptom: surface, domain: database }
