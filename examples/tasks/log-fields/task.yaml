schema_version: 2
title: A structured logger with child loggers
image: go
tests:
  runner: go
  public: [logfmt, logger]
  hidden: [logger/family_test.go]
metadata: { bug_setting: covert, domain: logging, bug_kind: aliasing }
