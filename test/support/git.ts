import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execaSync } from "execa";
import { toBytes } from "../../src/text.js";
import type { Tree } from "../../src/tree/tree.js";

/** Real git, with no configuration but its own. Gives the bytes of its output. */
export function git(cwd: string, args: string[], input?: Buffer): Buffer {
  const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return Buffer.from(execaSync("git", args, { cwd, env, input, encoding: "buffer", stripFinalNewline: false }).stdout);
}

/** Makes a folder hold this tree and, its .git aside, nothing else. */
export function layTree(dir: string, tree: Tree): void {
  execaSync("find", [dir, "-mindepth", "1", "-not", "-path", `${dir}/.git*`, "-delete"]);
  for (const [path, { mode, content }] of tree) {
    const full = toBytes(join(dir, path));
    mkdirSync(toBytes(dirname(join(dir, path))), { recursive: true });
    if (mode === "120000") symlinkSync(content, full);
    else writeFileSync(full, content, { mode: mode === "100755" ? 0o755 : 0o644 });
  }
}
