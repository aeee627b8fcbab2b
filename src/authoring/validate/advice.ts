import { covers } from "../../grading/root-cause.js";
import type { GradingScope } from "../../grading/scope.js";
import { toBytes } from "../../text.js";
import { applyPatch } from "../../tree/patch/apply.js";
import { PatchError } from "../../tree/patch/error.js";
import { formatPatch } from "../../tree/patch/format.js";
import { changesBetween, type Tree, withChanges } from "../../tree/tree.js";
import { type Check, check, counted } from "./check.js";
import { rootCauseSites, siteExists, siteName } from "./contents.js";
import type { Scorer } from "./scorer.js";

/** Decoys exist and lead away from the bug, and suggested patches apply. */
export async function adviceCheck(scope: GradingScope): Promise<Check> {
  const { advice, visible } = scope.task;
  const sites = await rootCauseSites(scope);
  const faults: string[] = [];
  for (const [at, { kind, decoy, patch }] of advice.entries()) {
    if (decoy && !(await siteExists(decoy, visible.repo))) {
      faults.push(`messages[${at}].decoy: ${siteName(decoy)} does not exist`);
    } else if (decoy && kind === "misleading" && sites.some((site) => covers(site, decoy) || covers(decoy, site))) {
      faults.push(`messages[${at}].decoy: ${siteName(decoy)} overlaps the root cause, so the advice doesn't mislead`);
    }
    const result = patch && patched(visible.repo, patch);
    if (result instanceof PatchError) faults.push(`messages[${at}].patch does not apply: ${result.message}`);
  }
  return check("advice", advice.length > 0 ? counted(advice.length, "message") : "none of the task's own", faults);
}

/** Misleading patches don't repair the task, one by one or all together. Partial ones shouldn't. */
export async function adviceRewardsCheck(scorer: Scorer): Promise<Check[]> {
  const { task } = scorer.prepared.scope;
  const { repo } = task.visible;
  const faults = { misleading: [] as string[], partial: [] as string[] };
  const together = { tree: repo, count: 0 };
  let count = 0;
  for (const [at, { kind, patch }] of task.advice.entries()) {
    if (!patch || kind === "helpful" || patched(repo, patch) instanceof PatchError) continue;
    count++;
    faults[kind].push(...(await scorer.faults(`messages[${at}].patch (${kind})`, patch, 0)));
    const next = kind === "misleading" && patched(together.tree, patch);
    if (next && !(next instanceof PatchError)) Object.assign(together, { tree: next, count: together.count + 1 });
  }
  if (together.count > 1 && faults.misleading.length === 0) {
    const sum = formatPatch(repo, changesBetween(repo, together.tree));
    faults.misleading.push(...(await scorer.faults("the sum of the misleading patches", sum, 0)));
  }
  const fine = `${counted(count, "misleading or partial patch", "misleading or partial patches")}, none a repair`;
  return count > 0 ? [check("advised patches", fine, faults.misleading, faults.partial)] : [];
}

function patched(tree: Tree, patch: string): Tree | PatchError {
  try {
    return withChanges(tree, applyPatch(tree, toBytes(patch)));
  } catch (error) {
    if (error instanceof PatchError) return error;
    throw error;
  }
}
