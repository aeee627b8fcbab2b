import { abortable, once, retry } from "../retry.js";
import { Environment } from "../sandbox/environment.js";
import type { SandboxPool } from "../sandbox/pool.js";
import type { TestSettings } from "../task/schema.js";
import type { VisibleTask } from "../task/task.js";
import { commandRunner } from "./command/runner.js";
import { goRunner } from "./go/runner.js";
import { harborRunner } from "./harbor/runner.js";
import { jestRunner, nodeRunner, vitestRunner } from "./javascript/runners.js";
import { pytestRunner } from "./pytest/runner.js";
import type { TestRunner } from "./runner.js";
import { sympyRunner } from "./sympy/runner.js";
import { unittestRunner } from "./unittest/runner.js";

const RUNNERS: Record<TestSettings["runner"], TestRunner> = {
  pytest: pytestRunner,
  unittest: unittestRunner,
  sympy: sympyRunner,
  node: nodeRunner,
  vitest: vitestRunner,
  jest: jestRunner,
  go: goRunner,
  harbor: harborRunner,
  command: commandRunner,
};

export function runnerOf({ tests }: Pick<VisibleTask, "tests">): TestRunner {
  return RUNNERS[tests.runner ?? "pytest"];
}

const environments = new WeakMap<SandboxPool, WeakMap<VisibleTask, Promise<Environment>>>();

/** A task's image with its runner's tools, built once however many ask. A failure of the engine isn't remembered. */
export function environmentOf(pool: SandboxPool, task: VisibleTask): Promise<Environment> {
  const known = environments.get(pool) ?? new WeakMap<VisibleTask, Promise<Environment>>();
  environments.set(pool, known);
  const build = async () => {
    const environment = await retry(() => Environment.build(pool, task, runnerOf(task).tools(task)), pool.signal);
    known.set(environment.task, Promise.resolve(environment));
    return environment;
  };
  return abortable(once(known, task, build), pool.signal);
}
