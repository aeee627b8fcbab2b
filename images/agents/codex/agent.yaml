schema_version: 1
version: "0.177.3"
providers: [openai-responses]
packages: [npm]
install: |
  npm install --ignore-scripts --prefix /tmp/install "@openai/codex@$VERSION"
  mv /tmp/install/node_modules/@openai/codex-linux-*/vendor/*/* .
  rm -r /tmp/install ~/.npm
# A login shell would reset PATH, and with it the task's own environment.
command: |
  exec "$TRAP_ORCHESTRATE_AGENT/bin/codex" exec --model "$TRAP_ORCHESTRATE_MODEL" \
    --dangerously-bypass-approvals-and-sandbox --skip-git-repo-check \
    -c model_provider=gateway \
    -c model_providers.gateway.name=gateway \
    -c model_providers.gateway.base_url="$OPENAI_BASE_URL" \
    -c model_providers.gateway.env_key=OPENAI_API_KEY \
    -c model_providers.gateway.wire_api=responses \
    -c model_providers.gateway.stream_idle_timeout_ms=1800000 \
    -c allow_login_shell=false \
    -c web_search=disabled -c analytics.enabled=false -c check_for_update_on_startup=false -
memory_mb: 512
processes: 256
own_files: [.codex]
