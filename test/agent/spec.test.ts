import { expect, test } from "vitest";
import { agentFromSpec } from "../../src/agent/spec.js";
import { stubEnv } from "../support/env.js";

test.each([
  ["exec:python a.py", "exec:python b.py"],
  ["openai:m", "oneshot:openai:m"],
  ["gold", "noop"],
])("%s and %s don't pass for one agent under one label", (...specs) => {
  stubEnv({ OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: "http://127.0.0.1:1/v1" });
  const [first, second] = specs.map((agent) => agentFromSpec({ agent, label: "mine" }, [], {}).settings);
  expect(first).not.toEqual(second);
  expect(JSON.stringify([first, second])).not.toContain("python");
});
