import { deriveSeed } from "../../tree/hash.js";
import type { Candidate } from "./candidate.js";
import type { Dropped } from "./drops.js";
import { pairUp } from "./pairs.js";
import { type Bench, screen } from "./screen.js";
import { type SplitOptions, type Splits, splitTests } from "./split.js";
import { Variety } from "./variety.js";

/** One bug in so many looks for a second. */
const PAIR_INTERVAL = 3;

/**
 * Goes through the candidates in their order, and gives what becomes of each. It takes one at a time, since whether a
 * bug is like an earlier one must not depend on which run ended first.
 */
export async function* searchBugs(
  bench: Bench,
  candidates: readonly Candidate[],
  options: SplitOptions & { seed: number },
): AsyncGenerator<Splits | Dropped> {
  const variety = new Variety(bench.codebase);
  const waiting = new Map(candidates.map((candidate) => [candidate.key, candidate]));

  const judge = async (candidate: Candidate): Promise<Splits | Dropped> => {
    let bug = await screen(bench, candidate);
    if ("dropped" in bug) return bug;
    const objection = variety.objectionTo(bug);
    if (objection) return objection;
    if (deriveSeed(options.seed, bug.key, "pair") % PAIR_INTERVAL === 0) {
      const others = [...waiting.values()].filter((other) => variety.hasRoomAt(other));
      const found = await pairUp(bench, bug, others);
      if (found && !variety.objectionTo(found.pair)) {
        waiting.delete(found.used);
        bug = found.pair;
      }
    }
    const splits = await splitTests(bench.codebase, bug, options);
    if ("bug" in splits) variety.add(bug);
    return splits;
  };

  for (const candidate of waiting.values()) {
    waiting.delete(candidate.key);
    if (variety.hasRoomAt(candidate)) yield await judge(candidate);
  }
}
