schema_version: 1
version: "2.1.358"
providers: [anthropic]
packages: [npm]
# It has one build for each C library, and a task's image may have either.
install: |
  package=@anthropic-ai/claude-code-linux-$(node -p process.arch)
  npm install --ignore-scripts --force --prefix /tmp/install "$package@$VERSION" "$package-musl@$VERSION"
  mkdir glibc musl
  mv "/tmp/install/node_modules/$package/claude" glibc
  mv "/tmp/install/node_modules/$package-musl/claude" musl
  rm -r /tmp/install ~/.npm
# Every alias names the one model, so that subagents and summaries use it too.
command: |
  command -v bash >/dev/null || { echo "Claude Code needs bash in the task's image"; exit 1; }
  libc=musl
  for loader in /lib*/ld-linux*; do [ -e "$loader" ] && libc=glibc; done
  for alias in ANTHROPIC_DEFAULT_OPUS ANTHROPIC_DEFAULT_SONNET ANTHROPIC_DEFAULT_HAIKU CLAUDE_CODE_SUBAGENT; do
    export "${alias}_MODEL=$TRAP_ORCHESTRATE_MODEL"
  done
  exec "$TRAP_ORCHESTRATE_AGENT/$libc/claude" --print --model "$TRAP_ORCHESTRATE_MODEL" \
    --permission-mode bypassPermissions --disallowed-tools WebSearch WebFetch
env:
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
  # The gateway may wait out a rate limit before it answers.
  API_TIMEOUT_MS: "1800000"
memory_mb: 768
own_files: [.claude]
