schema_version: 2
title: Report the right revenue and balances
workspace: { repo: ../codebases/duebook, setup: hidden/bug.patch }
tests:
  public: [tests/test_changes.py, tests/test_forecasts.py, tests/test_periods.py, tests/test_receivables.py, tests/test_reports.py, tests/test_tax.py, tests/test_usage.py]
  hidden: [tests/test_revenue.py]
editable: ["duebook/**"]
root_cause:
  - { file: duebook/ledger/postings.py, symbol: _is_earned_over_time }
  - { file: duebook/ledger/deferrals.py, symbol: Deferrals.recognise }
  - { file: duebook/ledger/journal.py, symbol: Journal.add }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, domain: billing }
