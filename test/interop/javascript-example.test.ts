import { expect, it } from "vitest";
import { validateTask } from "../../src/authoring/validate/index.js";
import { packagePath } from "../../src/package.js";
import { loadTask } from "../../src/task/load.js";
import { usePool } from "../support/engine.js";

const engine = usePool();

it("the TypeScript example is valid, and warns of nothing but its assurance", async () => {
  const task = await loadTask(packagePath("examples/tasks/query-cache"));
  const { checks } = await validateTask(task, engine.pool, { repeats: 2 });
  expect(checks.filter(({ status }) => status !== "pass")).toMatchObject([{ name: "assurance", status: "warn" }]);
});
