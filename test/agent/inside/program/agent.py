"""A whole agent with one tool, a shell. The name of its model can make it misbehave."""

import json
import os
import subprocess
import sys
import urllib.request

model = os.environ["TRAP_ORCHESTRATE_MODEL"]
tools = [{"type": "web_search"}] if model == "searches" else [{"type": "function", "function": {"name": "bash"}}]
messages = [{"role": "user", "content": sys.stdin.read()}]
os.makedirs(".notes", exist_ok=True)
with open(".notes/today", "w") as notes:
    notes.write("Started.")

while True:
    shown = messages[:1] if model == "hides" else messages[:1] + messages[1:][-2:] if model == "forgets" else messages
    body = json.dumps({"model": model, "messages": shown, "tools": tools}).encode()
    with urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body) as response:
        message = json.load(response)["choices"][0]["message"]
    if not message.get("tool_calls"):
        break
    messages.append(message)
    for call in message["tool_calls"]:
        command = json.loads(call["function"]["arguments"])["command"]
        ran = subprocess.run(["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        result = json.dumps({"returncode": ran.returncode, "output": ran.stdout})
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
