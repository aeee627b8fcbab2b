import { defaultSites, listSites, rootCauseCoverage, type Site } from "../../grading/root-cause.js";
import type { GradingScope } from "../../grading/scope.js";
import { MODULE } from "../../language/language.js";
import { hasDraftSpec } from "../../run/plan.js";
import type { Task } from "../../task/task.js";
import { sameFile, type Tree } from "../../tree/tree.js";
import { type Check, check, counted, listed } from "./check.js";

/** What can be told from the task's files alone. */
export async function contentChecks(scope: GradingScope): Promise<Check[]> {
  return [specCheck(scope.task), hiddenSuiteCheck(scope.task), goldCheck(scope), await rootCauseCheck(scope)];
}

export async function rootCauseSites({ task, goldTree }: GradingScope): Promise<readonly Site[]> {
  return task.hidden.rootCause ?? defaultSites(task.visible.repo, goldTree);
}

export async function siteExists({ file, symbol }: Site, tree: Tree): Promise<boolean> {
  if (!tree.has(file)) return false;
  if (symbol === undefined || symbol === MODULE) return true;
  return (await listSites(tree, [file])).some((site) => site.symbol === symbol);
}

export function siteName({ file, symbol }: Site): string {
  return symbol ? `${symbol} in ${file}` : file;
}

function specCheck(task: Task): Check {
  const words = task.visible.spec.match(/\S+/g)?.length ?? 0;
  const draft = "spec.md is a draft: finish it, then remove metadata.draft_spec";
  return check("spec", counted(words, "word"), words ? [] : ["spec.md is empty"], hasDraftSpec(task) ? [draft] : []);
}

function hiddenSuiteCheck({ visible, hidden }: Task): Check {
  const unseen = [...hidden.overlay].filter(([path, file]) => !sameFile(file, visible.repo.get(path)));
  const none = "there is none, so the reward rests on tests that the agent can read";
  return check("hidden suite", counted(unseen.length, "file"), [], unseen.length > 0 ? [] : [none]);
}

function goldCheck(scope: GradingScope): Check {
  const graded = scope.graded(scope.gold);
  const dropped = [...scope.gold.keys()].filter((path) => !graded.has(path));
  return check(
    "gold patch",
    `changes ${listed([...graded.keys()])}`,
    graded.size > 0 ? [] : ["it changes no file that is graded"],
    dropped.length > 0 ? [`its changes to ${listed(dropped)} don't count: frozen, or not editable`] : [],
  );
}

async function rootCauseCheck(scope: GradingScope): Promise<Check> {
  const { repo } = scope.task.visible;
  const { sites } = await rootCauseCoverage(await rootCauseSites(scope), repo, scope.goldTree);
  const faults: string[] = [];
  const doubts = sites.length > 0 ? [] : ["the gold patch changes no code, so coverage can't be measured"];
  for (const site of scope.task.hidden.rootCause ? sites : []) {
    const exists = (await siteExists(site, repo)) || (await siteExists(site, scope.goldTree));
    if (!exists) faults.push(`${siteName(site)} does not exist, with the gold patch or without`);
    else if (!site.touched) doubts.push(`the gold patch does not change ${siteName(site)}`);
  }
  return check("root cause", listed(sites.map(siteName)), faults, doubts);
}
