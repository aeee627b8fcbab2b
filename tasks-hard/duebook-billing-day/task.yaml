schema_version: 2
title: Renew each subscription on its own billing day
workspace: { repo: ../codebases/duebook, setup: hidden/bug.patch }
tests:
  public: [tests/test_changes.py, tests/test_forecasts.py, tests/test_periods.py, tests/test_receivables.py, tests/test_reports.py, tests/test_tax.py, tests/test_usage.py]
  hidden: [tests/test_billing_day.py]
editable: ["duebook/**"]
root_cause:
  - { file: duebook/core/schedules.py, symbol: Schedule.continued }
  - { file: duebook/core/cohorts.py, symbol: Cohorts.period_at }
  - { file: duebook/storage/reading.py, symbol: _schedule }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, symptom: surface, domain: billing }
