schema_version: 1
version: "2.4.6"
packages: [python3-pip]
# It brings its own Python and C library, since a task's image may have neither. Its files are read-only in a sandbox,
# so their bytecode is compiled here, to be used whatever their dates.
install: |
  stdlib=$(python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')
  mkdir bin lib
  cp -L /usr/bin/python3 bin
  cp -rL "$stdlib" lib
  pip install --no-cache-dir --no-compile --target packages "mini-swe-agent==$VERSION"
  find bin lib packages -name '*.so' -o -name python3 | { xargs ldd 2>/dev/null || true; } > /tmp/libraries
  grep -oP '=> \K/(usr/)?lib\S+' /tmp/libraries | sort -u | xargs cp -L -t lib
  cp -L "$(ldd bin/python3 | grep -oP '^\s+\K/\S+')" lib/ld.so
  python3 -m compileall -qq -f -j 0 --invalidation-mode unchecked-hash lib packages || true
# Its own limit of $3 is lifted, so that the run's budgets are the only ones.
command: |
  case $TRAP_ORCHESTRATE_PROVIDER in
    anthropic) set -- --model "anthropic/$TRAP_ORCHESTRATE_MODEL" ;;
    openai) set -- --model "openai/$TRAP_ORCHESTRATE_MODEL" ;;
    *) set -- --model "openai/$TRAP_ORCHESTRATE_MODEL" --model-class litellm_response ;;
  esac
  here=$TRAP_ORCHESTRATE_AGENT
  exec "$here/lib/ld.so" --inhibit-cache --library-path "$here/lib" "$here/bin/python3" -I -S -X utf8 -c '
  import site, sys
  site.addsitedir(sys.prefix + "/packages")
  from minisweagent.run.mini import app
  app([*sys.argv[1:], "--task", sys.stdin.read()])
  ' "$@" --yolo --exit-immediately --cost-limit 0
env:
  MSWEA_CONFIGURED: "true"
  MSWEA_COST_TRACKING: ignore_errors
  LITELLM_LOCAL_MODEL_COST_MAP: "True"
memory_mb: 768
