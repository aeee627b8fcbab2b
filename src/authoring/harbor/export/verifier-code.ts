import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { packagePath, VERSION } from "../../../package.js";
import { type Tree, type TreeFile, textFile } from "../../../tree/tree.js";

const ENTRY = "dist/authoring/harbor/verifier/main.js";

/** The part of this package that an exported task's verifier runs, as a package that needs only what that part does. */
export function verifierCode(): Tree {
  const files = new Map<string, TreeFile>();
  const add = (path: string): void => {
    if (files.has(path)) return;
    const text = readFileSync(packagePath(path), "utf8");
    files.set(path, textFile(text));
    for (const [, name = ""] of text.matchAll(/(?:^import .*|^export .* from |import\()"(\.[^"]*\.js)"/gm)) {
      add(posix.join(posix.dirname(path), name));
    }
  };
  add(ENTRY);

  const code = [...files.values()].map(({ content }) => content).join("");
  const all: Record<string, string> = JSON.parse(readFileSync(packagePath("package.json"), "utf8")).dependencies;
  const used = Object.entries(all).filter(
    ([name]) => code.includes(`"${name}"`) || new RegExp(`["\`]${name}/`).test(code),
  );
  const dependencies = Object.fromEntries(used.map(([name, range]) => [name, range.replace(/^\^/, "")]));
  const manifest = { name: "verifier", version: VERSION, private: true, type: "module", dependencies };
  return files.set("package.json", textFile(`${JSON.stringify(manifest, null, 2)}\n`));
}
