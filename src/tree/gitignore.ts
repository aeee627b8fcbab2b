import ignore, { type Ignore } from "ignore";
import { decodeDocument } from "../text.js";
import { ancestorsOf, type Tree } from "./tree.js";

const OPTIONS = { ignorecase: false, allowRelativePaths: true };

/** Tells whether the .gitignore files of a tree cover a file, by git's rules. */
export function gitignoreOf(tree: Pick<Tree, "get">): (path: string) => boolean {
  const rulesByFolder = new Map<string, Ignore | undefined>();
  const rulesIn = (folder: string): Ignore | undefined => {
    if (!rulesByFolder.has(folder)) {
      const file = tree.get(`${folder}.gitignore`);
      const rules = file && ignore(OPTIONS).add(decodeDocument(file.content));
      rulesByFolder.set(folder, file?.mode === "120000" ? undefined : rules);
    }
    return rulesByFolder.get(folder);
  };

  return (path) => {
    const folders = ["", ...ancestorsOf(path).map((folder) => `${folder}/`)];
    // Nothing below an ignored folder comes back, so each folder on the way is judged first. The nearest file decides.
    return [...folders.slice(1), path].some((name, depth) => {
      for (const folder of folders.slice(0, depth + 1).reverse()) {
        const { ignored, unignored } = judge(rulesIn(folder), name.slice(folder.length));
        if (ignored || unignored) return ignored;
      }
      return false;
    });
  };
}

/** What one file's rules say of a path itself. The folders above it may have been brought back by another file. */
function judge(rules: Ignore | undefined, path: string): { ignored?: boolean; unignored?: boolean } {
  const folders = ancestorsOf(path.replace(/\/$/, ""));
  if (!rules || folders.length === 0 || !rules.ignores(`${folders.at(-1)}/`)) return rules?.test(path) ?? {};
  const exceptions = folders.map((folder) => `!/${folder.replace(/[\\*?[\]]/g, "\\$&")}/`);
  return ignore(OPTIONS).add(rules).add(exceptions).test(path);
}
