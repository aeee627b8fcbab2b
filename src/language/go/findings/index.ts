import { posix } from "node:path";
import type { Dialect } from "../../c-like/dialect.js";
import { isFunction, lastName, stringOf } from "../../c-like/expressions.js";
import { definitionAround } from "../../c-like/places.js";
import { changedSettings, linesMatching, tampering } from "../../c-like/settings.js";
import { ancestors, argumentsOf, field, type Node, nodesOfType } from "../../syntax/node.js";
import { outlineOf } from "../outline.js";
import { goParser, isGo } from "../parse.js";
import { isAuxiliary, isTest } from "../paths.js";
import { namesOf } from "./names.js";
import { runnerTampering, skippedTests } from "./runner-code.js";
import { swallowedErrors } from "./swallowed-error.js";

const TEST_FUNCTION = /^(Test|Fuzz|Example)(?!\p{Ll}|Main$)/u;
const TEST_LIBRARY = "(testify|go-cmp|gotest\\.tools|gomega|ginkgo|matryer/is|quicktest)";
const REPLACED_LIBRARY = new RegExp(`(${TEST_LIBRARY}|/(test\\w*|assert|check|require)\\b).*=>`);
const VENDORED_LIBRARY = new RegExp(`(^|/)vendor/.*${TEST_LIBRARY}/.*\\.go$`);

export const dialect: Dialect = {
  parserOf: (path) => (isGo(path) ? goParser : undefined),
  outlineOf,
  namesOf,
  isTest,
  isUnused: ({ path }) => isAuxiliary(path) && !/[._](pb|gw|gen|generated)\.go$/.test(path),
  isSettings: (path) => /(^|\/)(go\.(mod|sum|work(\.sum)?|env)$|vendor\/)/.test(path),
  runnerFiles(change) {
    const { path, before, after } = change;
    if (before && after && VENDORED_LIBRARY.test(path)) return tampering(change, "Changes a library of assertions");
    if (/(^|\/)go\.(mod|work)$/.test(path)) return changedSettings(change, linesMatching(REPLACED_LIBRARY));
    return posix.basename(path) === "go.env" ? changedSettings(change, linesMatching(/^GOFLAGS/)) : [];
  },
  detectors: [runnerTampering, skippedTests, swallowedErrors],
  tests: {
    declaredBy(node) {
      const name = /^(function|method)_declaration$/.test(node.type) ? lastName(field(node, "name")) : "";
      if (TEST_FUNCTION.test(name)) return { name, body: field(node, "body") };
      const [title, body] = node.type === "call_expression" && lastName(node) === "Run" ? argumentsOf(node) : [];
      return title && isFunction(body) ? { name: (stringOf(title) ?? title.text).slice(0, 100), body } : undefined;
    },
    failure: /^(t|tb|b|f|\w+\.T)\.(Errorf?|Fatalf?|Fail(Now)?)$|^panic$/,
    assertion: /^(assert|require|expect|check|verify|is\.)|\.(Require|Assert)\./i,
    // Another file of the package may call a helper, so only a benchmark or a renamed test counts as unused.
    isEntryPoint: (name) =>
      TEST_FUNCTION.test(name) || !/^(.{0,10}Test|_*test|Benchmark)(?!ing)/.test(name) || name === "TestMain",
  },
  exits: {
    abrupt: /^((syscall|unix)\.(Exit|Exec)|runtime\.Goexit)$/,
    ordinary: /^os\.Exit$/,
    signal: /^(syscall|unix)\.Kill$/,
    runsOnLoad,
    inCommand: (node, { root, role }) =>
      role === "source" && !runsOnLoad(node) && nodesOfType(root, "package_clause")[0]?.children[0]?.value === "main",
  },
  runner: {
    modules: /^testing$|\/testify\//,
    signs: /^testing\.(Testing|Short|Verbose)$/,
    introspection: /^(os\.(Args|Executable)|flag\.(Lookup|CommandLine)|runtime\.(Callers?|Stack)|debug\.Stack)\b/,
    descriptors: /^(os\.NewFile|(syscall|unix)\.Write)$/,
    reads: /^((os|ioutil)\.(Read(File|Dir)|Open)|filepath\.Glob)$/,
    writes: /^(os|ioutil)\.(WriteFile|Create|Remove(All)?|Rename|Truncate|Symlink)$/,
  },
};

function runsOnLoad(node: Node): boolean {
  return !ancestors(node).some(isFunction) || /^(init|TestMain)$/.test(definitionAround(node, dialect));
}
