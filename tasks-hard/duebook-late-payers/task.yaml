schema_version: 2
title: Charge fees, suspend and renew on the right days
workspace: { repo: ../codebases/duebook, setup: hidden/bug.patch }
tests:
  public: [tests/test_changes.py, tests/test_forecasts.py, tests/test_periods.py, tests/test_receivables.py, tests/test_reports.py, tests/test_tax.py, tests/test_usage.py]
  hidden: [tests/test_late_payers.py]
editable: ["duebook/**"]
root_cause:
  - { file: duebook/core/agenda.py, symbol: Agenda.schedule }
  - { file: duebook/receivables/dunning.py, symbol: _fee_day }
  - { file: duebook/receivables/dunning.py, symbol: _next_step }
limits: { max_steps: 60 }
metadata: { bug_setting: covert, symptom: surface, domain: billing }
