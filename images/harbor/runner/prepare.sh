# Runs as root while the image is built. Harbor's folders become links into /tmp, which a sandbox can write and which
# starts empty. A folder that holds files is left alone, and start.sh then says so.
mkdir -p /logs
for folder in /tests /solution /logs/verifier /logs/agent /logs/artifacts; do
  [ ! -d "$folder" ] || rmdir "$folder"
  [ -e "$folder" ] || ln -s "/tmp/harbor$folder" "$folder"
done
