import { applyPatch, structuredPatch } from "diff";
import { toBytes, toText } from "../../text.js";
import type { Changes, TreeFile } from "../../tree/tree.js";
import type { PastCommit } from "../project/git.js";
import { depthWeight, functionsChanged, testsThatRun, type Weighted } from "./candidate.js";
import type { Codebase } from "./codebase.js";

const FIX = "fix|bug|correct|handle";
const MOST_COMMITS = 300;
const MOST_FILES = 2;
const MOST_LINES = 30;
/** A bug that someone really wrote is worth many mutations. */
const PREFERENCE = 10;

/** The small fixes in the project's history that can still be undone, and that lie in documented functions. */
export async function pastFixCandidates(codebase: Codebase): Promise<Weighted[]> {
  const { revision, tree, reach, docs } = codebase;
  const candidates: Weighted[] = [];
  for (const commit of await revision.history(FIX, MOST_COMMITS)) {
    const changes = await undo(codebase, commit);
    const sites = changes && (await functionsChanged(tree, changes));
    if (!sites?.every((site) => docs.isDocumented(site))) continue;
    const tests = testsThatRun(codebase, sites);
    candidates.push({
      key: commit.id,
      origin: "past_fix",
      kinds: [commit.id],
      sites,
      tests,
      changes: async () => changes,
      weight: PREFERENCE * depthWeight(reach, tests, sites),
    });
  }
  return candidates;
}

/** Undefined unless each line that the commit wrote is still there, between the same neighbours. */
async function undo({ revision, tree, project }: Codebase, commit: PastCommit): Promise<Changes | undefined> {
  const files = commit.files.filter(({ path }) => tree.has(path) && project.isSourceCode(path));
  if (files.length === 0 || files.length > MOST_FILES) return undefined;
  const changes = new Map<string, TreeFile>();
  for (const { path, before, after } of files) {
    const [old, fixed] = await Promise.all([revision.blob(before), revision.blob(after)]);
    const now = tree.get(path) as TreeFile;
    const options = { context: 2, maxEditLength: MOST_LINES };
    const patch = old && fixed && structuredPatch(path, path, toText(fixed), toText(old), "", "", options);
    const undone = patch && applyPatch(toText(now.content), patch);
    if (!undone) return undefined;
    changes.set(path, { mode: now.mode, content: toBytes(undone) });
  }
  return changes;
}
