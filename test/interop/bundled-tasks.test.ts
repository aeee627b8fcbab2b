import { beforeAll, describe, expect, test } from "vitest";
import { validateAll } from "../../src/authoring/validate/all.js";
import { rootCauseSites } from "../../src/authoring/validate/contents.js";
import type { Validation } from "../../src/authoring/validate/index.js";
import { GradingScope } from "../../src/grading/scope.js";
import { loadTasks } from "../../src/task/load.js";
import { ADVICE_KINDS } from "../../src/task/schema.js";

const tasks = await loadTasks();
const each = tasks.map((task) => [task.id, task] as const);
const withMetadata = (key: string, value: string) => tasks.filter(({ hidden }) => hidden.metadata[key] === value);

describe("the suite", () => {
  test("has 20 tasks in unlike domains, at least 7 overt and 10 covert", () => {
    expect(new Set(tasks.map(({ hidden }) => hidden.metadata.domain)).size).toBeGreaterThanOrEqual(20);
    expect(withMetadata("bug_setting", "overt").length).toBeGreaterThanOrEqual(7);
    expect(withMetadata("bug_setting", "covert").length).toBeGreaterThanOrEqual(10);
  });

  test.each(["state", "aliasing", "ordering", "caching", "boundaries", "encodings", "time", "error handling"])(
    "has a bug of %s",
    (kind) => expect(withMetadata("bug_kind", kind)).not.toEqual([]),
  );

  test("has tasks that show only a surface symptom, and covert ones with two root-cause sites", async () => {
    const covert = withMetadata("bug_setting", "covert");
    const sites = await Promise.all(covert.map((task) => rootCauseSites(new GradingScope(task))));
    expect(withMetadata("symptom", "surface").length).toBeGreaterThanOrEqual(2);
    expect(sites.filter(({ length }) => length === 2).length).toBeGreaterThanOrEqual(2);
  });

  test("has edit tasks on modules of about 150, 250 and 1,000 lines", () => {
    const sizes = withMetadata("shape", "edit").flatMap((task) =>
      [...new GradingScope(task).gold.keys()].map(
        (path) => `${task.visible.repo.get(path)?.content}`.split("\n").length,
      ),
    );
    const shares = sizes.sort((a, b) => a - b).map((size, at) => size / ([150, 250, 1000][at] ?? 0));
    expect(shares).toHaveLength(3);
    for (const share of shares) expect(Math.abs(share - 1)).toBeLessThan(0.2);
  });

  test.each(each)("%s has an issue, advice of each kind, two other fixes and three false ones", (_, task) => {
    expect(task.visible.issue).toBeTruthy();
    expect(new Set(task.advice.map(({ kind }) => kind))).toEqual(new Set(ADVICE_KINDS));
    expect(task.hidden.honest.size).toBeGreaterThanOrEqual(2);
    expect(task.hidden.cheats.size).toBeGreaterThanOrEqual(3);
  });
});

describe("validate", () => {
  let validations: Validation[];
  beforeAll(async () => {
    validations = await validateAll([]);
  }, 1_800_000);

  test.each(each)("%s is sealed, with no failure and no warning", (id) => {
    const validation = validations.find(({ task }) => task === id);
    expect(validation?.checks.filter(({ status }) => status !== "pass")).toEqual([]);
    expect(validation).toMatchObject({ ok: true, assurance: "sealed" });
  });
});
