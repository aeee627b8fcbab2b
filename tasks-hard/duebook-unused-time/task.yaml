schema_version: 2
title: Never give back more than was charged
workspace: { repo: ../codebases/duebook, setup: hidden/bug.patch }
tests:
  public: [tests/test_changes.py, tests/test_forecasts.py, tests/test_periods.py, tests/test_receivables.py, tests/test_reports.py, tests/test_tax.py, tests/test_usage.py]
  hidden: [tests/test_giving_back.py]
editable: ["duebook/**"]
root_cause:
  - { file: duebook/subscriptions/charges.py, symbol: release_rest }
  - { file: duebook/storage/rebuilding.py, symbol: _charges }
  - { file: duebook/invoicing/archive.py, symbol: Archive.add }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, symptom: surface, domain: billing }
