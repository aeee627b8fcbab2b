import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { packagePath } from "../../src/package.js";
import { sha256 } from "../../src/tree/hash.js";

/** For the interop tests: the interpreter of a virtual environment made by `pip install` with these arguments. */
export async function pythonWith(...pipArguments: string[]): Promise<string> {
  const dir = packagePath(`.cache/venv-${sha256(pipArguments.join(" ")).slice(0, 12)}`);
  const python = join(dir, "bin/python");
  if (existsSync(join(dir, "ready"))) return python;
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  await execa("python3", ["-m", "venv", dir]);
  await execa(python, ["-m", "pip", "install", "--quiet", ...pipArguments]);
  writeFileSync(join(dir, "ready"), "");
  return python;
}
