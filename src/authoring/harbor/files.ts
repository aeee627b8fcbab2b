import { readFileSync } from "node:fs";
import { packagePath } from "../../package.js";
import { type Tree, type TreeFile, textFile } from "../../tree/tree.js";

/** The entries of a tree, moved into a folder. */
export function below(folder: string, tree: Tree): [string, TreeFile][] {
  return [...tree].map(([path, file]) => [`${folder}/${path}`, file]);
}

export function scriptFile(content: string | Buffer): TreeFile {
  return { mode: "100755", content: Buffer.from(content) };
}

/** A script of images/harbor/. */
export function ownScript(path: string): TreeFile {
  return scriptFile(readFileSync(packagePath(`images/harbor/${path}`)));
}

export function jsonFile(value: unknown): TreeFile {
  return textFile(`${JSON.stringify(value, null, 2)}\n`);
}
