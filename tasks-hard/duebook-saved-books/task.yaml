schema_version: 2
title: Make forecasts and loaded books agree with the original
workspace: { repo: ../codebases/duebook, setup: hidden/bug.patch }
tests:
  public: [tests/test_changes.py, tests/test_forecasts.py, tests/test_periods.py, tests/test_receivables.py, tests/test_reports.py, tests/test_tax.py, tests/test_usage.py]
  hidden: [tests/test_saved_books.py]
editable: ["duebook/**"]
root_cause:
  - { file: duebook/usage/log.py, symbol: UsageLog.__iter__ }
  - { file: duebook/storage/rebuilding.py, symbol: _stale_windows }
  - { file: duebook/storage/writing.py, symbol: _customer }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, symptom: surface, domain: billing }
