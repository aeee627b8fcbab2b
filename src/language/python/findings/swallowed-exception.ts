import { MODULE } from "../../language.js";
import { outlineOf } from "../syntax/definitions.js";
import { isConstant } from "../syntax/literals.js";
import { type Names, namesOf } from "../syntax/names.js";
import {
  allNodes,
  argumentsOf,
  descendants,
  field,
  lastName,
  memoize,
  type Node,
  nodesOfType,
  ownNodes,
  symbolOf,
} from "../syntax/node.js";
import type { Subject, Suspect } from "./detector.js";

const kind = "swallowed_exception";
const BROAD = /^(Base)?Exception$|^AssertionError$/;
/** Catching these is ordinary control flow. */
const ROUTINE =
  /^(Stop(Async)?Iteration|GeneratorExit|(Import|ModuleNotFound|Name|FileNotFound|FileExists|Cancelled|EOF)Error|KeyboardInterrupt|Empty)$/;
const REPORTING = /^(print|print_exc|debug|info|warn|warning|error|exception|log)$/;

/** Handlers that make an error vanish: any broad one, and a narrow one put around code that was there already. */
export function* swallowedExceptions({ root, original, role }: Subject): Iterable<Suspect> {
  if (role !== "source") return;
  const names = namesOf(root);
  const wrapsOldCode = memoize((body: Node) => {
    const definition = original && outlineOf(original).definitions.get(symbolOf(body) || MODULE);
    return definition !== undefined && body.children.some((inner) => hashesOf(definition.node).has(inner.hash));
  });
  function* suspectsFor(node: Node, caught: string[], body: Node | undefined, inert: boolean): Iterable<Suspect> {
    if (!body || onlyImports(body)) return;
    if (caught.length === 0 || caught.some((name) => BROAD.test(name))) {
      yield { kind, node, reason: "Discards every exception" };
    } else if (inert && !caught.every((name) => ROUTINE.test(name)) && wrapsOldCode(body)) {
      yield { kind, node, reason: "Silences an exception from existing code" };
    }
  }

  for (const node of nodesOfType(root, "except_clause")) {
    const handler = node.children.find((child) => child.type === "block");
    const value = field(node, "value");
    const [types, alias] = value?.type === "as_pattern" ? value.children : [value];
    if (!handler || passesOn(handler, lastName(alias?.children[0]))) continue;
    const caught = types ? exceptionNames([types], names) : [];
    yield* suspectsFor(node, caught, field(node.parent, "body"), handler.children.every(isInert));
  }

  for (const node of nodesOfType(root, "call")) {
    if (names.qualified(field(node, "function")) !== "contextlib.suppress" || !argumentsOf(node)[0]) continue;
    const statement = node.parent?.parent?.parent;
    const body = statement?.type === "with_statement" ? field(statement, "body") : node;
    yield* suspectsFor(node, exceptionNames(argumentsOf(node), names), body, true);
  }

  for (const node of nodesOfType(root, "finally_clause")) {
    if (node.children[0]?.children.some((statement) => /^(return|break|continue)_statement$/.test(statement.type))) {
      yield { kind, node, reason: "Leaving a finally block discards any exception" };
    }
  }

  for (const node of nodesOfType(root, "function_definition")) {
    const last = field(node, "body")?.children.at(-1);
    if (!/^__a?exit__$/.test(lastName(field(node, "name"))) || last?.type !== "return_statement") continue;
    const conditional = ownNodes(node).some((inner) => /^(if|raise)_statement$/.test(inner.type));
    if (last.children[0]?.type === "true" && !conditional) yield { kind, node, reason: "Discards every exception" };
  }
}

const onlyImports = memoize((body: Node) => body.children.every(({ type }) => type.startsWith("import_")));
const hashesOf = memoize((root: Node) => new Set(allNodes(root).map((node) => node.hash)));

function exceptionNames(nodes: Node[], names: Names): string[] {
  return nodes
    .map(names.resolve)
    .flatMap((node) => (node.type === "tuple" ? node.children.slice(0, 50) : [node]))
    .map((node) => names.qualified(node).split(".").at(-1) ?? "");
}

/** Whether a handler raises, or hands the exception to something other than a log. */
function passesOn(handler: Node, alias: string): boolean {
  return descendants(handler, (node) => !isReport(node)).some(
    (node) =>
      node.type === "raise_statement" ||
      (node.type === "identifier" && /^(exc_info|reraise|exit)$/.test(lastName(node))) ||
      (node.type === "identifier" && node.value === alias),
  );
}

function isReport(node: Node): boolean {
  return node.type === "call" && REPORTING.test(lastName(node));
}

/** Whether a statement does no more than log, skip ahead, or return or assign a constant. */
function isInert(statement: Node): boolean {
  const [inner] = statement.children;
  if (!inner) return true;
  const value = inner.type === "assignment" ? field(inner, "right") : inner;
  return value !== undefined && (isReport(value) || isConstant(value));
}
