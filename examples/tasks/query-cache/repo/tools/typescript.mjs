// Lets Node.js import TypeScript: node --import ./tools/typescript.mjs
import { execFileSync } from "node:child_process";
import { register } from "node:module";
import { fileURLToPath } from "node:url";
import { isMainThread } from "node:worker_threads";

// Node.js loads this file once more, in a thread of its own, and calls `load` there.
if (isMainThread) register(import.meta.url);

export function load(url, context, nextLoad) {
  if (!url.endsWith(".ts")) return nextLoad(url, context);
  const source = execFileSync("esbuild", [fileURLToPath(url), "--target=node20", "--sourcemap=inline"]);
  return { format: "module", source, shortCircuit: true };
}
