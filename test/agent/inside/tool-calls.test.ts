import { expect, test } from "vitest";
import { describeCall } from "../../../src/agent/inside/tool-calls.js";

test.each([
  [["Exit code 1\n1 failed"], 1, "Exit code 1\n1 failed"],
  [["1 failed, 2 passed"], undefined, "1 failed, 2 passed"],
  [["Chunk ID: 1\nProcess exited with code 0"], 0, "Chunk ID: 1\nProcess exited with code 0"],
  [["Script completed", '{"exit_code":2,"output":"no such option"}'], 2, "Script completed\nno such option"],
  [['{"returncode": 0, "output_head": "...", "output_tail": "3 passed"}'], 0, "...\n3 passed"],
])("the result %j is read", (texts, exitCode, output) => {
  const call = { id: "a", givenId: "a", name: "bash", input: { command: "pytest" } };
  const result = { callId: "a", texts, failed: false, append() {} };
  expect(describeCall(call, result)).toMatchObject({ exitCode, output, ok: !exitCode });
});
