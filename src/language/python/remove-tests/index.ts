import type { Changes, Tree, TreeFile } from "../../../tree/tree.js";
import { decodeText } from "../../text.js";
import { undecorated } from "../syntax/definitions.js";
import { symbolOf } from "../syntax/node.js";
import type { Part } from "./parts.js";
import { Removal } from "./removal.js";
import { rewrite } from "./rewrite.js";
import { Suite, type TestFile } from "./suite.js";

export async function withoutTests(
  tree: Tree,
  tests: readonly { file: string; symbol: string }[],
  isTest: (path: string) => boolean,
): Promise<Changes | undefined> {
  const suite = new Suite(tree, isTest);
  const removal = new Removal(suite);
  const taken: [TestFile, Part][] = [];
  for (const { file: path, symbol } of tests) {
    const file = await suite.file(path);
    const parts = file?.parts.filter(
      ({ node }) => undecorated(node).type === "function_definition" && symbolOf(node) === symbol,
    );
    if (!file || !parts?.length) return undefined;
    for (const part of parts) {
      await removal.remove(file, part);
      taken.push([file, part]);
    }
  }
  for (const [file, part] of taken) if (await uncoversInherited(removal, file, part)) return undefined;
  await removal.sweep();

  const changes = new Map<string, TreeFile | null>();
  for (const file of suite.loaded.values()) {
    if (!file?.parts.some((part) => removal.parts.has(part))) continue;
    const result = removal.files.has(file) ? null : rewrite(file, removal.parts);
    if (result === undefined) return undefined;
    changes.set(file.path, result);
  }
  for (const [file, { names }] of taken) {
    const [name = ""] = names;
    for (const { path } of [file, ...(await suite.importersOf(file, name))]) {
      const after = changes.has(path) ? changes.get(path) : tree.get(path);
      if (after && mentionsTest(decodeText(after.content), name)) return undefined;
    }
  }
  return changes;
}

/** Whether a method overrides a test that stays, which would then run in its place. */
async function uncoversInherited(removal: Removal, file: TestFile, { owner, names }: Part): Promise<boolean> {
  const bases = owner ? await removal.basesOf(file, owner) : [];
  return bases.some(([home, base]) =>
    home.parts.some((part) => part.owner === base && part.names[0] === names[0] && !removal.parts.has(part)),
  );
}

/** Code that names a removed test would break, and a comment that names it would give it away. */
function mentionsTest(text: string, name: string): boolean {
  // A test named only `test` shares its name with an everyday word.
  const prefix = name === "test" ? "(?<=\\.)" : "(?<!\\w|def\\s+)";
  const uses = text.replace(/^[ \t]*(from[ \t]+[\w.]+|import[ \t].*)/gm, "");
  return new RegExp(`${prefix}${name}\\b(?!\\.py\\b)`).test(uses);
}
