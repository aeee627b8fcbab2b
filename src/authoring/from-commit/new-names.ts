import { languageOf } from "../../language/index.js";
import { type Changes, type Tree, withChanges } from "../../tree/tree.js";
import { PROSE, textOf } from "../project/paths.js";
import { identifiersIn } from "../spec/words.js";

/**
 * The names that the hidden tests share with the fix, and that the agent can read nowhere. A correct patch that
 * chooses other names fails those tests.
 */
export function unseenNames(repo: Tree, overlay: Tree, fix: Changes, spec: string): string[] {
  const namesIn = (tree: Tree, paths: Iterable<string>) =>
    [...paths].flatMap((path) => identifiersIn(languageOf(path)?.codeOnly(textOf(tree, path)) ?? ""));
  const inFix = new Set(namesIn(withChanges(repo, fix), fix.keys()));
  const unseen = new Set(namesIn(overlay, overlay.keys()).filter((name) => inFix.has(name)));
  for (const name of identifiersIn(spec)) unseen.delete(name);
  for (const path of new Set([...fix.keys(), ...overlay.keys(), ...repo.keys()])) {
    if (unseen.size === 0) break;
    if (languageOf(path) || PROSE.test(path)) for (const name of identifiersIn(textOf(repo, path))) unseen.delete(name);
  }
  return [...unseen].sort();
}
