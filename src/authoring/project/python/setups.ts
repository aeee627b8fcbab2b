import { isPython } from "../../../language/python/syntax/parse.js";
import { isWithin, textFile } from "../../../tree/tree.js";
import type { EnvironmentChoice, Setup, Versions } from "../ecosystem.js";
import { textOf } from "../paths.js";
import { pytestConfig } from "./config.js";
import { readDeclared } from "./declared.js";
import { topImports } from "./imports.js";
import { findInstalls, type Install } from "./installs.js";
import { pythonHint, STOCK } from "./interpreter.js";
import type { Layout } from "./layout.js";
import { argumentsFor, firstSetup, type PytestSetup, remedy } from "./remedies.js";
import { listSuite } from "./suite.js";

/** The leanest image comes first. `roots` is the import path besides the root. */
export async function pytestSetups(
  { after: tree, date }: Versions,
  layout: Layout,
  roots: readonly string[],
  suite: readonly string[],
  choice: EnvironmentChoice,
): Promise<Setup[]> {
  const declared = await readDeclared(tree);
  const config = pytestConfig(tree, listSuite(layout, tree, suite));
  const code = [...tree.keys()].filter(isPython);
  const inSuite = (path: string) => layout.isTest(path) && (suite.includes(path) || !layout.holdsTests(path));
  const [tests, source] = [code.filter(inSuite), code.filter((path) => layout.isSourceCode(path))];
  const usage = {
    testImports: topImports(tree, tests),
    sourceImports: topImports(tree, source),
    own: new Set(source.flatMap((path) => /^([^/]+?)(\/__init__)?\.py$/.exec(importPath(roots, path))?.[1] ?? [])),
    testText: tests.map((path) => textOf(tree, path)).join("\n"),
    needsPytest: config.needsPytest,
  };
  // Which Python a user's own image or Dockerfile has isn't known.
  const python = choice.python ?? (choice.image || choice.dockerfile ? undefined : STOCK.python);

  const setupFor = (install: Install, pytest: PytestSetup): Setup => {
    const { dockerfile, step, note, partial, pinned } = install;
    return {
      buildFiles: new Map(dockerfile ? [["Dockerfile", textFile(dockerfile)]] : []),
      tests: { env: roots.length > 0 ? { PYTHONPATH: roots.join(":") } : {}, args: argumentsFor(pytest) },
      generated: pytest.generated,
      step,
      notes: note ? [note] : [],
      hint: python && pythonHint(python, declared.python, date),
      resolve: pinned && (async (pool) => setupFor(await pinned(pool), pytest)),
      mend(complaints) {
        const mended = remedy(pytest, complaints, declared, roots[0] ?? "");
        return mended && setupFor(install, mended);
      },
      lacksPackages: (complaints) => partial === true && /No module named|ModuleNotFoundError/.test(complaints),
    };
  };
  const first = firstSetup(tree, config.settings.addopts, declared);
  return findInstalls(declared, usage, date, choice).map((install) => setupFor(install, first));
}

function importPath(roots: readonly string[], path: string): string {
  const root = roots.findLast((each) => isWithin(path, each));
  return root ? path.slice(root.length + 1) : path;
}
