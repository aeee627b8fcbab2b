# start.sh /tests/test.sh, or start.sh /solution/solve.sh
# Moves .harbor/ from the workspace to where Harbor's folders lead, and runs the script as Harbor does.
set -e
for folder in "${1%/*}" /logs/verifier; do
  [ -L "$folder" ] || { echo "error: the image has files of its own in $folder" >&2; exit 1; }
done

# Nothing that was there before, such as a reward, may last.
rm -rf /tmp/harbor
mv .harbor /tmp/harbor
mkdir -p /tmp/harbor/logs/verifier /tmp/harbor/logs/agent /tmp/harbor/logs/artifacts
# A path such as /tests/../app must still lead to the workspace.
top=${PWD#/}
[ -e "/tmp/harbor/${top%%/*}" ] || ln -s "/${top%%/*}" /tmp/harbor/
chmod +x "$1"

[ ! -f /tmp/harbor/settings.sh ] || . /tmp/harbor/settings.sh
# A script with no #! line is run by the shell that starts it, which in Harbor is bash.
exec "$(command -v bash || echo sh)" -c '"$0"' "$1"
