import { groupBy } from "../../collections.js";
import { deriveSeed } from "../../tree/hash.js";
import type { Site } from "../project/reach.js";
import type { SuiteSettings } from "../project/trial.js";
import { depthOf } from "./candidate.js";
import type { Codebase } from "./codebase.js";

/** What it takes to compile a test file and collect its tests. */
const SECONDS_PER_BYTE = 3e-6;

/** An estimate of the time that these tests take, with the loading of their files. */
export function costOf({ reach, tree, fileOf }: Codebase, tests: readonly string[]): number {
  const bytes = [...new Set(tests.map(fileOf))].reduce((sum, file) => sum + (tree.get(file)?.content.length ?? 0), 0);
  return tests.reduce((sum, test) => sum + (reach.get(test)?.cost ?? 0), bytes * SECONDS_PER_BYTE);
}

/** Runs just these tests. */
export function settingsFor({ reach, settings, fileOf }: Codebase, tests: readonly string[]): SuiteSettings {
  const [wanted, files] = [new Set(tests), new Set(tests.map(fileOf))];
  const others = [...reach.keys()].filter((test) => files.has(fileOf(test)) && !wanted.has(test));
  const unsound = settings.exclude.filter((id) => files.has(fileOf(id)));
  return { ...settings, paths: [...files].sort(), exclude: [...unsound, ...others] };
}

/**
 * The tests that a task counts, within about `seconds`: the deciding ones, then those that run the faulty code, then
 * any others. A file is taken whole where it fits, so a small project keeps its whole suite.
 */
export function chooseSuite(
  codebase: Codebase,
  bug: { key: string; sites: readonly Site[]; failures: ReadonlyMap<string, unknown> },
  deciding: readonly string[],
  seconds: number,
): string[] {
  const { reach, fileOf } = codebase;
  const cost = (test: string) => reach.get(test)?.cost ?? 0;
  const passing = [...reach.keys()].filter((test) => !bug.failures.has(test));
  const near = new Set(passing.filter((test) => depthOf(reach, test, bug.sites) !== undefined));
  const ownFiles = new Set(deciding.map(fileOf));
  const rank = (file: string, tests: readonly string[]) =>
    (ownFiles.has(file) ? 0 : tests.some((test) => near.has(test)) ? 1 : 2) + deriveSeed(bug.key, file) / 2 ** 31;
  const files = [...groupBy(passing, fileOf)]
    .map(([file, tests]) => ({ file, tests, rank: rank(file, tests) }))
    .sort((a, b) => a.rank - b.rank);

  const chosen = [...deciding];
  for (const { file, tests } of files) {
    const mustHave = ownFiles.has(file) || chosen.length === deciding.length;
    if (costOf(codebase, [...chosen, ...tests]) <= seconds) chosen.push(...tests);
    else if (mustHave) {
      // Loading the file may use up all of the time, and its quick tests then cost little more.
      let room = Math.max(seconds / 2, seconds - costOf(codebase, [...chosen, ...tests.slice(0, 1)]));
      const ordered = tests.toSorted((a, b) => Number(near.has(b)) - Number(near.has(a)) || cost(a) - cost(b));
      for (const test of ordered) {
        if (cost(test) > room) continue;
        chosen.push(test);
        room -= cost(test);
      }
    }
  }
  return chosen;
}
