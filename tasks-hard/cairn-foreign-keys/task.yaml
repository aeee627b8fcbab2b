schema_version: 2
title: Never commit a broken foreign key
workspace: { repo: ../codebases/cairn, setup: hidden/bug.patch }
tests:
  public: [tests/test_aggregates.py, tests/test_caches.py, tests/test_constraints.py, tests/test_expressions.py, tests/test_indexes.py, tests/test_queries.py, tests/test_transactions.py]
  hidden: [tests/test_foreign_keys.py]
editable: ["cairn/**"]
root_cause:
  - { file: cairn/run/references.py, symbol: PendingChecks.verify }
  - { file: cairn/storage/table.py, symbol: Table.matching }
  - { file: cairn/run/writer.py, symbol: Writer._release }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, symptom: surface, domain: database }
