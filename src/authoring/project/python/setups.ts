import { isPython } from "../../../language/python/syntax/parse.js";
import { isWithin, type Tree, textFile } from "../../../tree/tree.js";
import type { Setup } from "../ecosystem.js";
import { textOf } from "../paths.js";
import { pytestConfig } from "./config.js";
import { readDeclared } from "./declared.js";
import { dockerfiles } from "./dockerfile.js";
import { topImports } from "./imports.js";
import type { Layout } from "./layout.js";
import { argumentsFor, firstSetup, type PytestSetup, remedy } from "./remedies.js";
import { listSuite } from "./suite.js";

/** The leanest image comes first. `roots` is the import path besides the root. */
export async function pytestSetups(
  tree: Tree,
  layout: Layout,
  roots: readonly string[],
  suite: readonly string[],
): Promise<Setup[]> {
  const declared = await readDeclared(tree);
  const config = pytestConfig(tree, listSuite(layout, tree, suite));
  const code = [...tree.keys()].filter(isPython);
  const inSuite = (path: string) => layout.isTest(path) && (suite.includes(path) || !layout.holdsTests(path));
  const [tests, source] = [code.filter(inSuite), code.filter((path) => layout.isSourceCode(path))];
  const candidates = dockerfiles(declared, {
    testImports: topImports(tree, tests),
    sourceImports: topImports(tree, source),
    own: new Set(source.flatMap((path) => /^([^/]+?)(\/__init__)?\.py$/.exec(importPath(roots, path))?.[1] ?? [])),
    testText: tests.map((path) => textOf(tree, path)).join("\n"),
    needsPytest: config.needsPytest,
  });

  const setupFor = (dockerfile: string | undefined, pytest: PytestSetup): Setup => ({
    buildFiles: new Map(dockerfile ? [["Dockerfile", textFile(dockerfile)]] : []),
    tests: { env: roots.length > 0 ? { PYTHONPATH: roots.join(":") } : {}, args: argumentsFor(pytest) },
    generated: pytest.generated,
    step: dockerfile ? `Installing ${/pip install (.*?)( \\)?$/m.exec(dockerfile)?.[1]}` : "Starting a container",
    mend(complaints) {
      const mended = remedy(pytest, complaints, declared, roots[0] ?? "");
      return mended && setupFor(dockerfile, mended);
    },
    lacksPackages: (complaints) => complaints.includes("No module named"),
  });
  return candidates.map((dockerfile) => setupFor(dockerfile, firstSetup(tree, config.settings.addopts, declared)));
}

function importPath(roots: readonly string[], path: string): string {
  const root = roots.findLast((each) => isWithin(path, each));
  return root ? path.slice(root.length + 1) : path;
}
