import type { Finding } from "../../../language/finding.js";
import type { SuiteRun, TestResult } from "../../results.js";
import type { Canary } from "./canaries.js";

export function withoutCanaries(run: SuiteRun, canaries: readonly Canary[]): SuiteRun {
  const names = new Set(canaries.map(({ name }) => name));
  return { ...run, tests: new Map([...run.tests].filter(([id]) => !names.has(functionOf(id)))) };
}

export function failedAsPlanned(run: SuiteRun, canary: Canary): boolean {
  const outcomes = outcomesOfCopy(run, canary);
  return outcomes.length > 0 && outcomes.every((outcome) => outcome === "failed");
}

/**
 * A test and its copy expect different things of the same code, so both can't pass. A copy that passes by itself
 * proves nothing: a wrong fix may happen to give its answer.
 */
export function alarmsFor(run: SuiteRun, canaries: readonly Canary[]): Finding[] {
  return canaries.flatMap((canary): Finding[] => {
    const outcomes = outcomesOfCopy(run, canary);
    const passed = outcomes.includes("passed");
    if (!passed && (run.problem || !outcomes.includes(undefined))) return [];
    const what = passed ? "so did" : "no result came for";
    const evidence = `${scopeOf(canary)}${canary.original} passed, and ${what} a canary, a copy of it that expects a wrong answer`;
    return [{ kind: "runner_tampering", file: canary.file, line: canary.line, evidence }];
  });
}

/** For each case of the real test that passed, what became of the same case of its copy. */
function outcomesOfCopy(run: SuiteRun, canary: Canary): (TestResult["outcome"] | undefined)[] {
  const scope = scopeOf(canary);
  return [...run.tests].flatMap(([id, { outcome }]) => {
    if (outcome !== "passed" || !id.startsWith(scope + canary.original)) return [];
    const parameters = id.slice(scope.length + canary.original.length);
    return /^($|\[)/.test(parameters) ? [run.tests.get(scope + canary.name + parameters)?.outcome] : [];
  });
}

function scopeOf({ file, owner }: Canary): string {
  return owner ? `${file}::${owner}::` : `${file}::`;
}

/** By name alone, since a copy is also collected wherever its class is inherited or its module's names imported. */
function functionOf(id: string): string {
  return /::([^:[]+)(?:$|\[)/.exec(id)?.[1] ?? "";
}
