import { groupBy } from "../../collections.js";
import { languageOf } from "../../language/index.js";
import { depthWeight, testsThatRun, type Weighted } from "./candidate.js";
import type { Codebase } from "./codebase.js";

/** The language's mutations of documented functions, on lines that some test runs. */
export async function mutationCandidates(codebase: Codebase): Promise<Weighted[]> {
  const { tree, reach, docs } = codebase;
  const files = new Set([...reach.values()].flatMap(({ lines }) => [...lines.keys()]));
  const candidates: Weighted[] = [];
  for (const file of [...files].sort()) {
    const content = tree.get(file);
    const mutations = (content && (await languageOf(file)?.mutations?.(content))) ?? [];
    for (const [symbol, inFunction] of groupBy(mutations, (mutation) => mutation.symbol)) {
      const site = { file, symbol };
      const callers = docs.isDocumented(site) ? testsThatRun(codebase, [site]) : [];
      const byLine = groupBy(inFunction, (mutation) => mutation.line);
      for (const [line, onLine] of byLine) {
        const tests = callers.filter((test) => reach.get(test)?.lines.get(file)?.has(line));
        // A long function has more mutations, and shouldn't be chosen that much more often.
        const weight = depthWeight(reach, tests, [site]) / Math.sqrt(inFunction.length);
        for (const [at, { kind, plausibility, apply }] of onLine.entries()) {
          candidates.push({
            key: `${file}:${line}:${at}`,
            origin: "mutation",
            kinds: [kind],
            sites: [site],
            tests,
            changes: async () => new Map([[file, apply()]]),
            weight: weight * plausibility ** 3,
          });
        }
      }
    }
  }
  return candidates;
}
