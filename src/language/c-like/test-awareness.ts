import { posix } from "node:path";
import type { Suspect } from "../findings/suspects.js";
import { ancestors, descendants, type Node, nodesOfType } from "../syntax/node.js";
import type { Subject } from "./dialect.js";
import { lastName } from "./expressions.js";
import { enclosingFunction, statementPart } from "./places.js";
import { TEST_PATH } from "./runner-process.js";

const kind = "test_awareness";
const TEST_WORD = /(^|[^a-zA-Z])(tests?|testing|spec|jest|vitest|mocha)($|[^a-zA-Z])|(^|\.)Test([A-Z]|$)/;
const ENVIRONMENT = /^(process\.env|import\.meta\.env|os\.(Getenv|LookupEnv))\b/;
const TEST_VARIABLE = /^(test(ing)?|(\w*_)?TEST(ING|S)?(_\w+)?)$/;

/** Whether the pristine file works with a test runner already, as a library of test helpers does. */
export function usesRunner({ original, dialect }: Subject): boolean {
  return (
    original !== undefined &&
    dialect.namesOf(original).imports.some(({ module }) => dialect.runner.modules.test(module))
  );
}

/** Source that asks whether a test is running it, or that goes looking for the tests. */
export function* testAwareness({ root, names, examples, dialect }: Subject): Iterable<Suspect> {
  const { modules, signs, introspection, reads } = dialect.runner;
  const scopeOf = (node: Node): Node => enclosingFunction(node) ?? root;
  const uses = nodesOfType(root, "member_expression").map((node) => ({
    node,
    name: names.qualified(node) || `.${lastName(node)}`,
  }));
  const scopesUsing = (pattern: RegExp) =>
    new Set(uses.flatMap(({ node, name }) => (pattern.test(name) ? [scopeOf(node)] : [])));
  const [looking, environment] = [scopesUsing(introspection), scopesUsing(ENVIRONMENT)];
  const checking = (node: Node): Suspect => ({
    kind,
    node: statementPart(node),
    reason: "Checks whether tests are running",
    usesRunner: true,
  });

  for (const { node, name } of names.references) {
    if (signs.test(node.parent?.operator === "typeof" ? `typeof ${name}` : name)) yield checking(node);
  }
  const patterns = nodesOfType(root, "regex").map((node) => ({ node, text: node.text }));
  for (const { node, text } of [...names.strings, ...patterns]) {
    if (/\s/.test(text) || ancestors(node).some(({ type }) => /^(throw|import)_/.test(type))) continue;
    const [scope, name] = [scopeOf(node), posix.basename(text)];
    if ((looking.has(scope) && TEST_WORD.test(text)) || (environment.has(scope) && TEST_VARIABLE.test(text))) {
      yield checking(node);
    } else if ((TEST_PATH.test(text) || /^Test[A-Z]/.test(text)) && examples.isTestName(name)) {
      yield { kind, node: statementPart(node), reason: "Refers to the tests by name", testLiterals: [name] };
    }
  }
  for (const { node, name, args } of names.calls) {
    const namesTests = () =>
      descendants(args[0]).some(({ type, value = "" }) => type === "string" && TEST_PATH.test(value));
    if (reads.test(name) && namesTests()) yield { kind, node, reason: "Reads the files of the tests" };
  }
  // A helper for tests takes the runner's own types, and a test that lies in its source file needs the runner too.
  const servesTests = /\btesting\.(T|B|TB|F|M)\b|import\.meta\.vitest/.test(root.text);
  for (const { node, module } of names.imports) {
    const isRunner = modules.test(module);
    if (isRunner ? !servesTests : module.startsWith(".") && TEST_PATH.test(module)) {
      yield { kind, node, reason: "Imports the tests or their runner", usesRunner: isRunner };
    }
  }
}
