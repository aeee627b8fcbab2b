import { expect, test } from "vitest";
import { takeSandbox, usePool } from "../../support/engine.js";
import { treeOf } from "../../support/tasks.js";
import { kitTask, source } from "./kit.js";

const shared = usePool();

test("plain values survive the wire, and a damaged message is taken or refused without running any code", async () => {
  await using sandbox = await takeSandbox(shared.pool, (await kitTask("features")).visible, "grading");
  await sandbox.send({ op: "write", changes: treeOf({ "damage.py": source("damage.py") }) });
  const reply = await sandbox.send({ op: "run", command: "python3 damage.py 1 1500", timeoutS: 120 });
  expect(reply.exitCode, reply.output).toBe(0);
  const counts = JSON.parse(reply.output);
  expect(counts.ran).toEqual([]);
  for (const outcome of ["taken", "raised", "refused"]) expect(counts[outcome]).toBeGreaterThan(20);
});
