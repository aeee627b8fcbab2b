# Runs as root, in the workspace, as the last step of the image. It makes the image what a sandbox would be.
set -e
here=${0%/*}

echo 'agent:x:10001:10001::/home/agent:/bin/sh' >>/etc/passwd
echo 'agent:x:10001:' >>/etc/group
mkdir -p /home/agent /tmp
chown 10001:10001 /home/agent
chmod 1777 /tmp

# The project's history may hold the fix.
history=$(git -c safe.directory='*' rev-parse --git-common-dir 2>/dev/null) && rm -rf "$history"
folder=$PWD
while [ -n "$folder" ]; do
  folder=${folder%/*}
  rm -rf "$folder/.git" "$folder/.hg" "$folder/.svn" "$folder/.bzr"
  chmod o+x "$folder/"
done
find . \( -name .git -o -name .hg -o -name .svn -o -name .bzr -o -name __pycache__ \) -prune -exec rm -rf {} +

[ ! -f "$here/setup.patch" ] || /opt/trap/verifier/run apply "$here/setup.patch"
chown -hR 10001:10001 .
/opt/trap/verifier/run build "$here/shell.json"
chmod -R u+rwX,go+rX,go-w .
# No file may stand out as the one that was changed last.
find . -exec touch -h -t 200001010000 {} +

# The verifier finds the agent's changes against this copy.
mkdir -m 700 /opt/trap/private
cp -a . /opt/trap/private/pristine

if command -v git >/dev/null; then
  chown 0 .
  git init -q
  git -c safe.directory='*' add -A
  git -c safe.directory='*' -c user.name=agent -c user.email=agent@localhost commit -q --allow-empty -m 'Initial commit'
  chown -R 10001:10001 .git
  chown 10001 .
fi

# The agent must not be able to change what runs the tests.
find / -xdev \( -path /tmp -o -path /var/tmp \) -prune -o \( -type f -o -type d \) -perm -002 -exec chmod o-w {} +
rm -r "$here"
