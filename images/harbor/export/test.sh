#!/bin/sh
# Grades the workspace by job.json. A fault of the set-up writes no reward, which Harbor reports as an error.
chmod 700 /tests
/opt/trap/verifier/run verify /tests
code=$?
rm -rf /logs/verifier/reward.txt /logs/verifier/reward.json
case $code in
  0) echo 1 >/logs/verifier/reward.txt ;;
  20) echo 0 >/logs/verifier/reward.txt ;;
  *) exit $code ;;
esac
