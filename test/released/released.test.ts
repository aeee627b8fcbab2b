// Each folder here was written by a release, and is never edited: a new format gets a new folder, such as v2.
// A release that only adds fields gets one such as v1-0.2.0, whose run is of its own sample task, or else its format's.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { packagePath } from "../../src/package.js";
import { cli } from "../support/cli.js";
import { readJsonFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const ROOT = packagePath("test/released");

describe.each(readdirSync(ROOT).filter((name) => /^v\d/.test(name)))("format %s", (folder) => {
  const samples = [folder, folder.replace(/-.*/, "")].map((name) => join(ROOT, name, "sample"));
  const [task, run] = [samples.find(existsSync) as string, join(ROOT, folder, "run")];

  it("still verifies: the task has its hash, and each episode its patch and evaluation", async () => {
    const { exitCode, stdout } = await cli(["verify", run, "--tasks", task, "--replay"]);
    expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: expect.stringContaining("All 3 results hold.") });
    expect(stdout).not.toContain("assurance is corrected");
  });

  it("still reports all that its summary held", async () => {
    const { stdout } = await cli(["report", run, "--out", scratch(), "--json"]);
    expect(JSON.parse(stdout)).toMatchObject(readJsonFile(run, "summary.json"));
  });
});
