// A reporter for Vitest 1 and later.
import { createRequire } from "node:module";

// Vitest transforms what a reporter imports, and can't do that to CommonJS.
const { send, describe } = createRequire(import.meta.url)("./channel.cjs");

/** Vitest 4 fails a file for these wherever it may not write snapshots. They say nothing of the tested code. */
const OBSOLETE = /^Obsolete snapshots found/;

export default class Reporter {
  #reported = new Set();
  #finished = false;

  /** No option keeps Vitest from writing a snapshot that is missing, and `CI` would also change what tests do. */
  onInit(vitest) {
    for (const { config } of [vitest, ...vitest.projects]) config.snapshotOptions.updateSnapshot = "none";
  }

  /** From Vitest 3 on. */
  onTestModuleEnd({ task }) {
    this.#report(task);
  }

  /** From Vitest 3 on. */
  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }

  /** Up to Vitest 3. */
  onFinished(files = [], errors = []) {
    if (this.#finished) return;
    this.#finished = true;
    for (const file of files) this.#report(file);
    for (const error of errors) send({ event: "error", file: error?.VITEST_TEST_PATH, message: describe(error) });
    send({ event: "finished" });
  }

  #report(module) {
    if (this.#reported.has(module.id)) return;
    this.#reported.add(module.id);
    const { filepath: file, tasks } = module;
    const place = { file, project: module.projectName || undefined };
    for (const task of tasks) reportTask(place, task, []);
    const error = errorOf(module);
    if (error && tasks.length > 0) send({ event: "error", file, message: error });
    send({ event: "file", file, error: tasks.length > 0 ? undefined : error });
  }
}

/**
 * A suite is reported only if it has an error of its own, such as that of a hook.
 * @param {{ file: string, project?: string }} place
 * @param {string[]} around The names of the suites around the task.
 */
function reportTask(place, task, around) {
  const names = [...around, String(task.name)];
  const message = errorOf(task);
  if (task.type === "suite") {
    for (const each of task.tasks) reportTask(place, each, names);
    if (message) send({ event: "test", ...place, names, outcome: "failed", message });
    return;
  }
  const state = task.result?.state ?? task.mode;
  const outcome = { pass: "passed", fail: "failed", skip: "skipped", todo: "skipped" }[state];
  if (outcome) send({ event: "test", ...place, names, outcome, message });
  else send({ event: "test", ...place, names, outcome: "failed", message: "it did not finish" });
}

/** @returns {string | undefined} */
function errorOf({ result }) {
  return result?.state === "fail" ? result.errors?.map(describe).find((text) => !OBSOLETE.test(text)) : undefined;
}
