import { posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { groupBy } from "../collections.js";
import { shuffled } from "../language/hash.js";
import { languageOf } from "../language/index.js";
import { KB } from "../limits.js";
import { runnerOf } from "../testing/runners.js";
import { testFiles } from "../testing/test-files.js";
import { matcher } from "../tree/globs.js";
import { ancestorsOf } from "../tree/tree.js";
import type { Material } from "./symbols.js";

const MAX_TEST_FILES = 20;
const MAX_TEST_BYTES = 64 * KB;
/** When more source files than this have one name, such as `index`, a test that uses the name singles out none. */
const MAX_NAMESAKES = 3;

/** What a sample of the public tests mentions. */
export interface TestMentions {
  /** The names that they call. */
  calls: Set<string>;
  /** Each word in their text and file names, and each two words that a dot or slash joins, written as `a/b`. */
  words: Set<string>;
}

/** Reads the start of a few public test files. The seed chooses which, if there are more. */
export async function readTestMentions({ repo, tests }: Material, seed: number): Promise<TestMentions> {
  const mentions: TestMentions = { calls: new Set(), words: new Set() };
  for (const path of shuffled(testFiles({ tests }, repo, tests.public), seed).slice(0, MAX_TEST_FILES)) {
    await setImmediate();
    const text = repo.get(path)?.content.toString("utf8", 0, MAX_TEST_BYTES) ?? "";
    addMentions(mentions, text);
    for (const word of posix.parse(path).name.split(/[._-]/)) mentions.words.add(word);
  }
  return mentions;
}

export function addMentions(mentions: TestMentions, text: string): void {
  for (const [, word = "", next, call] of text.matchAll(/(\w+)(?=[./](\w+)|(\()|)/g)) {
    mentions.words.add(word);
    if (next) mentions.words.add(`${word}/${next}`);
    if (call) mentions.calls.add(word);
  }
}

/**
 * The paths of the editable library source, in three groups: the files that are named together with their folder, as an
 * import does, those that are named alone, and the rest. The seed orders each group. No file is read.
 */
export function rankSourceFiles(material: Material, { words }: TestMentions, seed: number): string[][] {
  const paths = shuffled(sourceFiles(material), seed);
  const nameOf = (path: string) => posix.parse(path).name;
  const namesakes = groupBy(paths, nameOf);
  const groups = groupBy(paths, (path) => {
    const name = nameOf(path);
    if (words.has(`${posix.basename(posix.dirname(path))}/${name}`)) return "imported";
    return words.has(name) && (namesakes.get(name)?.length ?? 0) <= MAX_NAMESAKES ? "named" : "other";
  });
  return (["imported", "named", "other"] as const).map((group) => groups.get(group) ?? []);
}

function sourceFiles({ repo, tests, editable }: Material): string[] {
  const isEditable = editable ? matcher(editable) : () => true;
  const { testsBesideSource } = runnerOf({ tests }).conventions;
  const listed = new Set(testsBesideSource ? testFiles({ tests }, repo, tests.public) : tests.public);
  return [...repo.keys()].filter((path) => {
    const language = languageOf(path);
    if (!language || language.isTest(path) || language.isAuxiliary(path)) return false;
    return !["", ...ancestorsOf(path), path].some((each) => listed.has(each)) && isEditable(path);
  });
}
