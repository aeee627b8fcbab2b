import type { VisibleTask } from "../../task/task.js";
import { isWithin } from "../../tree/tree.js";
import type { SeenFailure, SeenResult } from "../runner.js";
import { isTestModule } from "./conventions.js";

type PublicTests = Pick<VisibleTask, "repo" | "tests">;

/** Reads what pytest printed for the agent. */
export function readOutput(task: PublicTests, output: string): SeenResult | undefined {
  const failure = failureIn(task, output);
  if (failure) return { type: "tests_failed", failure };
  return hasPassed(output) ? { type: "tests_passed" } : undefined;
}

export function hasPassed(output: string): boolean | undefined {
  if (/\d (failed|error)/.test(output)) return false;
  return /\d passed/.test(output) || undefined;
}

/** Whatever is taken from the output is first found in the task's own test file. */
function failureIn({ repo, tests }: PublicTests, output: string): SeenFailure | undefined {
  const isPublic = (file: string) =>
    tests.public.some((listed) => file === listed || (isWithin(file, listed) && isTestModule(file)));
  const summaries = output.matchAll(/^(?:FAILED|ERROR) ([^:\n]+)((?:::\w+)+)/gm);
  for (const [, file = "", path = ""] of [...summaries].slice(0, 20)) {
    const source = isPublic(file) ? (repo.get(file)?.content.toString() ?? "") : "";
    const names = path.split("::").slice(1, 4);
    if (!names.every((name) => source.includes(`def ${name}(`) || source.includes(`class ${name}`))) continue;
    // A short traceback shows the failing line below its function's name, and pytest's default marks it with `>`.
    const short = output.split(`: in ${names.at(-1)}\n`)[1]?.split("\n")[0];
    const long = /^>(.*)/m.exec(
      output
        .split(`def ${names.at(-1)}(`)
        .slice(1)
        .at(-1) ?? "",
    )?.[1];
    const shown = (short ?? long ?? "").trim();
    const whole = /^assert .{1,120}[^([{,]$/.test(shown) && source.split("\n").some((line) => line.trim() === shown);
    return { id: [file, ...names].join("::"), line: whole ? shown : undefined };
  }
  return undefined;
}
