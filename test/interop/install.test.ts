import { readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { packagePath } from "../../src/package.js";
import { readRun } from "../../src/store/read.js";
import { loadTasks } from "../../src/task/load.js";
import { scratch, writeFiles } from "../support/scratch.js";

const ROOT = packagePath("");

const PROGRAM = `import { type Agent, Evaluator, loadTask, Runner, type Verdict } from "trap-orchestrate";

const agent: Agent = { name: "idle", play: async (episode) => void (await episode.step({ type: "submit" })) };
export const runner = new Runner({ agents: [agent], revealIssue: true });
// @ts-expect-error The types are really there.
export const wrong = () => new Runner({ parallel: "many" });

const task = await loadTask("node_modules/trap-orchestrate/tasks/split-invoice");
const evaluator = new Evaluator();
const verdict: Verdict = (await evaluator.grade(task, task.hidden.goldPatch)).verdict;
await evaluator.close();
console.log(verdict);
`;

async function tarball(): Promise<string> {
  const dir = scratch();
  // The build is current already, and other tests are running from it.
  await execa("npm", ["pack", "--ignore-scripts", "--pack-destination", dir], { cwd: ROOT });
  return join(dir, readdirSync(dir)[0] as string);
}

describe.each([
  ["npm pack's tarball", tarball, []],
  ["a git URL, at the last commit", async () => `git+file://${ROOT}`, ["--agent", "gold"]],
])("installed from %s", (_, source, flags) => {
  it("runs the bundled tasks, and imports with its types", async () => {
    const cwd = writeFiles(scratch(), { "package.json": '{"type": "module"}', "use.ts": PROGRAM });
    await execa("npm", ["install", await source()], { cwd });
    await execa(join(cwd, "node_modules/.bin/trap-orchestrate"), ["--parallel", "16", "--out", "run", ...flags], {
      cwd,
    });
    const { manifest, results } = await readRun(join(cwd, "run"));
    // Packing must not change a task, or runs made from a package and from a clone couldn't be compared.
    expect(manifest.tasks.map(({ hash }) => hash)).toEqual((await loadTasks()).map(({ hash }) => hash));
    expect(results.map(({ evaluation }) => evaluation.reward)).toEqual(
      manifest.episodes.map(({ agent }) => Number(agent === "gold")),
    );

    const options = ["--strict", "--module", "nodenext", "--target", "es2023", "--types", "node"];
    await execa(join(ROOT, "node_modules/.bin/tsc"), [...options, "use.ts"], { cwd });
    expect((await execa(process.execPath, ["use.js"], { cwd })).stdout).toBe("repaired");
  });
});
