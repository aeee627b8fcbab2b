schema_version: 2
workspace:
  repo: ../codebases/words
  setup: hidden/bug.patch
tests:
  runner: unittest
  patch: hidden/tests.patch
  hidden: [tests/test_words.py]
  expected:
    ids: swebench
    fail_to_pass: [A tab separates words.]
    pass_to_pass: ["tests/test_words.py::Initials::test_two_words"]
metadata: { bug_setting: covert }
