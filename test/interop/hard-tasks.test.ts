import { expect, test } from "vitest";
import { validateAll } from "../../src/authoring/validate/all.js";

test("every task of the hard suite is sealed, with no failure and no warning", async () => {
  const validations = await validateAll(["hard"], { repeats: 2, parallel: 2 });
  expect(validations.length).toBeGreaterThanOrEqual(10);
  for (const { task, assurance, checks } of validations) {
    const doubts = checks.filter(({ status }) => status !== "pass");
    expect({ task, assurance, doubts }).toEqual({ task, assurance: "sealed", doubts: [] });
  }
});
