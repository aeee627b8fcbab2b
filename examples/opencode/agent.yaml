# trap-orchestrate --agent inside:examples/opencode --agent-model anthropic:MODEL
schema_version: 1
version: "1.19.5"
providers: [anthropic]
packages: [npm, ripgrep]
# It would download ripgrep for its search tools. Both programs need an image with glibc.
install: |
  package=opencode-linux-$(node -p 'process.arch.replace("x64", "x64-baseline")')
  npm install --ignore-scripts --prefix /tmp/install "$package@$VERSION"
  mv "/tmp/install/node_modules/$package/bin/opencode" /usr/bin/rg .
command: |
  model=$TRAP_ORCHESTRATE_MODEL
  export PATH="$PATH:$TRAP_ORCHESTRATE_AGENT" OPENCODE_CONFIG_CONTENT='{
    "provider": { "anthropic": { "options": { "baseURL": "'$ANTHROPIC_BASE_URL'/v1" }, "models": { "'$model'": {} } } },
    "small_model": "anthropic/'$model'",
    "permission": { "*": "allow", "webfetch": "deny" }
  }'
  exec opencode run --model "anthropic/$model"
env:
  OPENCODE_DISABLE_AUTOUPDATE: "1"
  OPENCODE_DISABLE_MODELS_FETCH: "1"
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1"
memory_mb: 1536
own_files: [.opencode]
