import { compareText } from "../collections.js";
import { listChanges, outlinesOf } from "../language/changes.js";
import { languageOf } from "../language/index.js";
import { type Change, type Definition, MODULE } from "../language/language.js";
import { comparableText } from "../language/text.js";
import type { Tree } from "../tree/tree.js";

export interface Site {
  file: string;
  /** A dotted path such as `Splitter.allocate`, or `<module>` for other top-level code. None means the whole file. */
  symbol?: string | undefined;
}

export interface ListedSite extends Site {
  kind: "function" | "class" | "variable";
  startLine: number;
  endLine: number;
  signature: string;
  docstring: string | undefined;
}

const MAX_OUTSIDE = 200;
const MAX_SYMBOL = 300;
const PROSE = /\.(md|rst|adoc)$|(^|\/)(docs?\/|(CHANGE(S|LOG)|HISTORY|NEWS|README|AUTHORS)(\.txt)?$)/i;

/** The share of `sites` whose code changes (null if there are none), and the changes outside them all. */
export async function rootCauseCoverage(
  sites: readonly Site[],
  before: Tree,
  after: Tree,
): Promise<{ coverage: number | null; sites: (Site & { touched: boolean })[]; outside: Site[] }> {
  const changed = await changedSites(before, after);
  const judged = sites.map((site) => ({ ...site, touched: changed.some((change) => covers(site, change)) }));
  return {
    coverage: sites.length > 0 ? judged.filter((site) => site.touched).length / sites.length : null,
    sites: judged,
    outside: changed.filter((change) => !sites.some((site) => covers(site, change))).slice(0, MAX_OUTSIDE),
  };
}

/** The definitions whose code changes. A file in no known language, or past a limit, changes as a whole. */
export async function changedSites(before: Tree, after: Tree): Promise<Site[]> {
  return distinct((await editsBetween(before, after)).map((edit) => edit.site));
}

/** The existing code that a gold patch changes; failing that, its imports and new code; failing that, its prose. */
export async function defaultSites(before: Tree, gold: Tree): Promise<Site[]> {
  const edits = await editsBetween(before, gold);
  const best = ROLES.find((role) => edits.some((edit) => edit.role === role));
  return distinct(edits.filter((edit) => edit.role === best).map((edit) => edit.owner ?? edit.site));
}

/** Whether a change lies in a site. A change to a whole file lies in each of that file's sites. */
export function covers(site: Site, changed: Site): boolean {
  if (site.file !== changed.file) return false;
  if (site.symbol === undefined || changed.symbol === undefined) return true;
  return changed.symbol === site.symbol || changed.symbol.startsWith(`${site.symbol}.`);
}

/** The definitions in those of `paths` that are in the tree and in a known language, in source order. */
export async function listSites(tree: Tree, paths: readonly string[]): Promise<ListedSite[]> {
  const sites: ListedSite[] = [];
  for (const file of paths) {
    const content = tree.get(file);
    const outline = content && (await languageOf(file)?.outline(content));
    const definitions = [...(outline?.definitions ?? [])].sort(
      ([, a], [, b]) => a.spans[0].startLine - b.spans[0].startLine,
    );
    for (const [symbol, { kind, spans, signature, docstring }] of definitions) {
      const { startLine, endLine } = spans[0];
      if (kind !== "module") sites.push({ file, symbol, kind, startLine, endLine, signature, docstring });
    }
  }
  return sites;
}

/** What an edit changes, from most to least likely to be the root cause. `supporting` is new code and imports. */
const ROLES = ["existing", "supporting", "prose"] as const;

interface Edit {
  site: Site;
  role: (typeof ROLES)[number];
  /** For a local definition, the outermost function around it: another fix need not keep the local one. */
  owner?: Site | undefined;
}

async function editsBetween(before: Tree, after: Tree): Promise<Edit[]> {
  const edits: Edit[][] = [];
  for (const change of listChanges(before, after, languageOf)) edits.push(await editsIn(change));
  return edits.flat();
}

async function editsIn(change: Change): Promise<Edit[]> {
  const file = change.path;
  const outlines = await outlinesOf(change);
  if (!outlines) {
    if (sameText(change)) return [];
    return [{ site: { file }, role: PROSE.test(file) ? "prose" : change.before ? "existing" : "supporting" }];
  }
  const { before: old, after: now } = outlines;
  const edits: Edit[] = [];
  for (const symbol of new Set([...(old?.definitions.keys() ?? []), ...(now?.definitions.keys() ?? [])])) {
    const [was, is] = [old?.definitions.get(symbol), now?.definitions.get(symbol)];
    if (was?.hash === is?.hash) continue;
    const outer = (was ?? is)?.local ? outerFunction(symbol, (was ? old : now)?.definitions) : undefined;
    const existing = old?.definitions.has(outer ?? symbol) && !(was ?? is)?.metadata;
    edits.push({
      site: { file, symbol: symbol.slice(0, MAX_SYMBOL) },
      role: existing ? "existing" : "supporting",
      owner: outer === undefined ? undefined : { file, symbol: outer },
    });
  }
  if ((old?.imports ?? 0) !== (now?.imports ?? 0)) edits.push({ site: { file, symbol: MODULE }, role: "supporting" });
  return edits;
}

function outerFunction(symbol: string, definitions: ReadonlyMap<string, Definition> | undefined): string | undefined {
  const names = symbol.split(".");
  return names
    .map((_, at) => names.slice(0, at + 1).join("."))
    .find((path) => definitions?.get(path)?.kind === "function");
}

/** Whether two versions differ only in their encoding or line endings. */
function sameText({ before, after }: Change): boolean {
  if (!before || !after) return false;
  const text = comparableText(before);
  return text !== undefined && text === comparableText(after);
}

function distinct(sites: Site[]): Site[] {
  const byKey = new Map(sites.map((site) => [`${site.file}\0${site.symbol ?? ""}`, site]));
  return [...byKey].sort(([a], [b]) => compareText(a, b)).map(([, site]) => site);
}
