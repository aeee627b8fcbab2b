import { posix } from "node:path";
import { groupBy } from "../../collections.js";
import type { GradingScope } from "../../grading/scope.js";
import { languageOf } from "../../language/index.js";
import { publicTestFiles, testFiles } from "../../testing/test-files.js";
import { type Tree, withChanges } from "../../tree/tree.js";

/** A file that the agent must not find. */
export interface Secret {
  path: string;
  kind: "fix" | "test" | "data";
  content: Buffer;
  /** Files that the agent is meant to have, its own earlier version first. What it shares with them is no secret. */
  known: Buffer[];
}

const NOTHING = Buffer.alloc(0);

export function secretsOf(scope: GradingScope): Secret[] {
  const { visible, hidden } = scope.task;
  const { repo } = visible;
  const earlier = (path: string) => repo.get(path)?.content ?? NOTHING;

  // Code that the fix only moves between files was there to read all along.
  const fixed = [...scope.graded(scope.gold).keys()];
  const fixes = regularFiles(scope.goldTree, fixed).map(
    ([path, content]): Secret => ({ path, kind: "fix", content, known: [path, ...fixed].map(earlier) }),
  );

  const modules = new Set(testFiles(visible, withChanges(repo, hidden.overlay), hidden.tests));
  const publicFiles = publicTestFiles(visible).map(earlier);
  const byName = groupBy([...repo.keys()], (path) => posix.basename(path));
  const tests = regularFiles(hidden.overlay, [...hidden.overlay.keys()]).map(([path, content]): Secret => {
    // Harbor's verifier keeps its tests apart, and copies them over their earlier versions in the tree.
    const namesakes = visible.tests.runner === "harbor" ? (byName.get(posix.basename(path)) ?? []) : [];
    // Where no test is listed as public, the agent can still read those of the tree that lie beside this one.
    const readable = publicFiles.length > 0 ? publicFiles : testsBeside(repo, [path, ...namesakes]).map(earlier);
    // A hidden file may repeat such tests, but one that repeats all of it gives it away.
    const repeated = readable.filter((file) => !file.includes(content));
    const kind = modules.has(path) || languageOf(path)?.isTest(path) ? "test" : "data";
    const known = [...[path, ...namesakes].map(earlier), ...(kind === "test" ? repeated : [])];
    return { path, kind, content, known };
  });
  return [...fixes, ...tests];
}

/** A fix as a compiler to JavaScript would leave it, and then each of its known files. Empty in other languages. */
export async function compiledTexts({ path, kind, content, known }: Secret): Promise<string[]> {
  const compile = kind === "fix" && languageOf(path)?.compiledText;
  if (!compile) return [];
  const texts: string[] = [];
  for (const each of [content, ...known]) texts.push((await compile({ mode: "100644", content: each })) ?? "");
  return texts;
}

function testsBeside(tree: Tree, paths: readonly string[]): string[] {
  const folders = new Set(paths.map(posix.dirname));
  return [...tree.keys()].filter((path) => folders.has(posix.dirname(path)) && languageOf(path)?.isTest(path));
}

function regularFiles(tree: Tree, paths: readonly string[]): [string, Buffer][] {
  return paths.flatMap((path) => {
    const file = tree.get(path);
    return file && file.mode !== "120000" ? [[path, file.content]] : [];
  });
}
