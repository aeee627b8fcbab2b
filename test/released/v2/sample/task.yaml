schema_version: 2
title: Round a price to whole cents
workspace:
  from_image: /srv/prices
  setup: hidden/bug.patch
  activate: export CURRENCY=EUR
  build: cp prices.in prices.py
  services:
    - command: exec python3 -m http.server --bind 127.0.0.1 8000
      ready: ": </dev/tcp/127.0.0.1/8000"
tests:
  runner: command
  command: python3 runtests {tests}
  report: { format: tap }
  public: [tests/public.txt]
  hidden: [tests/hidden.txt]
  expected:
    fail_to_pass: ["1.006 is 101 cents"]
    pass_to_pass: ["2.5 is 250 cents"]
limits: { cpus: 1, processes: 64, disk_mb: 100 }
metadata:
  bug_setting: covert
