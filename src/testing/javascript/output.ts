import { stripVTControlCharacters } from "node:util";
import type { VisibleTask } from "../../task/task.js";
import { isWithin } from "../../tree/tree.js";
import type { SeenFailure, SeenResult } from "../runner.js";
import { isScript } from "./names.js";

type PublicTests = Pick<VisibleTask, "repo" | "tests">;

/** The summaries of node's two reporters, and those of Vitest and Jest. */
const FAILED = /^[#ℹ] (fail|cancelled) [1-9]|^ *(Tests|Test Files|Test Suites):? +\d+ failed|^ *Errors +\d+ error/m;
const PASSED = /^[#ℹ] pass [1-9]|^ *Tests:? .{0,80}\d passed/m;
/** The last name on a line that announces a failure. */
const FAILED_TITLE = /^ *(?:not ok \d+ - |✖ |● (?:.* › )?|FAIL .* > )(.{1,200}?)(?: \([\d.]+ms\))?$/gm;
const MOST_TITLES = 20;

export function hasPassed(output: string): boolean | undefined {
  const text = stripVTControlCharacters(output);
  return FAILED.test(text) ? false : PASSED.test(text) || undefined;
}

/** Reads what a runner printed for the agent. */
export function readOutput(task: PublicTests, output: string): SeenResult | undefined {
  const passed = hasPassed(output);
  if (passed) return { type: "tests_passed" };
  const failure = failureIn(task, stripVTControlCharacters(output));
  return failure && { type: "tests_failed", failure };
}

/** Whatever is taken from the output is first found in the task's own test file. */
function failureIn({ repo, tests }: PublicTests, output: string): SeenFailure | undefined {
  const titles = [...output.matchAll(FAILED_TITLE)].slice(0, MOST_TITLES).map(([, title]) => title as string);
  const isPublic = (path: string) => isScript(path) && tests.public.some((listed) => isWithin(path, listed));
  const files = titles.length > 0 ? [...repo.keys()].filter((path) => isPublic(path) && output.includes(path)) : [];
  for (const title of titles) {
    for (const file of files) {
      const lines = String(repo.get(file)?.content).split(/\r?\n/);
      const start = lines.findIndex((line) => /\b(it|test)\b/.test(line) && isQuotedIn(line, title));
      if (start < 0) continue;
      const numbers = output.split(`${file}:`).map((rest) => Number.parseInt(rest, 10));
      const shown = lines[(numbers.find((number) => number > start + 1) ?? 0) - 1]?.trim() ?? "";
      const isWhole = /^(await )?(t\.)?(assert|expect)\b.{1,120}\);?$/.test(shown);
      return { id: `${file}::${title}`, line: isWhole ? shown : undefined };
    }
  }
  return undefined;
}

function isQuotedIn(line: string, text: string): boolean {
  return [..."\"'`"].some((quote) => line.includes(quote + text + quote));
}
