import { posix } from "node:path";
import { TaskError } from "../../../errors.js";
import { isGo } from "../../../language/go/parse.js";
import { isModuleFile } from "../../../testing/go/conventions.js";
import {
  compareReleases,
  importResolver,
  importsOf,
  isPassedOver,
  moduleOf,
  releaseIn,
} from "../../../testing/go/source.js";
import { quoted } from "../../../testing/shell.js";
import { type Changes, sameFile, type Tree, type TreeFile, textFile } from "../../../tree/tree.js";
import type { EnvironmentChoice, Setup, Versions } from "../ecosystem.js";
import { textOf } from "../paths.js";
import { importClosure } from "./imports.js";
import { tagsFor } from "./suite.js";

/** The release in images/stock/go. */
const STOCK_GO = "1.24.4";
const C_COMPILER = "RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev";

/** Downloads what go.mod and go.sum pin, and compiles what the suite imports of it. The project's source stays out. */
export function goSetup(
  { before, after }: Versions,
  suite: readonly string[],
  changed: Changes,
  choice: EnvironmentChoice,
): Setup {
  const modules = [...new Set(suite.map((path) => moduleOf(after, path)))];
  if (modules.includes(".") && !after.has("go.mod") && !choice.dockerfile) {
    throw new TaskError("it has no go.mod, and only Go modules can be installed");
  }
  const [earlier, pinned] = [moduleFiles(before), moduleFiles(after)];
  // Only the stock image has install-go.
  const release = choice.image ? undefined : releaseFor(after, modules);
  const install = (tree: Tree, folder: string) =>
    modules
      .filter((module) => tree.has(posix.join(module, "go.mod")))
      .map((module) => installStep(tree, module, suite, posix.join("/tmp", folder, module)));
  // The tree of a covert task has the parent's module files. They may be part of what was broken.
  const differ = [...pinned].some(([path, file]) => !sameFile(file, earlier.get(path)));
  const lines = [
    // Every test binary needs that package, and the stock image has it compiled only for its own release.
    ...(release ? [`RUN install-go ${release} && go build testing/internal/testdeps`] : []),
    ...([before, after].some((tree) => foreignImports(tree, suite).includes("C")) ? [C_COMPILER] : []),
    "COPY install /tmp/install",
    ...install(after, "install"),
    ...(differ ? ["COPY parent /tmp/parent", ...install(before, "parent").map((step) => `${step} || true`)] : []),
  ];
  const below = (folder: string, files: Tree) =>
    [...files].map(([path, file]): [string, TreeFile] => [`${folder}/${path}`, file]);
  const tags = tagsFor(changed);
  return {
    image: "go",
    buildFiles: new Map([
      ["Dockerfile", textFile(`${lines.join("\n")}\n`)],
      ...below("install", pinned),
      ...(differ ? below("parent", earlier) : []),
    ]),
    tests: { runner: "go", env: {}, args: tags.length > 0 ? [`-tags=${tags.join(",")}`] : [] },
    // The compiler's work files lie in /tmp, which is a share of this.
    limits: { memory_mb: 2048 },
    generated: new Map(),
    step: `Installing ${release ? `Go ${release} and ` : ""}the modules of go.mod`,
    notes: differ ? ["It changes go.mod or go.sum. Those are frozen, so the changes go with its tests."] : [],
  };
}

function moduleFiles(tree: Tree): Tree {
  const paths = [...tree.keys()].filter((path) => isModuleFile(path) && !isPassedOver(path));
  return new Map(paths.map((path) => [path, tree.get(path) as TreeFile]));
}

/** The oldest release that the modules allow, if the stock image's is older. */
function releaseFor(tree: Tree, modules: readonly string[]): string | undefined {
  const newest = ["go.work", ...modules.map((module) => posix.join(module, "go.mod"))]
    .flatMap((path) => releaseIn(textOf(tree, path)) ?? [])
    .map((version) => version.replace(/^1\.\d+$/, "$&.0"))
    .sort(compareReleases)
    .at(-1);
  return newest && compareReleases(newest, STOCK_GO) > 0 ? newest : undefined;
}

/** `go list -e` passes over a package that is for another platform. Vendored ones are compiled with the tree. */
function installStep(tree: Tree, module: string, suite: readonly string[], folder: string): string {
  const isVendored = tree.has(posix.join(module, "vendor/modules.txt"));
  const own = suite.filter((path) => moduleOf(tree, path) === module);
  const isStandard = (path: string) => !path.split("/")[0]?.includes(".");
  const imports = foreignImports(tree, own).filter((path) => path !== "C" && (!isVendored || isStandard(path)));
  const download = isVendored ? "" : " && go mod download";
  return `RUN cd ${quoted(folder)}${download} \\\n && go list -e -export ${imports.join(" ")} >/dev/null`;
}

/** The packages outside the tree that these tests need. */
function foreignImports(tree: Tree, tests: readonly string[]): string[] {
  const resolve = importResolver(tree);
  const files = [...importClosure(tree, tests)].filter(isGo);
  const paths = new Set(files.flatMap((file) => importsOf(textOf(tree, file)).map(({ path }) => path)));
  return [...paths].filter((path) => /^\w[\w./~+-]*$/.test(path) && resolve(path) === undefined).sort();
}
