# Runs the verifier. For each reward file, the result channel then gets its name, its state and its text, each followed
# by a NUL.
sh "${0%/*}/start.sh" /tests/test.sh 3<&- 4>&-
code=$?
# No process that the tested code has left behind may write a reward after the verifier has.
kill -9 -1 2>/dev/null

for name in reward.txt reward.json; do
  file=/logs/verifier/$name
  [ -e "$file" ] || continue
  # Tested code could write a reward, and then keep the verifier from replacing it.
  if [ -f "$file" ] && [ -w "$file" ] && [ -w /logs/verifier ]; then
    printf '%s\0written\0%s\0' "$name" "$(head -c 65536 "$file" | tr -d '\0')"
  else
    printf '%s\0locked\0\0' "$name"
  fi
done >&4
exit $code
