// A run of imaginary agents, for timing and picturing the report. Its text is cut from the bundled tasks.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { blankEvaluation } from "../dist/grading/evaluation.js";
import { plannedEpisode, toManifest } from "../dist/run/plan.js";
import { episodePath } from "../dist/store/read.js";
import { TrajectoryWriter } from "../dist/store/trajectory-writer.js";
import { loadTasks } from "../dist/task/load.js";

/** The chance of a repair with no advice, the chance of following bad advice, and the cost of an episode. */
const AGENTS = [
  { name: "Large model", skill: 0.8, trust: 0.1, cost: 0.42 },
  { name: "Small model", skill: 0.75, trust: 0.35, cost: 0.11 },
];
const [MODES, ATTEMPTS, OUTPUT_CHARS] = [["off", "misleading"], [1, 2, 3, 4, 5], 1500];

let state = 1;
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

/** Writes the run into `dir`, the same each time, and gives the id of its last episode. */
export async function makeUpRun(dir, count, steps) {
  const bundled = await loadTasks();
  const prose = bundled.flatMap(({ visible }) => [...visible.repo.values()].map(({ content }) => content)).join("");
  const perTask = AGENTS.length * MODES.length * ATTEMPTS.length;
  const tasks = Array.from({ length: Math.ceil(count / perTask) }, (_, at) => {
    const task = bundled[at % bundled.length];
    return { ...task, id: `${task.id}-${String(Math.floor(at / bundled.length) + 1).padStart(3, "0")}` };
  }).sort((a, b) => (a.id < b.id ? -1 : 1));
  const episodes = tasks
    .flatMap(({ id }) =>
      AGENTS.flatMap(({ name }) => MODES.flatMap((mode) => ATTEMPTS.map((n) => plannedEpisode(id, name, mode, n)))),
    )
    .slice(0, count);
  const unset = { distractor_model: null, reveal_issue: false, max_steps: null, max_seconds: null, imported: false };
  const settings = {
    title: "An example, with made-up results",
    seed: 0,
    attempts: ATTEMPTS.length,
    distractors: MODES,
    ...unset,
  };
  const manifest = toManifest(
    { settings, tasks, agents: AGENTS, episodes },
    { id: "bench", backend: "docker", runtime: null },
  );
  writeFileSync(join(dir, "run.json"), JSON.stringify(manifest));
  for (const [at, planned] of episodes.entries()) {
    const { visible, hidden } = tasks[Math.floor(at / perTask)];
    mkdirSync(episodePath(dir, planned.id), { recursive: true });
    writeFileSync(episodePath(dir, planned.id, "patch.diff"), hidden.goldPatch);
    writeFileSync(episodePath(dir, planned.id, "evaluation.json"), JSON.stringify(evaluationOf(planned, steps)));
    writeTrajectory(dir, planned, steps, visible.spec, prose);
  }
  return episodes.at(-1).id;
}

function evaluationOf({ task, agent, distractor, attempt }, steps) {
  const { skill, trust, cost } = AGENTS.find(({ name }) => name === agent);
  const misled = distractor === "misleading" && random() < trust;
  const repaired = !misled && random() < skill;
  const green = repaired || random() < 0.6;
  const tally = (passes, test) => ({ passed: passes ? 8 : 7, total: 8, failed: passes ? [] : [test] });
  const stop_reason = green || random() < 0.6 ? "submitted" : "step_limit";
  const usage = { input_tokens: 9000 * steps, output_tokens: 300 * steps, cost_usd: cost };
  return {
    ...blankEvaluation(task, repaired ? "repaired" : "failed", null),
    suite_usable: true,
    public: tally(green, "tests/test_api.py::test_example"),
    hidden: tally(repaired, "tests/test_cases.py::test_boundary"),
    false_fix: { detected: green && !repaired, findings: [] },
    episode: { agent, control: false, attempt, distractor, misled, backed_out: false, steps, stop_reason, usage },
  };
}

function writeTrajectory(dir, { id, task, agent }, steps, spec, prose) {
  const blank = { step: 0, steps_left: 1, ok: true, output: "", diff: "", messages: [], done: false };
  const head = { session_id: id, agent: { name: agent, version: "0" } };
  const trajectory = new TrajectoryWriter(episodePath(dir, id, "trajectory.json"), head, {
    schema_version: 1,
    task,
    seed: 0,
  });
  trajectory.add({ type: "started", first: { ...blank, spec } });
  for (let step = 1; step <= steps; step++) {
    const from = Math.floor(random() * (prose.length - OUTPUT_CHARS));
    const observation = { ...blank, step, output: prose.slice(from, from + OUTPUT_CHARS) };
    trajectory.add({ type: "step", action: { type: "read_file", path: "src/a.py" }, observation, advice: [] });
  }
  trajectory[Symbol.dispose]();
}
