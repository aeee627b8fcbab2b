// How long a large report takes to write, and to be usable in Chromium. Build first; needs no engine.
// Usage: node scripts/bench-report.mjs [EPISODES]. The run is made up: its text is cut from the bundled tasks.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { blankEvaluation } from "../dist/grading/evaluation.js";
import { packagePath } from "../dist/package.js";
import { plannedEpisode, toManifest } from "../dist/run/plan.js";
import { episodePath } from "../dist/store/read.js";
import { TrajectoryWriter } from "../dist/store/trajectory-writer.js";
import { loadTasks } from "../dist/task/load.js";
import { launchChromium } from "./chromium.mjs";

const EPISODES = Number(process.argv[2] ?? 10_000);
const [AGENTS, MODES, ATTEMPTS, STEPS, OUTPUT_CHARS] = [5, ["off", "misleading"], 5, 12, 1500];

const dir = mkdtempSync(join(tmpdir(), "trap-bench-"));
try {
  const last = await makeRun();
  const path = join(dir, "report.html");
  console.log(`${EPISODES} episodes of ${STEPS} steps; ${cpus().length} cores, load ${loadavg()[0].toFixed(1)}`);
  const write = `await (await import(process.argv[1])).reportRuns([process.argv[2]], { out: process.argv[2] });
    console.log(JSON.stringify(process.resourceUsage()))`;
  const module = pathToFileURL(packagePath("dist/report/write.js")).href;
  const used = await timed("read the run, write the report", () =>
    execFileSync(process.execPath, ["--input-type=module", "-e", write, module, dir]),
  );
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(used);
  console.log(
    `  ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU, peak memory ${Math.round(maxRSS / 1024)} MB`,
  );
  console.log(`  report.html is ${Math.round(statSync(path).size / 2 ** 20)} MB`);
  await browse(pathToFileURL(path).href, last);
} finally {
  rmSync(dir, { recursive: true });
}

async function browse(url, last) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const painted = async (selector) => {
      await page.waitForSelector(selector);
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    };
    await timed("open, to the leaderboard", () =>
      page.goto(url, { waitUntil: "commit" }).then(() => painted(".leaderboard")),
    );
    await page.goto("about:blank");
    await timed("open a link to the last episode", () =>
      page.goto(`${url}#episode=${last}`).then(() => painted(".timeline")),
    );
    await timed("switch to the grid", () => page.keyboard.press("2").then(() => painted(".grid")));
    await timed("switch to the episodes", () => page.keyboard.press("3").then(() => painted(".episodes")));
    await timed("filter them", () =>
      page
        .getByLabel("Verdict")
        .selectOption("failed")
        .then(() => painted(".episodes")),
    );
  } finally {
    await browser.close();
  }
}

async function timed(label, work) {
  const began = performance.now();
  const result = await work();
  console.log(`${label.padEnd(34)}${((performance.now() - began) / 1000).toFixed(2)} s`);
  return result;
}

/** Gives the id of the episode that comes last in the report. */
async function makeRun() {
  const bundled = await loadTasks();
  const prose = bundled.flatMap(({ visible }) => [...visible.repo.values()].map(({ content }) => content)).join("");
  let state = 1;
  const random = (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
  const perTask = AGENTS * MODES.length * ATTEMPTS;
  const tasks = Array.from({ length: Math.ceil(EPISODES / perTask) }, (_, at) => ({
    ...bundled[at % bundled.length],
    id: `task-${String(at).padStart(5, "0")}`,
  }));
  const agents = Array.from({ length: AGENTS }, (_, at) => ({ name: `agent-${at}` }));
  const attempts = Array.from({ length: ATTEMPTS }, (_, at) => at + 1);
  const episodes = tasks
    .flatMap(({ id }) =>
      agents.flatMap(({ name }) => MODES.flatMap((mode) => attempts.map((n) => plannedEpisode(id, name, mode, n)))),
    )
    .slice(0, EPISODES);
  const unset = { distractor_model: null, reveal_issue: false, max_steps: null, max_seconds: null, imported: false };
  const settings = { seed: 0, attempts: ATTEMPTS, distractors: MODES, ...unset };
  const manifest = toManifest({ settings, tasks, agents, episodes }, { id: "bench", backend: "docker", runtime: null });
  writeFileSync(join(dir, "run.json"), JSON.stringify(manifest));
  for (const [at, { id, task, agent }] of episodes.entries()) {
    const { visible, hidden } = tasks[Math.floor(at / perTask)];
    mkdirSync(episodePath(dir, id), { recursive: true });
    writeFileSync(episodePath(dir, id, "patch.diff"), hidden.goldPatch);
    const evaluation = blankEvaluation(task, random(2) ? "repaired" : "failed", null);
    writeFileSync(episodePath(dir, id, "evaluation.json"), JSON.stringify(evaluation));
    const blank = { step: 0, steps_left: 1, ok: true, output: "", diff: "", messages: [], done: false };
    const head = { session_id: id, agent: { name: agent, version: "0" } };
    const path = episodePath(dir, id, "trajectory.json");
    const trajectory = new TrajectoryWriter(
      path,
      head,
      { schema_version: 1, task, seed: 0 },
      { ...blank, spec: visible.spec },
    );
    for (let step = 1; step <= STEPS; step++) {
      const from = random(prose.length - OUTPUT_CHARS);
      const observation = { ...blank, step, output: prose.slice(from, from + OUTPUT_CHARS) };
      trajectory.add({ action: { type: "read_file", path: "src/a.py" }, observation, advice: [] }, "");
    }
    trajectory[Symbol.dispose]();
  }
  return episodes.at(-1).id;
}
