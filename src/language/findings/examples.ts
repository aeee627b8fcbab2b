import { posix } from "node:path";
import { MB } from "../../limits.js";
import type { Tree, TreeFile } from "../../tree/tree.js";
import { sharedCache } from "../cache.js";
import { literalsIn, type Node } from "../syntax/node.js";
import type { Parse } from "../syntax/parse.js";
import { chooseTests } from "./choose-tests.js";

const MAX_SHARED = 200;
const MIN_EXCERPT = 6;

/** The literals and names in the public tests, which an agent can see and so can copy into the source. */
export interface Examples {
  /** Whether one test holds all of these literals: whole, as a number inside a string, or as a long excerpt of one. */
  together(literals: readonly string[]): boolean;
  /** Whether this is the name of a test or of a test file. */
  isTestName(name: string): boolean;
}

/**
 * Reads no file, and says yes wherever the real tests could. The detectors report no less for a yes, so if they find
 * nothing with this, they would find nothing with the real tests.
 */
export function assumeExamples(paths: readonly string[]): Examples {
  const fileNames = new Set(paths.map((path) => posix.basename(path)));
  return { together: () => true, isTestName: (name) => fileNames.has(name) || /^[tT]est\S+$/.test(name) };
}

/** `sought` holds the literals that will be asked about. It decides which files of a large suite are parsed. */
export async function readExamples(
  tree: Tree,
  paths: readonly string[],
  sought: readonly string[],
  indexerOf: (path: string) => TestIndexer | undefined,
): Promise<Examples> {
  const indexes: TestIndex[] = [];
  for (const path of await chooseTests(tree, paths.filter(indexerOf), sought)) {
    const index = await indexerOf(path)?.(tree.get(path) as TreeFile);
    if (index) indexes.push(index);
  }
  const examples = indexes.flatMap((index) => index.examples);
  const fileNames = new Set(paths.map((path) => posix.basename(path)));

  const known = new Map<string, Set<Example>>();
  const holding = (literal: string): Set<Example> => {
    const isExcerpt = literal.length >= MIN_EXCERPT && /[^\p{L}_]/u.test(literal);
    const holds = ({ literals, text }: Example): boolean =>
      literals.has(literal) || (isExcerpt && text.includes(literal));
    const found = known.get(literal) ?? new Set(examples.filter(holds));
    known.set(literal, found);
    return found;
  };
  return {
    together: ([first = "", ...rest]) =>
      [...holding(first)].some((example) => rest.every((literal) => holding(literal).has(example))),
    isTestName: (name) => fileNames.has(name) || indexes.some((index) => index.names.has(name)),
  };
}

/** The literals of one test, as a set and joined into one text. */
interface Example {
  literals: ReadonlySet<string>;
  text: string;
}

interface TestIndex {
  names: ReadonlySet<string>;
  examples: Example[];
}

/** A test file in two parts: its tests, and the constants and fixtures that any of them may draw on. */
export interface TestFileParts {
  /** `name` is given where the language makes it a name in the code, by which source could look for the test. */
  tests: { node: Node; name?: string }[];
  shared: Node[];
}

export type TestIndexer = (file: TreeFile) => Promise<TestIndex | undefined>;

const cached = sharedCache<TestIndex>({
  maxBytes: 8 * MB,
  bytesOf: ({ examples }) =>
    examples.reduce((sum, { literals, text }) => sum + 400 + 60 * literals.size + 2 * text.length, 0),
});

export function testIndexer(parse: Parse, partsOf: (root: Node) => TestFileParts): TestIndexer {
  return cached(async (file) => {
    const root = await parse(file);
    if (!root) return undefined;
    const { tests, shared } = partsOf(root);
    const literals = shared.flatMap(literalsIn);
    // Where the shared literals are few, they count as part of each test.
    const common = literals.length > MAX_SHARED ? [] : literals;
    return {
      names: new Set(tests.flatMap(({ name }) => name ?? [])),
      examples: [literals, ...tests.map(({ node }) => [...literalsIn(node), ...common])].map(exampleOf),
    };
  });
}

function exampleOf(literals: string[]): Example {
  const text = literals.join("\0");
  const numbers = text.match(/\d+/g)?.map((digits) => digits.replace(/^0+(?=\d)/, "")) ?? [];
  return { literals: new Set([...literals, ...numbers]), text };
}
