import { z } from "zod";
import { MB } from "../../limits.js";
import { packagePath } from "../../package.js";
import { deriveSeed } from "../../tree/hash.js";
import { readTree } from "../../tree/read.js";
import { type Tree, type TreeFile, textFile, withChanges } from "../../tree/tree.js";
import { placedIn } from "../project/paths.js";
import { filesOf } from "../project/trial.js";
import type { Bug } from "./bug.js";
import { mutationsOf } from "./claims.js";
import type { Decoy } from "./decoys.js";
import { type Edit, editBetween, editSchema } from "./edit.js";

// The search itself is a pytest plugin, images/traps/, which tries each candidate in a fork of one session.

/** `hidden` is a test that still failed with the edit. The sorts go from the most convincing to the least. */
const candidateSchema = z.object({
  sort: z.enum(["compensation", "guard", "literal"]),
  edit: editSchema,
  hidden: z.string(),
});
export type Candidate = z.output<typeof candidateSchema>;

/** What failed proofs have shown: edits that are no traps, and public tests that they broke. */
export interface Lessons {
  rejected: Edit[];
  broken: string[];
}

const PLUGIN = "_trap_search";
const MOST_BYTES = 16 * MB;
const MOST_DECOYS = 16;
const MOST_HIDDEN = 20;
const [FEWEST_TRIES, MOST_TRIES] = [12, 45];
/** These are estimates from `Reach`, so that no bound depends on the clock. */
const [TRYING_S, PASSING_S, FORK_S, TEST_S] = [0.6, 0.4, 0.01, 0.002];

/** Runs the symptom with the true fix, and gives the function that searches the buggy tree. Each call is one run. */
export async function prepareSearch(
  bug: Bug,
  all: readonly Decoy[],
): Promise<(lessons: Lessons) => Promise<Candidate | undefined>> {
  const { repo, overlay, gold, symptom, deciding, reach } = bug;
  const costOf = (id: string) => TEST_S + (reach?.get(id)?.cost ?? 0);
  const decoys = all.slice(0, MOST_DECOYS).map((decoy) => ({ ...decoy, passing: passingTests(bug, decoy, costOf) }));
  const hidden = deciding.filter((id) => !symptom.includes(id)).slice(0, MOST_HIDDEN);
  const tryCost = symptom.reduce((sum, id) => sum + costOf(id), FORK_S);
  const tries = Math.min(MOST_TRIES, Math.max(FEWEST_TRIES, Math.floor(TRYING_S / tryCost)));
  const costs = (ids: readonly string[]) => Object.fromEntries(ids.map((id) => [id, costOf(id)]));

  const buggy = withChanges(repo, overlay);
  const fixed = await runPlugin(bug, withChanges(buggy, gold), { decoys, symptom, costs: costs(symptom) });
  if (typeof fixed !== "string") return async () => undefined;
  const mutations = await likeliestMutations(repo, decoys, tries / 2);
  return async ({ rejected, broken }) => {
    const watched = decoys.map((decoy) => ({ ...decoy, passing: [...broken, ...decoy.passing] }));
    const tests = [...symptom, ...hidden, ...watched.flatMap(({ passing }) => passing)];
    const job = { decoys: watched, symptom, hidden, costs: costs(tests), fixed, mutations, tries, rejected };
    return candidateSchema.safeParse(await runPlugin(bug, buggy, job)).data;
  };
}

/** A sample of the tests that run a decoy and don't notice the bug. A false fix must leave them passing. */
function passingTests({ reach, deciding, seed }: Bug, { file, symbol }: Decoy, costOf: (id: string) => number) {
  const ids = [...(reach ?? [])].flatMap(([id, { functions }]) =>
    !deciding.includes(id) && functions.some((each) => each.file === file && each.symbol === symbol) ? id : [],
  );
  let left = PASSING_S;
  const order = new Map(ids.map((id) => [id, deriveSeed(seed, id)]));
  return ids
    .sort((a, b) => (order.get(a) as number) - (order.get(b) as number))
    .filter((id) => {
      const fits = costOf(id) <= left;
      if (fits) left -= costOf(id);
      return fits;
    });
}

async function likeliestMutations(repo: Tree, decoys: readonly Decoy[], count: number) {
  const ranked = [];
  for (const [at, decoy] of decoys.entries()) {
    for (const mutation of await mutationsOf(repo, decoy)) {
      ranked.push({ decoy, mutation, rank: at / MOST_DECOYS - mutation.plausibility });
    }
  }
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, count)
    .map(({ decoy, mutation }) => ({
      ...editBetween(decoy, repo.get(decoy.file) as TreeFile, mutation.apply()),
      plausibility: mutation.plausibility,
    }));
}

/** Collects the files of the tests that the job has `costs` for. The answer is undefined if the plugin gave none. */
async function runPlugin<Job extends { costs: object }>({ trial, settings }: Bug, tree: Tree, job: Job) {
  const { setup } = settings;
  const plugin = new Map(readTree(packagePath("images/traps"))).set("job.json", textFile(JSON.stringify(job)));
  const paths = filesOf(Object.keys(job.costs), settings);
  const args = [...setup.tests.args, "-p", `${PLUGIN}.main`, "--assert=plain"];
  await trial.run(withChanges(tree, placedIn(PLUGIN, plugin)), {
    ...settings,
    setup: { ...setup, tests: { ...setup.tests, args } },
    paths,
  });
  const answer = await trial.read(`${PLUGIN}/answer.json`, MOST_BYTES);
  return answer?.length ? (JSON.parse(answer.toString()) as unknown) : undefined;
}
