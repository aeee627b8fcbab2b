import { z } from "zod";
import { complete, RequestRejected } from "../../model/complete.js";
import { toBytes, toText } from "../../text.js";
import type { Changes, TreeFile } from "../../tree/tree.js";
import type { Site } from "../project/reach.js";
import { definitionsOf, depthWeight, functionsChanged, siteKey, testsThatRun, type Weighted } from "./candidate.js";
import type { Codebase } from "./codebase.js";
import type { Journal } from "./journal.js";

const LEAST_LINES = 4;
const MOST_LINES = 200;
/** So that a function's one bug from a model is likely to come before all of its mutations. */
const PREFERENCE = 3;

const INSTRUCTIONS = `You make bugs for a benchmark of code repair. You are given one function of a healthy project.
Rewrite it with one bug that its author could have written by mistake. It should give a wrong value for some inputs, stay
right for the most common ones, and neither crash nor hang. Keep the signature, the docstring, the messages of errors and
the indentation. Add no comment, and leave none that gives the change away. Reply with the whole function in one code block.`;

export interface BugWriter {
  model: string;
  seed: number;
  journal: Journal;
  signal: AbortSignal;
}

/** One for each documented function of a fair size. The model is asked only when a candidate's turn comes. */
export async function modelCandidates(codebase: Codebase, writer: BugWriter): Promise<Weighted[]> {
  const { tree, reach, docs } = codebase;
  const reached = [...reach.values()].flatMap(({ functions }) => functions);
  const sites = new Map(reached.map(({ file, symbol }) => [siteKey({ file, symbol }), { file, symbol }]));
  const candidates: Weighted[] = [];
  for (const [key, site] of sites) {
    const span = (await definitionsOf(tree, site.file))?.get(site.symbol)?.spans.at(-1);
    const length = span ? span.endLine - span.startLine + 1 : 0;
    if (!span || length < LEAST_LINES || length > MOST_LINES || !docs.isDocumented(site)) continue;
    const tests = testsThatRun(codebase, [site]);
    candidates.push({
      key: `model ${key}`,
      origin: "model",
      kinds: [writer.model],
      sites: [site],
      tests,
      changes: () => rewritten(codebase, writer, site, span),
      weight: PREFERENCE * depthWeight(reach, tests, [site]),
    });
  }
  return candidates;
}

/** Undefined unless the reply changes this function's code, and nothing else. */
async function rewritten(
  { tree, revision }: Codebase,
  { model, seed, journal, signal }: BugWriter,
  site: Site,
  { startLine, endLine }: { startLine: number; endLine: number },
): Promise<Changes | undefined> {
  const { mode, content } = tree.get(site.file) as TreeFile;
  const lines = toText(content).split(/(?<=\n)/);
  const original = lines.slice(startLine - 1, endLine).join("");
  const prompt = `${site.symbol}, in ${site.file} of ${revision.repository}:\n\n\`\`\`\n${original}\`\`\``;
  const reply = await journal.remember(`reply ${siteKey(site)}`, z.string(), () =>
    complete(model, { system: INSTRUCTIONS, prompt, seed, signal }).then(
      ({ text }) => text,
      (error) => (error instanceof RequestRejected ? "" : Promise.reject(error)),
    ),
  );
  const code = /^```\w*\r?\n(.*\n)```/ms.exec(reply)?.[1];
  if (!code) return undefined;
  const withEndings = code.replace(/\r?\n/g, original.includes("\r\n") ? "\r\n" : "\n");
  lines.splice(startLine - 1, endLine - startLine + 1, withEndings);
  const changes = new Map([[site.file, { mode, content: toBytes(lines.join("")) }]]);
  const changed = await functionsChanged(tree, changes);
  return changed?.every((each) => siteKey(each) === siteKey(site)) ? changes : undefined;
}
