import { sameFile } from "../../task/tree.js";
import type { Arrangement, SealedMode, SuitePlan } from "../modes.js";
import { fileOf } from "../results.js";

/**
 * How many requests the tests may make of the library while the sealed set is chosen. Requests are counted in place of
 * seconds so that every machine chooses the same tests. `others` is for all the tests that aren't deciding, together.
 */
export const REQUEST_BUDGET = { decidingTest: 2 ** 18, otherTest: 2 ** 13, others: 2 ** 17 };

/** A generous allowance: the time that requests take must not count against a patch. */
const SECONDS_A_REQUEST = 0.001;

/** Sets up a run in which the tests and the patched code have a process each. */
export function arrangeSealed({ rules, overlay }: SuitePlan, mode: SealedMode): Arrangement {
  const { repo } = rules.task.visible;
  const learning = "deciding" in mode;
  const requests = learning ? REQUEST_BUDGET.others + REQUEST_BUDGET.decidingTest : mode.profile.requests;
  return {
    paths: [...new Set(mode.tests.map(fileOf))],
    extraSeconds: requests * SECONDS_A_REQUEST,
    stallSeconds: mode.stallSeconds,
    settings: {
      tests: mode.tests,
      frozen: [...new Set([...repo.keys(), ...overlay.keys()])].filter(rules.isFrozen),
      hidden: [...overlay].flatMap(([path, file]) => (sameFile(file, repo.get(path)) ? [] : [path])),
      // The hash covers the hidden files, so an agent can't work out the decoys, and every grading has the same ones.
      seed: rules.task.hash,
      profile: learning ? null : mode.profile,
      budget: learning ? { ...REQUEST_BUDGET, deciding: mode.deciding } : null,
    },
  };
}
