import { dottedName, isFunction, stringOf } from "../c-like/expressions.js";
import { hashOf } from "../hash.js";
import type { Definition } from "../language.js";
import { argumentsOf, descendants, field, memoize, type Node } from "../syntax/node.js";
import { type OutlineSyntax, outlineBuilder } from "../syntax/outline.js";
import { COMMON_JS, ownName, requiredModule, targetName, uncast, wrappersIn } from "./bindings.js";

/** What a definition lies in: the dotted name before its own, and whether any of that is a function. */
interface Scope {
  prefix: string;
  local: boolean;
}

const TOP: Scope = { prefix: "", local: false };
/** Past this length a symbol takes no more names, so that deep nesting can't make an outline huge. */
const MAX_PREFIX = 400;
const KINDS: Record<string, Definition["kind"]> = {
  function_declaration: "function",
  function_expression: "function",
  function_signature: "function",
  arrow_function: "function",
  method_definition: "function",
  method_signature: "function",
  class_declaration: "class",
  class: "class",
  enum_declaration: "class",
  interface_declaration: "class",
  type_alias_declaration: "class",
  module: "class",
};

/**
 * Each function below records the definitions and imports in a node. It returns a hash of the node's other code, or
 * undefined if there is none.
 */
export const outlineOf = memoize((root: Node): OutlineSyntax => {
  const { define, addImport, finish } = outlineBuilder(root);

  function split(node: Node, scope: Scope): number | undefined {
    if (node.children.length === 0 || scope.prefix.length > MAX_PREFIX) return node.hash;
    switch (node.type) {
      case "import_statement":
        return imported(node);
      case "export_statement":
        return exported(node, scope);
      case "variable_declaration":
      case "expression_statement":
      case "ambient_declaration": {
        const [first] = node.children;
        if (!scope.local && (first?.type === "string" || requiredModule(first))) return imported(node);
        const rest = node.children.flatMap((child) => split(child, scope) ?? []);
        return rest.length > 0 ? hashOf([node.type, node.operator, ...rest]) : undefined;
      }
      case "variable_declarator":
        return declared(node, scope);
      case "assignment_expression":
        return assigned(node, scope);
      case "field_definition":
        return bound(ownName(node), node, field(node, "value"), scope);
      case "pair": {
        const value = uncast(field(node, "value"));
        if (isFunction(value) || scope.prefix === "") return bound(ownName(node), node, value, scope);
        return remainder(node, { ...scope, prefix: `${scope.prefix}${ownName(node)}.` });
      }
      case "call_expression":
        return called(node, scope);
      case "class_body":
        return members(node, scope);
      case "object":
        // Its methods are definitions only if it has a name to put before theirs.
        return scope.prefix === "" ? node.hash : remainder(node, scope);
      default:
        if (KINDS[node.type] && ownName(node)) return bound(ownName(node), node, node, scope);
        if (!isFunction(node)) return remainder(node, scope);
        return scope.local ? remainder(node, scope) : node.hash;
    }
  }

  function remainder(node: Node, scope: Scope, splitChild = (child: Node) => split(child, scope)): number {
    const parts = node.children.map(splitChild);
    if (parts.every((hash, at) => hash === node.children[at]?.hash)) return node.hash;
    return hashOf([node.type, node.operator, ...parts.filter((hash) => hash !== undefined)]);
  }

  /** Defines a name. Inside a function, only functions and classes are definitions. */
  function bound(name: string, node: Node, given: Node | undefined, scope: Scope, extra: number[] = []) {
    const value = uncast(given);
    const kind = KINDS[value?.type ?? ""] ?? "variable";
    if (!name || (scope.local && kind === "variable")) return remainder(node, scope);
    const symbol = scope.prefix + name;
    const inner = { prefix: `${symbol}.`, local: scope.local || kind === "function" };
    const own = (part: Node): number | undefined => {
      if (part === value) return kind === "variable" ? split(part, inner) : ownCode(part, inner);
      return part.field === "left" || part.field === "name" ? part.hash : remainder(part, inner, own);
    };
    const hash = node === value ? ownCode(node, inner) : remainder(node, inner, own);
    define(symbol, { kind, node, hash: hashOf([node.parent?.operator ?? "", hash, ...extra]), local: scope.local });
    return undefined;
  }

  /** The members of a type are not definitions. */
  function ownCode(definition: Node, scope: Scope): number {
    return /^(interface|type_alias)_declaration$/.test(definition.type)
      ? definition.hash
      : remainder(definition, scope);
  }

  function imported(node: Node): undefined {
    const source = field(node, "source")?.hash ?? 0;
    const names = descendants(node).filter(({ type }) => /^(import|export)_specifier$/.test(type));
    const others = descendants(node, ({ type }) => !/^(named_imports|export_clause)$/.test(type));
    for (const name of names) addImport(hashOf([source, name.hash]));
    addImport(hashOf(others.map(({ type, value, operator }) => value ?? type + operator)));
    return undefined;
  }

  function exported(node: Node, scope: Scope): number | undefined {
    const decorators = node.children.filter(({ type }) => type === "decorator").map(({ hash }) => hash);
    const value = field(node, "declaration") ?? field(node, "value") ?? node.children.at(-1);
    if (!value || field(node, "source") || /^(identifier|export_clause)$/.test(value.type)) return imported(node);
    if (KINDS[value.type]) return bound(ownName(value) || "default", value, value, scope, decorators);
    return value.field === "declaration" ? split(value, scope) : bound("default", node, value, scope);
  }

  function declared(node: Node, scope: Scope): number | undefined {
    const [name, value] = [field(node, "name"), field(node, "value")];
    if (!scope.local && requiredModule(value) !== undefined) return imported(node);
    if (name?.type === "identifier") return bound(ownName(node), node, lastValue(value), scope);
    if (scope.local) return remainder(node, scope);
    for (const { type, field: role, value: each } of descendants(name)) {
      if (type !== "identifier" || role === "key" || role === "right") continue;
      define(scope.prefix + each, { kind: "variable", node, hash: node.hash, local: false });
    }
    return undefined;
  }

  function assigned(node: Node, scope: Scope): number | undefined {
    const [left, value] = [field(node, "left"), uncast(lastValue(node))];
    const name = targetName(left);
    if (scope.local || !/^(module\.)?exports\b/.test(dottedName(left))) return bound(name, node, value, scope);
    if (value?.type === "identifier" || requiredModule(value) !== undefined) return imported(node);
    if (name !== COMMON_JS) return bound(name, node, value, scope);
    if (value?.type !== "object")
      return bound((KINDS[value?.type ?? ""] && ownName(value)) || name, node, value, scope);
    for (const member of value.children) {
      const isAlias = !isFunction(member) && (field(member, "value") ?? member).type === "identifier";
      if (isAlias || split(member, TOP) !== undefined) addImport(member.hash);
    }
    return undefined;
  }

  function called(node: Node, scope: Scope): number | undefined {
    if (scope.local) return remainder(node, scope);
    const [target, second, third] = argumentsOf(node);
    if (node.parent?.type === "expression_statement" && targetName(target)) {
      const [callee, key] = [dottedName(node), stringOf(second)];
      const owner = targetName(target) === COMMON_JS ? "" : `${targetName(target)}.`;
      if (callee === "Object.defineProperty" && key) return bound(owner + key, node, third, scope);
      if (callee === "Object.assign" && owner) return remainder(node, { ...scope, prefix: scope.prefix + owner });
    }
    const wrappers = wrappersIn(node);
    const inside = (part: Node): number | undefined => {
      if (wrappers.includes(part)) return remainder(part, TOP);
      return isFunction(part) ? part.hash : remainder(part, scope, inside);
    };
    return wrappers.length > 0 ? remainder(node, scope, inside) : remainder(node, scope);
  }

  /** In TypeScript's grammar a method's decorators stand before it, and not inside it. */
  function members(body: Node, scope: Scope): number {
    const decorators: number[] = [];
    const rest = body.children.flatMap((member) => {
      if (member.type === "decorator") decorators.push(member.hash);
      else if (isFunction(member)) return bound(ownName(member), member, member, scope, decorators.splice(0)) ?? [];
      else return split(member, scope) ?? [];
      return [];
    });
    return hashOf([...rest, ...decorators]);
  }

  return finish(root.children.flatMap((child) => split(child, TOP) ?? []));
});

/** The value at the end of `a = b = value`. */
function lastValue(node: Node | undefined): Node | undefined {
  return node?.type === "assignment_expression" ? lastValue(field(node, "right")) : node;
}
