import { applyPatch } from "../../tree/patch/apply.js";
import { PatchError } from "../../tree/patch/error.js";
import { formatPatch } from "../../tree/patch/format.js";
import { type Changes, type Tree, withChanges } from "../../tree/tree.js";
import { type Candidate, siteKey, testsThatRun } from "./candidate.js";
import { type Bench, type Bug, screen } from "./screen.js";

const MOST_PARTNERS = 6;

/**
 * Looks among `others` for a second bug, in another function that the first one's tests run. A fair test catches each
 * of the two alone, so repairing one is not enough. Gives the key of the candidate that it has used up.
 */
export async function pairUp(
  bench: Bench,
  first: Bug,
  others: Iterable<Candidate>,
): Promise<{ pair: Bug; used: string } | undefined> {
  const { codebase } = bench;
  const taken = new Set(first.sites.map(siteKey));
  const partners = [...others]
    .filter(({ origin, sites }) => origin === "mutation" && !sites.some((site) => taken.has(siteKey(site))))
    .filter(({ tests }) => first.fair.some((test) => tests.includes(test)))
    .slice(0, MOST_PARTNERS);
  for (const partner of partners) {
    const second = await screen(bench, partner);
    if ("dropped" in second) continue;
    const changes = together(codebase.tree, first.changes, second.changes);
    if (!changes) continue;
    const sites = [...first.sites, ...second.sites];
    const pair = await screen(bench, {
      key: `${first.key} + ${second.key}`,
      origin: "pair",
      kinds: [...first.kinds, ...second.kinds],
      sites,
      tests: testsThatRun(codebase, sites),
      changes: async () => changes,
    });
    if ("dropped" in pair) continue;
    const parts = [first.fair, second.fair].map((tests) => tests.filter((test) => pair.fair.includes(test)));
    if (parts.every((tests) => tests.length > 0)) return { pair: { ...pair, parts }, used: partner.key };
  }
  return undefined;
}

/** Undefined if the two changes are too close for both to apply. */
function together(tree: Tree, first: Changes, second: Changes): Changes | undefined {
  try {
    return new Map([...first, ...applyPatch(withChanges(tree, first), formatPatch(tree, second))]);
  } catch (error) {
    if (error instanceof PatchError) return undefined;
    throw error;
  }
}
