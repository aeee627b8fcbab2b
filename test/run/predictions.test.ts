import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readPredictions } from "../../src/run/predictions.js";
import { readRun, readTrajectory } from "../../src/store/read.js";
import { cli } from "../support/cli.js";
import { newOut, outcomesOf } from "../support/runs.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { writeTask } from "../support/tasks.js";

const fileWith = (content: string | Buffer) => join(writeFiles(scratch(), { "preds.json": content }), "preds.json");
const jsonLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

describe("predictions", () => {
  const records = [
    { instance_id: "a", model_name_or_path: "org/m", model_patch: "x\r\n\u2028" },
    { instance_id: "b", model_name_or_path: "org/m", model_patch: null },
  ];

  it.each([
    ["JSON Lines", jsonLines(records)],
    ["JSON Lines with a BOM, CRLF and blank lines", `\ufeff\r\n${jsonLines(records).replaceAll("\n", "\r\n\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${jsonLines(records)}`, "utf16le")],
    [
      "an array, with other keys",
      JSON.stringify(
        records.map((record) => ({ ...record, cost: 1 })),
        null,
        2,
      ),
    ],
    [
      "an object of records",
      JSON.stringify(Object.fromEntries(records.map(({ instance_id, ...rest }) => [instance_id, rest]))),
    ],
  ])("are read from %s", async (_, content) => {
    expect(await readPredictions(fileWith(content))).toEqual(records);
  });

  it.each([
    [`${jsonLines(records)}{oops`, /line 3: is not valid JSON/],
    ['{"instance_id": "a", "model_name_or_path": "m", "patch": ""}', /record 1: model_patch: is required/],
    ["[\n{},\n", /is not valid JSON/],
    ["\n", /holds no prediction/],
  ])("are refused with the place and the cause (%#)", async (content, cause) => {
    await expect(readPredictions(fileWith(content))).rejects.toThrow(cause);
  });

  it("become an ordinary run, which verifies and is exported as they came", async () => {
    const [task, out] = [writeTask(), newOut()];
    const patches = [readFileSync(join(task, "hidden/gold.patch"), "utf8"), null, "junk"];
    const given = jsonLines(
      patches.map((model_patch) => ({ instance_id: "toy", model_name_or_path: "../org/m", model_patch })),
    );
    expect((await cli(["grade", "--tasks", task, "--predictions", fileWith(given), "--out", out])).exitCode).toBe(0);
    const { outcomes } = await outcomesOf(out);
    expect(outcomes.map(({ evaluation }) => [evaluation.verdict, evaluation.episode?.attempt])).toEqual([
      ["repaired", 1],
      ["failed", 2],
      ["invalid_patch", 3],
    ]);
    expect((await cli(["verify", out, "--tasks", task])).exitCode).toBe(0);
    expect(`${(await cli(["export", out])).stdout}\n`).toBe(given);
    const unknown = await cli([
      "grade",
      "--tasks",
      task,
      "--predictions",
      fileWith(jsonLines(records)),
      "--out",
      newOut(),
    ]);
    expect(unknown).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("no task is named a, b") });
  });

  it("that need a fallback say so, and are stored as a clean patch beside the original", async () => {
    const [task, out] = [writeTask(), newOut()];
    const gold = readFileSync(join(task, "hidden/gold.patch"), "utf8");
    const model_patch = gold.replace(/^(?=.)/gm, "  ");
    const given = fileWith(jsonLines([{ instance_id: "toy", model_name_or_path: "m", model_patch }]));
    expect((await cli(["grade", "--tasks", task, "--predictions", given, "--out", out])).exitCode).toBe(0);
    const { results } = await readRun(out);
    expect(results).toMatchObject([
      { evaluation: { verdict: "repaired", episode: { patch_fallbacks: ["indentation"] } } },
    ]);
    const trajectory = await readTrajectory(out, results[0]?.planned.id ?? "");
    expect(trajectory?.steps.at(-1)?.message).toBe(model_patch);
    expect((await cli(["verify", out, "--tasks", task])).exitCode).toBe(0);
    expect(JSON.parse((await cli(["export", out])).stdout).model_patch).toBe(gold);
  });
});
