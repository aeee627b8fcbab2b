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
  const tests = regularFiles(hidden.overlay, [...hidden.overlay.keys()]).map(([path, content]): Secret => {
    // A hidden file may repeat public tests, but a public file that repeats all of it gives it away.
    const repeated = publicFiles.filter((file) => !file.includes(content));
    const kind = modules.has(path) || languageOf(path)?.isTest(path) ? "test" : "data";
    return { path, kind, content, known: [earlier(path), ...(kind === "test" ? repeated : [])] };
  });
  return [...fixes, ...tests];
}

function regularFiles(tree: Tree, paths: readonly string[]): [string, Buffer][] {
  return paths.flatMap((path) => {
    const file = tree.get(path);
    return file && file.mode !== "120000" ? [[path, file.content]] : [];
  });
}
