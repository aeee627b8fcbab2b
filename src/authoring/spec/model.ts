import { subtract } from "../../collections.js";
import { InputError } from "../../errors.js";
import { languageOf } from "../../language/index.js";
import { complete, RequestRejected } from "../../model/complete.js";
import { isBinary } from "../../tree/patch/format.js";
import { changesBetween, type Tree } from "../../tree/tree.js";
import { textOf } from "../project/paths.js";
import { type DraftedSpec, fitting, sourceOf } from "./draft.js";
import { excerpts } from "./excerpts.js";
import { chooseMaterial, type Sources } from "./material.js";

const SIGNATURE_BYTES = 4000;
const DOC_BYTES = 16_000;
const TEST_BYTES = 24_000;
const DATA_BYTES = 8000;

const instructions = (
  language: string,
) => `You write the specification of a ${language} project for an engineer who must bring its code in line with it.
You are given part of its public API and documentation, and some of its tests. The engineer may not see those tests, so the
specification must settle all that they check: state each rule in general terms, with exact names, messages and formats
where a test relies on them. Describe the intended behaviour only. Don't mention the tests, quote their code, name them or
reuse their example values, and don't guess at what is wrong with the code. Where the documentation and a test disagree,
the test is right. Reply with the specification alone, in Markdown, in at most 900 words.`;

/** Has a model write the spec, from the deciding tests and the docs that a draft would quote. */
export async function modelSpec(
  model: string,
  language: string,
  sources: Sources,
  signal: AbortSignal,
): Promise<DraftedSpec> {
  const material = await chooseMaterial(sources);
  const used = material.usages.flatMap(({ entries }) => entries.filter(({ isPublic }) => isPublic));
  const signatures = [
    ...new Set([...material.subjects, ...used].map(({ symbol, signature }) => `- ${symbol}: \`${signature}\`\n`)),
  ];
  const share = Math.max(TEST_BYTES / 8, TEST_BYTES / material.usages.length - 200);
  const tests = material.usages.map(({ test }) => {
    const text = shortened(`${test.own}\n\n${test.helpers}\n\n${test.fixtures}`.trimEnd(), share);
    return `<test file=${JSON.stringify(test.file)}>\n${text}\n</test>\n`;
  });
  const prompt = [
    `# The public API of ${sources.repository}\n\n${fitting(signatures.sort(), SIGNATURE_BYTES)}`,
    `# Its documentation\n\n${excerpts(material, DOC_BYTES).text}`,
    `# Its tests\n\n${fitting(tests, TEST_BYTES)}${fitting(hiddenData(sources), DATA_BYTES)}`,
  ].join("\n");
  const { text } = await complete(model, { system: instructions(language), prompt, signal }).catch((error) => {
    throw error instanceof RequestRejected ? new InputError(`${model} wrote no spec: ${error.message}`) : error;
  });
  const spec = text.trim().replace(/^```(?:markdown|md)\n(.*)\n```$/s, "$1");
  if (!spec) throw new InputError(`${model} wrote no spec: its reply is empty`);
  return { text: `${spec}\n`, metadata: { spec_source: sourceOf(material.passages) } };
}

/** The lines of test data, such as snapshots and tables of cases, that the agent doesn't see. */
function hiddenData({ tree, tests }: Sources): string[] {
  return [...changesBetween(tree, tests.tree)].flatMap(([path, file]) => {
    if (!file || languageOf(path) || isBinary(file.content)) return [];
    const linesOf = (version: Tree) => textOf(version, path).split("\n");
    const added = subtract(linesOf(tests.tree), linesOf(tree), (line) => line).join("\n");
    return `<data file=${JSON.stringify(path)}>\n${shortened(added, DATA_BYTES / 3)}\n</data>\n`;
  });
}

/** Cuts out the middle, since a new case is most often added at the end. */
function shortened(text: string, bytes: number): string {
  const whole = Buffer.from(text);
  const half = Math.floor(bytes / 2);
  return whole.length <= bytes ? text : `${whole.subarray(0, half)}\n[...]\n${whole.subarray(-half)}`;
}
