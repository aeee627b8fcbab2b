import { hashOf } from "../../hash.js";
import { type OutlineSyntax, outlineBuilder } from "../../syntax/outline.js";
import { descendants, field, isDefinition, memoize, type Node, nameOf } from "./node.js";

export const outlineOf = memoize((root: Node): OutlineSyntax => {
  const { define, addImport, finish } = outlineBuilder(root);

  /** Records the definitions and imports in a statement. Returns the hash of its other code, if it has any. */
  const split = (node: Node, prefix: string, local: boolean): number | undefined => {
    const definition = undecorated(node);
    if (isDefinition(definition)) {
      const symbol = prefix + nameOf(definition);
      const kind = definition.type === "class_definition" ? "class" : "function";
      const decorators = node === definition ? [] : node.children.slice(0, -1).map((decorator) => decorator.hash);
      const hash = hashOf([...decorators, remainder(definition, `${symbol}.`, local || kind === "function")]);
      define(symbol, { kind, node, hash, local });
      return undefined;
    }
    if (prefix === "" && node.type.includes("import_") && node.type.endsWith("_statement")) {
      const from = field(node, "module_name");
      for (const name of node.children) if (name !== from) addImport(hashOf([from?.hash ?? 0, name.hash]));
      return undefined;
    }
    const names = local ? [] : assignedNames(node);
    for (const name of names) define(prefix + name, { kind: "variable", node, hash: node.hash, local });
    if (names.length > 0) return undefined;
    return holdsStatements(node) ? remainder(node, prefix, local) : node.hash;
  };

  const remainder = (node: Node, prefix: string, local: boolean): number =>
    hashOf([node.type, node.operator, ...node.children.flatMap((child) => split(child, prefix, local) ?? [])]);

  return finish(root.children.flatMap((child) => split(child, "", false) ?? []));
});

export function undecorated(node: Node): Node {
  return (node.type === "decorated_definition" && field(node, "definition")) || node;
}

function holdsStatements(node: Node): boolean {
  return node.type === "block" || node.type === "ERROR" || node.children.some((child) => child.type === "block");
}

/** The variables that a statement sets. `TABLE[key] = value` belongs to `TABLE`. */
function assignedNames(statement: Node): string[] {
  const names: string[] = [];
  if (statement.type !== "expression_statement") return names;
  for (let at = statement.children[0]; at?.type.endsWith("assignment"); at = field(at, "right")) {
    for (const target of descendants(field(at, "left"), (node) => node.type.endsWith("_pattern"))) {
      const name = target.type === "subscript" ? field(target, "value") : target;
      const inside = target.parent?.type === "attribute" || target.parent?.type === "subscript";
      if (name?.type === "identifier" && name.value && !inside) names.push(name.value);
    }
  }
  return names;
}
