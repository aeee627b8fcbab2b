import { isFunction } from "../../../language/c-like/expressions.js";
import { requiredModule } from "../../../language/javascript/bindings.js";
import { ancestors, argumentsOf, descendants, field, type Node, nodesOfType } from "../../../language/syntax/node.js";

/** A call that declares a test or a suite, with a title and a function. */
export interface Declaration {
  kind: "test" | "suite";
  /** The name that is called, such as `it`. */
  callee: string;
  call: Node;
  title: string;
  /** The function. */
  callback: Node;
}

const KINDS: Record<string, Declaration["kind"]> = { test: "test", it: "test", describe: "suite", suite: "suite" };

/** What the syntax tree of a test file shows of its tests, and of where its names come from. */
export class TestFile {
  /** The module that each imported or required name at the top level comes from. */
  readonly #imported = new Map<string, string>();
  /** For each name that a variable, a function or a parameter takes, the blocks and functions in which it does. */
  readonly #scopes = new Map<string, Set<Node | undefined>>();

  constructor(readonly root: Node) {
    const declare = (names: Node | undefined, scope: Node | undefined) => {
      for (const name of namesIn(names)) this.#scopes.set(name, (this.#scopes.get(name) ?? new Set()).add(scope));
    };
    for (const node of nodesOfType(root, "variable_declarator")) declare(field(node, "name"), node.parent?.parent);
    for (const node of nodesOfType(root, "function_declaration")) declare(field(node, "name"), node.parent);
    for (const node of nodesOfType(root, "formal_parameters")) declare(node, node.parent);
    for (const node of nodesOfType(root, "arrow_function")) declare(field(node, "parameter"), node);
    for (const statement of root.children) {
      for (const [names, module] of importsIn(statement))
        for (const name of namesIn(names)) this.#imported.set(name, module);
    }
  }

  /** The module that a name at some place comes from, "" for a global, or undefined if the file makes it itself. */
  originOf(name: string, place: Node): string | undefined {
    const scope = ancestors(place).find((each) => this.#scopes.get(name)?.has(each));
    return scope ? (scope === this.root ? this.#imported.get(name) : undefined) : (this.#imported.get(name) ?? "");
  }

  get declarations(): Declaration[] {
    return nodesOfType(this.root, "call_expression").flatMap((call) => declarationIn(call) ?? []);
  }
}

/** A modifier, as in `it.skip` or `describe.each`, makes a call no declaration. */
export function declarationIn(call: Node | undefined): Declaration | undefined {
  const callee = field(call, "function")?.text ?? "";
  const kind = Object.hasOwn(KINDS, callee) ? KINDS[callee] : undefined;
  const [title, callback] = argumentsOf(call);
  if (!call || !kind || !title || !callback || !isFunction(callback)) return undefined;
  return { kind, callee, call, title: title.value ?? "", callback };
}

/** The expression that a chain of members starts from. */
export function baseOf(node: Node | undefined): Node | undefined {
  return node?.type === "member_expression" ? baseOf(field(node, "object")) : node;
}

function importsIn(statement: Node): [names: Node | undefined, module: string][] {
  if (statement.type === "import_statement") {
    const [clause] = statement.children;
    const source = field(statement, "source") ?? field(clause, "source");
    return [[clause, source?.value ?? "."]];
  }
  return (statement.type === "variable_declaration" ? statement.children : []).flatMap((declarator) => {
    const module = requiredModule(field(declarator, "value"));
    return module === undefined ? [] : [[field(declarator, "name"), module]];
  });
}

/** In `{ a as b }` and in `{ a: b }`, only `b` is a name of the file. */
function namesIn(node: Node | undefined): string[] {
  const isOuter = (each: Node) => each.field === "key" || (each.field === "name" && field(each.parent, "alias"));
  return descendants(node).flatMap((each) => (each.type === "identifier" && !isOuter(each) ? [each.text] : []));
}
