# Every bash of a sandbox reads this first. Go must be able to write to its build cache, and the image's is read-only,
# so the first command makes one of links to it. Root, which fills the image's cache, needs none.
if [ ! -e "$GOCACHE" ] && [ -d /go/cache ] && [ ! -O /go/cache ] && mkdir "$GOCACHE" 2>/dev/null; then
  cp -Rs /go/cache/?? "$GOCACHE" 2>/dev/null || true
  # Go removes the entries that look unused, unless this file says that it has just done so.
  date +%s > "$GOCACHE/trim.txt"
fi
