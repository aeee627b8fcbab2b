import { groupBy } from "../../collections.js";
import { argumentsOf, field, memoize, type Node, nodesOfType } from "../syntax/node.js";
import { lastName, stringOf } from "./expressions.js";

const MAX_STEPS = 12;
const MAX_NAME = 200;

/** What the names in one file stand for. It ignores scopes and order, which is close enough for heuristics. */
export interface Names {
  /** The dotted name behind an expression, through imports and aliases; empty if it has none. */
  qualified(node: Node | undefined): string;
  /** The expression behind a name that is assigned only once; any other node is returned as it is. */
  resolve(node: Node): Node;
  /** Each expression that names something, with that name. Of `a.b.c`, only the whole is listed. */
  references: { node: Node; name: string }[];
  /** Each call, with the name of what it calls. */
  calls: { node: Node; name: string; args: Node[] }[];
  /** Each short constant string, or the fixed part of a template. */
  strings: { node: Node; text: string }[];
  imports: Import[];
}

export interface Import {
  node: Node;
  module: string;
  /** The dotted name behind each name that it binds. */
  names: [local: string, qualified: string][];
}

/** How a language binds names. */
export interface Bindings {
  importsOf(root: Node): Import[];
  /** Each place that gives a name a value. `member` is the part of the value that a pattern takes. */
  assignmentsOf(root: Node): { name: string; value: Node | undefined; member?: string }[];
  /** The module that an expression loads, if it is such a call. */
  loadedBy?(node: Node): string | undefined;
  /** The names of the global object. */
  global?: RegExp;
}

export function namesWith({ importsOf, assignmentsOf, loadedBy, global }: Bindings): (root: Node) => Names {
  return memoize((root: Node): Names => {
    const imports = importsOf(root);
    const imported = new Map(imports.flatMap(({ names }) => names));
    const assigned = groupBy(assignmentsOf(root), ({ name }) => name);
    const soleAssignment = (node: Node) => {
      const all = node.type === "identifier" ? assigned.get(lastName(node)) : undefined;
      return all?.length === 1 ? all[0] : undefined;
    };

    const follow = (node: Node | undefined, steps: number): string => {
      if (!node || steps === 0) return "";
      const member = (object: Node | undefined, name: string, left = steps - 1): string => {
        const base = follow(object, left);
        return base && (global?.test(base) ? name : `${base}.${name}`.slice(0, MAX_NAME));
      };
      if (node.type === "identifier") {
        const { value, member: part } = soleAssignment(node) ?? {};
        const alias = part ? member(value, part, steps >> 1) : follow(value, steps >> 1);
        return imported.get(lastName(node)) ?? (alias || lastName(node));
      }
      if (/^(as|non_null|await)_expression$/.test(node.type)) return follow(node.children[0], steps - 1);
      if (/^(member|subscript)_expression$/.test(node.type)) return member(node.children[0], lastName(node) || "*");
      return node.type === "this" || node.type === "meta_property" ? node.text : (loadedBy?.(node) ?? "");
    };
    const qualified = memoize((node: Node) => follow(node, MAX_STEPS));

    const isUse = ({ field: role }: Node) => !/^(object|property|name|key|alias)$/.test(role ?? "");
    return {
      qualified: (node) => (node ? qualified(node) : ""),
      resolve(node) {
        const sole = soleAssignment(node);
        return (!sole?.member && sole?.value) || node;
      },
      references: nodesOfType(root, "identifier", "member_expression", "subscript_expression")
        .filter(isUse)
        .map((node) => ({ node, name: qualified(node) })),
      calls: nodesOfType(root, "call_expression").map((node) => ({
        node,
        name: qualified(field(node, "function") ?? node) || lastName(node),
        args: argumentsOf(node),
      })),
      strings: nodesOfType(root, "string", "binary_expression", "template_string").flatMap((node) => {
        const pieces = node.type === "template_string" ? node.children.map(({ value }) => value ?? "{}") : undefined;
        const text = pieces ? pieces.join("") : stringOf(node);
        return text === undefined ? [] : [{ node, text: text.slice(0, MAX_NAME) }];
      }),
      imports,
    };
  });
}
