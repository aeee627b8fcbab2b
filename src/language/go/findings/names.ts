import { posix } from "node:path";
import { lastName } from "../../c-like/expressions.js";
import { namesWith } from "../../c-like/names.js";
import { field, type Node, nodesOfType } from "../../syntax/node.js";

export const namesOf = namesWith({
  importsOf: (root) =>
    nodesOfType(root, "import_spec").map((node) => {
      const [module, alias] = [field(node, "path")?.value ?? "", field(node, "name")?.value];
      return { node, module, names: alias ? [[alias, posix.basename(module)]] : [] };
    }),
  assignmentsOf: (root) =>
    bindingsIn(root).flatMap(({ targets, values }) =>
      targets.flatMap((target, at) => {
        const value = values.length === targets.length ? values[at] : undefined;
        return target.type === "identifier" ? [{ name: lastName(target), value }] : [];
      }),
    ),
});

/** Each declaration and assignment, with its two sides. */
export function bindingsIn(root: Node): { node: Node; targets: Node[]; values: Node[] }[] {
  return nodesOfType(root, "const_spec", "var_spec", "short_var_declaration", "assignment_statement").map((node) => ({
    node,
    targets: node.children.filter((child) => child.field === "name" || child.field === "left").flatMap(listed),
    values: listed(field(node, "value") ?? field(node, "right")),
  }));
}

/** The expressions of a list, or the one that stands in its place. */
export function listed(node: Node | undefined): Node[] {
  return node?.type === "expression_list" ? node.children : node ? [node] : [];
}
