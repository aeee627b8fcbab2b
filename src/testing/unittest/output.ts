import type { VisibleTask } from "../../task/task.js";
import { isWithin } from "../../tree/tree.js";
import type { SeenResult } from "../runner.js";

/** Reads what unittest printed for the agent. A name is taken from it only if a public test file defines it. */
export function readOutput(
  { repo, tests }: Pick<VisibleTask, "repo" | "tests">,
  output: string,
): SeenResult | undefined {
  for (const [, name = "", owner = ""] of [...output.matchAll(/^(?:FAIL|ERROR): (\w+) \(([\w.]+)\)/gm)].slice(0, 20)) {
    const parts = owner.replace(new RegExp(`\\.${name}$`), "").split(".");
    const [kind, module] = [parts.pop(), `/${parts.join("/")}.py`];
    const file = [...repo.keys()].find(
      (path) => `/${path}`.endsWith(module) && tests.public.some((listed) => isWithin(path, listed)),
    );
    const source = file === undefined ? "" : String(repo.get(file)?.content);
    if (!source.includes(`def ${name}(`) || !source.includes(`class ${kind}`)) continue;
    return { type: "tests_failed", failure: { id: [file, kind, name].join("::"), line: undefined } };
  }
  return hasPassed(output) ? { type: "tests_passed" } : undefined;
}

export function hasPassed(output: string): boolean | undefined {
  const ending = /^Ran [1-9]\d* tests? in .*\n\n(OK|FAILED)/m.exec(output)?.[1];
  return ending ? ending === "OK" : undefined;
}
