schema_version: 2
title: Bill corrections to usage exactly once
workspace: { repo: ../codebases/duebook, setup: hidden/bug.patch }
tests:
  public: [tests/test_changes.py, tests/test_forecasts.py, tests/test_periods.py, tests/test_receivables.py, tests/test_reports.py, tests/test_tax.py, tests/test_usage.py]
  hidden: [tests/test_corrections.py]
editable: ["duebook/**"]
root_cause:
  - { file: duebook/usage/recording.py, symbol: _touch }
  - { file: duebook/usage/rating.py, symbol: _adjust }
  - { file: duebook/usage/log.py, symbol: Series.recount }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, symptom: surface, domain: billing }
