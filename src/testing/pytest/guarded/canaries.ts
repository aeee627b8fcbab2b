import { isUtf8 } from "node:buffer";
import { groupBy } from "../../../collections.js";
import { undecorated } from "../../../language/python/syntax/definitions.js";
import { field, type Node, nameOf } from "../../../language/python/syntax/node.js";
import { isPython, parsePython } from "../../../language/python/syntax/parse.js";
import { decodeText } from "../../../language/text.js";
import { sha256 } from "../../../tree/hash.js";
import type { Changes, Tree, TreeFile } from "../../../tree/tree.js";
import { canaryText } from "./mutate-assertion.js";

/** A copy of a real test that expects a wrong answer. Only the host knows which tests these are. */
export interface Canary {
  file: string;
  /** The class of the real test, or "". */
  owner: string;
  original: string;
  /** Where the real test starts. */
  line: number;
  name: string;
  /** The copy, without the indentation of its first line. */
  text: string;
  /** The line that it follows. */
  after: number;
}

interface RealTest {
  file: string;
  owner: string;
  /** With its decorators. */
  node: Node;
  /** The test itself, and the definitions that follow it in its class or module. */
  onward: Node[];
}

/** A number below `bound` that depends on the purpose and on the seed. */
type Draw = (purpose: string, bound: number) => number;

const MOST_HIDDEN = 16;
const MOST_PUBLIC = 4;
const NAME_TRIES = 40;
/** For suites whose own names are too few to combine. */
const SPARE_WORDS = ["again", "empty", "large", "mixed", "order", "twice", "values", "when_given", "with_default"];

/**
 * Picks tests to copy, mostly hidden ones, and a name and a place for each copy. The seed depends on the hidden files:
 * an agent can't foresee the choice, and every grading of a task makes the one that the gold run has tried.
 */
export async function chooseCanaries(modules: Tree, hidden: Tree, tree: Tree, seed: string): Promise<Canary[]> {
  const draw: Draw = (purpose, bound) => Number.parseInt(sha256(`${seed}\0${purpose}`).slice(0, 12), 16) % bound;
  const tests = (await Promise.all([...modules].map(([path, file]) => testsIn(path, file)))).flat();
  const names = tests.map(({ node }) => nameOf(undecorated(node)).split("_"));
  const taken = namesIn(tree);
  const room = { hidden: MOST_HIDDEN, public: hidden.size > 0 ? MOST_PUBLIC : MOST_HIDDEN };
  const canaries: Canary[] = [];
  const shuffled = tests
    .map((test) => ({ test, key: `${test.file}:${test.node.line}` }))
    .map((each) => ({ ...each, rank: draw(each.key, 2 ** 40) }))
    .sort((a, b) => a.rank - b.rank);
  for (const { test, key } of shuffled) {
    const side = hidden.has(test.file) ? "hidden" : "public";
    if (room[side] === 0) continue;
    const own: Draw = (purpose, bound) => draw(`${key}:${purpose}`, bound);
    const original = nameOf(undecorated(test.node));
    // A copy runs after its original, so that the real test is still the first to meet any state. unittest goes by name.
    const name = inventName(names, own, (each) => !taken.has(each) && (!test.owner || each > original));
    const text = name && canaryText(test.node, name, own("value", 90) + 7);
    if (!name || !text) continue;
    const after = (test.onward[own("place", test.onward.length)] as Node).endLine;
    canaries.push({ file: test.file, owner: test.owner, original, line: test.node.line, name, text, after });
    taken.add(name);
    room[side]--;
  }
  return canaries;
}

/** The test files that change, with the copies in them. */
export function withCanaries(tree: Tree, canaries: readonly Canary[]): Changes {
  const changes = new Map<string, TreeFile>();
  for (const [path, own] of groupBy(canaries, ({ file }) => file)) {
    const { mode, content } = tree.get(path) as TreeFile;
    const lines = decodeText(content).split("\n");
    const edited = [...lines];
    for (const { line, after, text } of own) {
      const indent = /^\s*/.exec(lines[line - 1] ?? "")?.[0] ?? "";
      edited[after - 1] += `\n\n${indent ? "" : "\n"}${indent}${text}`;
    }
    changes.set(path, { mode, content: Buffer.from(edited.join("\n")) });
  }
  return changes;
}

async function testsIn(file: string, content: TreeFile): Promise<RealTest[]> {
  const root = isUtf8(content.content) ? await parsePython(content) : undefined;
  const within = (scope: Node | undefined, owner: string): RealTest[] => {
    const definitions = scope?.children.filter((node) => node.type.endsWith("_definition")) ?? [];
    const byName = groupBy(definitions, (node) => nameOf(undecorated(node)));
    return definitions.flatMap((node, index) => {
      const definition = undecorated(node);
      const name = nameOf(definition);
      // Of two definitions with one name, only the last is a test.
      if (byName.get(name)?.at(-1) !== node) return [];
      if (definition.type === "class_definition") return owner ? [] : within(field(definition, "body"), name);
      return name.startsWith("test") ? [{ file, owner, node, onward: definitions.slice(index, index + 12) }] : [];
    });
  };
  return within(root, "");
}

/** The start of one of the task's own test names, and the end of another. */
function inventName(names: readonly string[][], draw: Draw, fits: (name: string) => boolean): string | undefined {
  for (let attempt = 0; attempt < NAME_TRIES; attempt++) {
    const pick = <T>(purpose: string, from: readonly T[]) => from[draw(`${purpose} ${attempt}`, from.length)] as T;
    const [head, tail] = [pick("head", names), pick("tail", names)];
    const words = [
      ...head.slice(0, 2 + draw(`cut ${attempt}`, head.length)),
      ...(attempt < NAME_TRIES / 2 ? tail.slice(-1 - draw(`join ${attempt}`, 2)) : [pick("spare", SPARE_WORDS)]),
    ];
    const name = [...new Set(words)].join("_");
    if (fits(name)) return name;
  }
  return undefined;
}

function namesIn(tree: Tree): Set<string> {
  const sources = [...tree].filter(([path]) => isPython(path));
  return new Set(sources.flatMap(([, { content }]) => content.toString().match(/\btest[\p{L}\p{N}_]+/gu) ?? []));
}
