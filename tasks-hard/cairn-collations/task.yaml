schema_version: 2
title: Compare text by the right collation
workspace: { repo: ../codebases/cairn, setup: hidden/bug.patch }
tests:
  public: [tests/test_aggregates.py, tests/test_caches.py, tests/test_constraints.py, tests/test_expressions.py, tests/test_indexes.py, tests/test_queries.py, tests/test_transactions.py]
  hidden: [tests/test_collations.py]
editable: ["cairn/**"]
root_cause:
  - { file: cairn/plan/access.py, symbol: _offers }
  - { file: cairn/plan/rewrite.py, symbol: _implied_constants }
  - { file: cairn/run/evaluate.py, symbol: _subquery }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, domain: database }
