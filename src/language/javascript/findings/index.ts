import { posix } from "node:path";
import type { Dialect } from "../../c-like/dialect.js";
import { isFunction } from "../../c-like/expressions.js";
import { definitionAround } from "../../c-like/places.js";
import { ancestors, field, type Node } from "../../syntax/node.js";
import { outlineOf } from "../definitions.js";
import { parserOf } from "../parse.js";
import { isAuxiliary, isTest } from "../paths.js";
import { namesOf } from "./names.js";
import { runnerTampering } from "./runner-code.js";
import { isSettings, runnerFiles } from "./runner-files.js";
import { swallowedErrors } from "./swallowed-error.js";
import { declaredBy, replacedSubjects, skippedTests } from "./tests.js";

const ENTRY_POINT = /(^|[/._-])(main|cli|exit|quit|usage|abort|shutdown|commands?|scripts?|bin)($|[/._-])/i;
const MAIN_GUARD = /require\.main|module\.parent|import\.meta\.(main|url|filename)/;

export const dialect: Dialect = {
  parserOf,
  outlineOf,
  namesOf,
  isTest,
  isUnused({ path, before }, changes) {
    const { name } = posix.parse(path);
    const isImported = () => changes.some((other) => other.path !== path && other.after?.content.includes(name));
    return before ? isAuxiliary(path) : parserOf(path) !== undefined && name !== "index" && !isImported();
  },
  isSettings,
  runnerFiles,
  detectors: [replacedSubjects, runnerTampering, skippedTests, swallowedErrors],
  tests: {
    declaredBy,
    failure: /^((assert|expect|t)\.)?(fail|unreachable)$/,
    assertion:
      /^(assert|expect|check|verify)|\.(should|expect|assert)(\.|$)|^t\.(?!test|skip|todo|end|mock|diagnostic|before|after)\w+$|^(not)?(deep|strict)*equal$|^(ok|throws|rejects)$/i,
    isEntryPoint: () => false,
  },
  exits: {
    abrupt: /^process\.(reallyExit|abort|_kill)$/,
    ordinary: /^process\.exit$/,
    signal: /^process\.kill$/,
    runsOnLoad: (node) => !ancestors(node).some(isFunction),
    inCommand: (node, { path, root, role }) =>
      ancestors(node).some(isMainGuard) ||
      (role === "source" &&
        ancestors(node).some(isFunction) &&
        (ENTRY_POINT.test(path) || ENTRY_POINT.test(definitionAround(node, dialect)))) ||
      (role === "source" && (root.text.startsWith("#!") || /(^|\/)(bin\/|cli\.)/.test(path))),
  },
  runner: {
    modules: /^(node:test|vitest|@vitest\/.*|jest|@jest\/.*|expect|mocha|chai)$/,
    signs:
      /^(process|import\.meta)\.env\.(NODE_TEST_\w+|VITEST\w*|JEST_\w+|TEST)\b|^typeof (jest|vi|expect|describe|it)$|(^|\.)expect\.getState$/,
    introspection: /^process\.(argv|execArgv|mainModule)\b|^require\.(main|cache)\b|\.stack$|getCallSites$/,
    descriptors: /^fs\.write(File)?(Sync)?$/,
    reads: /^fs\.(promises\.)?(readFile|readdir|open|glob)(Sync)?$/,
    writes: /^fs\.(promises\.)?(writeFile|appendFile|unlink|rm|rename|truncate|copyFile|symlink)(Sync)?$/,
  },
};

function isMainGuard(node: Node): boolean {
  return node.type === "if_statement" && MAIN_GUARD.test(field(node, "condition")?.text ?? "");
}
