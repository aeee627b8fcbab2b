import { lastName } from "../../c-like/expressions.js";
import { type Import, namesWith } from "../../c-like/names.js";
import { descendants, field, type Node, nodesOfType } from "../../syntax/node.js";
import { requiredModule } from "../bindings.js";

export const namesOf = namesWith({
  importsOf: (root) => [
    ...nodesOfType(root, "import_statement")
      .filter(({ operator }) => !operator.includes("type"))
      .map(importOf),
    ...nodesOfType(root, "call_expression").flatMap((node) => {
      const module = requiredModule(node);
      return module === undefined ? [] : [{ node, module, names: [] }];
    }),
  ],
  assignmentsOf: (root) =>
    nodesOfType(root, "variable_declarator", "assignment_expression", "augmented_assignment_expression").flatMap(
      (node) => {
        const [target] = node.children;
        const value = field(node, "value") ?? field(node, "right");
        if (target?.type !== "object_pattern")
          return target?.type === "identifier" ? [{ name: lastName(target), value }] : [];
        return target.children.map((part) => ({
          name: lastName(field(part, "value") ?? part),
          value,
          member: lastName(field(part, "key") ?? part),
        }));
      },
    ),
  loadedBy: (node) => (node.type === "call_expression" ? bareName(requiredModule(node) ?? "") : undefined),
  global: /^(globalThis|global|window|self)$/,
});

function importOf(node: Node): Import {
  const parts = descendants(node);
  const module = parts.find(({ field }) => field === "source")?.value ?? "";
  const names = parts.flatMap((part): Import["names"] => {
    if (part.type === "import_specifier") {
      return [[lastName(part.children.at(-1)), `${bareName(module)}.${part.children[0]?.value}`]];
    }
    const isWhole = part.type === "identifier" && part.parent?.type !== "import_specifier";
    return isWhole ? [[lastName(part), bareName(module)]] : [];
  });
  return { node, module, names };
}

/** One name for each of Node's modules, however it is imported. */
function bareName(module: string): string {
  return module.replace(/^node:(?!test)|\/(strict|promises)$/g, "");
}
