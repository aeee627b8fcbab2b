schema_version: 2
title: Give the right rows for a LEFT JOIN
workspace: { repo: ../codebases/cairn, setup: hidden/bug.patch }
tests:
  public: [tests/test_aggregates.py, tests/test_caches.py, tests/test_constraints.py, tests/test_expressions.py, tests/test_indexes.py, tests/test_queries.py, tests/test_transactions.py]
  hidden: [tests/test_left_joins.py]
editable: ["cairn/**"]
root_cause:
  - { file: cairn/plan/scope.py, symbol: source_columns }
  - { file: cairn/plan/rewrite.py, symbol: _push_down }
  - { file: cairn/plan/nulls.py, symbol: is_null_with }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, symptom: surface, domain: database }
