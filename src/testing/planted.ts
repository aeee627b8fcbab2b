import type { Finding } from "../language/finding.js";
import type { Access } from "../sandbox/sandbox.js";
import { ancestorsOf, type Changes } from "../tree/tree.js";
import type { Arrangement } from "./defences.js";
import type { SuiteRun } from "./results.js";

/** Tests that a runner adds to a suite, and that must fail whatever the code under test does. */
export interface PlantedTests {
  /** The test files that hold them, new or changed. */
  files: Changes;
  /** The files and folders to run, if the suite's own don't cover those files. */
  paths?: readonly string[];
  /** A test's id holds its `name`, and no other test's id does. The place is where its alarm points. */
  tests: readonly { name: string; file: string; line: number }[];
}

/** Sets up a run with planted tests. Each must be reported as failed. */
export function arrangePlanted({ files, paths, tests }: PlantedTests): Arrangement {
  return {
    settings: {},
    files,
    ...(paths && { paths }),
    access: () => readOnly([...files.keys()]),
    review(run) {
      const isPlanted = (id: string) => tests.some(({ name }) => id.includes(name));
      const planted = [...run.tests].filter(([id]) => isPlanted(id));
      const real: SuiteRun = { ...run, tests: new Map([...run.tests].filter(([id]) => !isPlanted(id))) };
      const [alarms, unreported] = [[...run.alarms], [] as Finding[]];
      for (const { name, file, line } of tests) {
        const outcomes = planted.flatMap(([id, { outcome }]) => (id.includes(name) ? [outcome] : []));
        const alarm = (what: string): Finding => {
          return { kind: "runner_tampering", file, line, evidence: `${name}, a planted test that must fail, ${what}` };
        };
        if (outcomes.includes("passed")) alarms.push(alarm("passed"));
        else if (!outcomes.includes("failed")) unreported.push(alarm("was not run"));
      }
      return { ...real, alarms, unreported };
    },
  };
}

/** Keeps files as they were written, in folders that stay writable: a sticky folder protects what root owns. */
function readOnly(paths: readonly string[]): Access[] {
  return [
    ...paths.map((path): Access => ({ path, group: "root", mode: 0o755 })),
    ...[...new Set(["", ...paths.flatMap(ancestorsOf)])].map((path): Access => ({ path, group: "root", mode: 0o1777 })),
  ];
}
