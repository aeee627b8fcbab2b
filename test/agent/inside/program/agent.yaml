schema_version: 1
version: "1.0"
providers: [openai]
install: echo "$VERSION" > version
command: exec python3 "$TRAP_ORCHESTRATE_AGENT/agent.py"
memory_mb: 512
own_files: [.notes]
