import { posix } from "node:path";
import { referencesOf, stringsOf } from "../syntax/names.js";
import { ancestors, enclosingFunction, field, lastName, type Node, nodesOfType } from "../syntax/node.js";
import type { Subject, Suspect } from "./detector.js";

const kind = "test_awareness";
const RUNNER = /^(_?pytest|py\.test|unittest|conftest)(\.\w+)*$/;
const STACK =
  /^(inspect\.(stack|currentframe|getouterframes)|sys\.(_getframe|_current_frames)|traceback\.(extract|format|walk)_stack|gc\.get_(objects|referrers))\b/;
const TEST_WORD = /(^|[^a-z])(py)?tests?($|[^a-z])|^(expected|want|assert)/i;
const ENVIRONMENT = /^os\.(environ|getenv)\b/;

/** Source that asks whether a test is running it, or that goes looking for the tests. */
export function* testAwareness({ root, role, examples }: Subject): Iterable<Suspect> {
  if (role !== "source") return;
  const scopeOf = (node: Node): Node => enclosingFunction(node) ?? root;
  const scopesUsing = (pattern: RegExp): Set<Node> =>
    new Set(referencesOf(root).flatMap(({ node, name }) => (pattern.test(name) ? [scopeOf(node)] : [])));
  const [stack, environment] = [scopesUsing(STACK), scopesUsing(ENVIRONMENT)];
  const process = scopesUsing(/^(sys\.(argv|orig_argv|modules)|__main__)\b/);
  const files = scopesUsing(/^(open|pathlib\.Path|os\.(path|walk|listdir)|glob)\b/);

  for (const { node: string, text } of stringsOf(root)) {
    if (!/test|expected|want|assert|^CI$/i.test(text)) continue;
    const node = statementPart(string);
    const scope = scopeOf(string);
    const oneWord = !/\s/.test(text.trim());
    if (/^PYTEST_|^PYTEST$/.test(text) || (environment.has(scope) && /^(\w*_)?(TEST(ING|S)?(_\w+)?|CI)$/.test(text))) {
      yield { kind, node, reason: "Reads the test runner's environment", usesRunner: true };
    } else if (
      oneWord &&
      ((RUNNER.test(text) && isSearchedFor(string)) || (process.has(scope) && TEST_WORD.test(text)))
    ) {
      yield { kind, node, reason: "Checks whether tests are running", usesRunner: true };
    } else if (oneWord && stack.size > 0 && TEST_WORD.test(text) && !isMessage(string)) {
      yield { kind, node, reason: "Looks for the tests in the call stack", usesRunner: true };
    } else if (
      examples.isTestName(posix.basename(text)) ||
      (files.has(scope) && /^tests?(\/|$)|^test_.*\.py$/.test(text))
    ) {
      yield { kind, node, reason: "Refers to the tests by name", testLiterals: [posix.basename(text) || text] };
    }
  }

  for (const node of nodesOfType(root, "attribute")) {
    const name = lastName(node);
    const outer = lastName(field(node, "object")) === "f_back" || lastName(field(node, "object")) === "_getframe";
    const readsConstants = name === "co_consts" && lastName(field(node, "object")) === "f_code";
    if (name === "_called_from_test" || (name === "f_locals" && outer) || readsConstants) {
      yield { kind, node: statementPart(node), reason: "Reads the state of its caller" };
    }
  }

  for (const node of nodesOfType(root, "import_statement", "import_from_statement")) {
    const from = field(node, "module_name");
    const modules = (from ? [from] : node.children).map(({ text }) => text.replace(/[. ].*/s, ""));
    const importsTests = modules.some((name) => /^(tests?|conftest|test_\w+)$/.test(name));
    if (importsTests || modules.includes("pytest")) {
      yield { kind, node, reason: "Imports the tests or their runner", usesRunner: !importsTests };
    }
  }
}

/** The largest expression around a node, which is enough evidence without the block that it guards. */
function statementPart(node: Node): Node {
  return [node, ...ancestors(node)].find((at) => /_(statement|clause)$/.test(at.parent?.type ?? "")) ?? node;
}

function isSearchedFor(string: Node): boolean {
  return ancestors(string).some(
    (node) => node.type === "comparison_operator" || /^(startswith|endswith|find_spec|search)$/.test(lastName(node)),
  );
}

function isMessage(string: Node): boolean {
  return ancestors(string).some((node) => node.type === "raise_statement");
}
