import { InputError } from "../../errors.js";
import { type ListedSite, listSites } from "../../grading/root-cause.js";
import { complete, RequestRejected } from "../../model/complete.js";
import type { Tree } from "../../tree/tree.js";
import type { Project } from "../project/ecosystem.js";
import { textOf } from "../project/paths.js";

/** All that a spec is drafted from. The fix, and the commit's message and docs, have no place in it. */
export interface Sources {
  repository: string;
  language: string;
  project: Pick<Project, "importClosure" | "isSourceCode" | "isPublic">;
  /** The tree before the fix, with the tests laid in. */
  tree: Tree;
  /** The most telling first. */
  tests: readonly string[];
}

const API_CHARS = 40_000;
const TEST_CHARS = 120_000;

const instructions = (
  language: string,
) => `You write the specification of a ${language} project for an engineer who must bring its code in line with it.
You are given its public API and its tests. The engineer may not see those tests, so the specification must settle all
that they check: state each rule in general terms, with exact names, messages and formats where a test relies on them.
Describe the intended behaviour only. Don't mention the tests, quote their code, name them or reuse their example values,
and don't guess at what is wrong with the code. Where a docstring and a test disagree, the test is right.
Reply with the specification alone, in Markdown.`;

/** A plain listing, for an author to turn into a spec. */
export async function outlineSpec(sources: Sources): Promise<string> {
  const summary = (docstring: string) => (docstring.split(/\n\s*\n/)[0] as string).replace(/\s+/g, " ");
  const api = await describeApi(sources, ({ signature, symbol, docstring }) => {
    const indent = "  ".repeat(symbol?.split(".").slice(1).length ?? 0);
    return `${indent}- \`${signature}\`${docstring ? `: ${summary(docstring)}` : ""}`;
  });
  const intro =
    "This is a draft outline of the public API. The code must behave as its documentation and tests describe.";
  return `# ${sources.repository}\n\n${intro}\n\n${api}`.trimEnd().concat("\n");
}

/** `old` is the tree with the tests as they were, so that what is new in a long file is never the part that is cut. */
export async function modelSpec(model: string, sources: Sources, old: Tree, signal: AbortSignal): Promise<string> {
  const api = await describeApi(
    sources,
    ({ symbol, signature, docstring }) => `### ${symbol}\n\`${signature}\`\n${docstring ?? ""}\n`,
  );
  const files = sources.tests.map((path) => {
    const text = excerpt(textOf(sources.tree, path), textOf(old, path));
    return `<file path=${JSON.stringify(path)}>\n${text}</file>\n`;
  });
  const prompt = `# The public API of ${sources.repository}\n\n${api}\n# Its tests\n\n${fitting(files, TEST_CHARS)}`;
  const { text } = await complete(model, { system: instructions(sources.language), prompt, signal }).catch((error) => {
    throw error instanceof RequestRejected ? new InputError(`${model} wrote no spec: ${error.message}`) : error;
  });
  const spec = text.trim().replace(/^```(?:markdown|md)\n(.*)\n```$/s, "$1");
  if (!spec) throw new InputError(`${model} wrote no spec: its reply is empty`);
  return `${spec}\n`;
}

/** The modules that the tests import, nearest first. Which modules the fix changes has no bearing on it. */
async function describeApi(sources: Sources, describe: (site: ListedSite) => string): Promise<string> {
  const { tree, tests, project } = sources;
  const isSource = (path: string) => project.isSourceCode(path);
  const imported = [...project.importClosure(tree, tests)].filter(isSource);
  const modules = imported.length > 0 ? imported : [...tree.keys()].filter(isSource);
  const entries: string[] = [];
  for (const file of modules) {
    const sites = await listSites(tree, [file]);
    const functions = sites.filter((site) => site.kind === "function");
    const shown = sites.filter(
      ({ symbol = "", kind }) =>
        kind !== "variable" &&
        symbol.split(".").every((name) => project.isPublic(name)) &&
        !functions.some((outer) => symbol.startsWith(`${outer.symbol}.`)),
    );
    if (shown.length > 0) entries.push(`## ${file}\n\n`, ...shown.map((site) => `${describe(site)}\n`), "\n");
  }
  return fitting(entries, API_CHARS);
}

/** All of a short file. Of a long one, its beginning and the surroundings of each new line. */
function excerpt(text: string, old: string): string {
  if (text.length < TEST_CHARS / 4) return text;
  const known = new Set(old.split("\n"));
  const lines = text.split("\n");
  const near = (at: number) => lines.slice(Math.max(0, at - 30), at + 30).some((line) => !known.has(line));
  const shown = lines.map((line, at) => (at < 60 || near(at) ? `${line}\n` : "\0"));
  return `${shown
    .join("")
    .replace(/\0+/g, "[...]\n")
    .slice(0, TEST_CHARS / 2)}\n`;
}

function fitting(parts: readonly string[], limit: number): string {
  let text = "";
  for (const part of parts) {
    if (text.length + part.length > limit) return `${text}\n[The rest is left out.]\n`;
    text += part;
  }
  return text;
}
