import { groupBy } from "../../../collections.js";
import { argumentsOf, field, lastName, memoize, type Node, nodesOfType } from "./node.js";

const MAX_STEPS = 12;
const MAX_NAME = 200;
const IMPORTERS = new Set(["__import__", "importlib.import_module", "sys.modules.get"]);

/** What the names in one file stand for. It ignores scopes and order, which is close enough for heuristics. */
export interface Names {
  /** The dotted name behind an expression, through aliases, `getattr` and dynamic imports; empty if it has none. */
  qualified(node: Node | undefined): string;
  /** The expression behind a name that is assigned only once; any other node is returned as it is. */
  resolve(node: Node): Node;
}

export const namesOf = memoize((root: Node): Names => {
  const imported = importsOf(root);
  const assignments = nodesOfType(root, "assignment", "augmented_assignment");
  const assigned = groupBy(assignments, (node) => lastName(field(node, "left")));

  const resolve = (node: Node): Node => {
    const sole = node.type === "identifier" || node.type === "attribute" ? assigned.get(lastName(node)) : undefined;
    return (sole?.length === 1 && sole[0]?.type === "assignment" && field(sole[0], "right")) || node;
  };

  const follow = (node: Node | undefined, steps: number): string => {
    if (!node || steps === 0) return "";
    const member = (object: Node | undefined, name: string | undefined): string => {
      const base = follow(object, steps - 1);
      if (!base || !name) return "";
      return base === "builtins" || base === "__builtins__" ? name : `${base}.${name}`.slice(0, MAX_NAME);
    };
    switch (node.type) {
      case "identifier": {
        const value = resolve(node);
        return imported.get(lastName(node)) ?? ((value !== node && follow(value, steps >> 1)) || lastName(node));
      }
      case "attribute":
        return member(field(node, "object"), lastName(node));
      case "subscript":
        return follow(field(node, "value"), steps - 1) === "sys.modules" ? (stringOf(node.children[1]) ?? "") : "";
      case "call": {
        const callee = follow(field(node, "function"), steps - 1);
        const [first, second] = argumentsOf(node);
        if (callee === "getattr") return member(first, stringOf(second));
        return IMPORTERS.has(callee) ? (stringOf(first) ?? "") : "";
      }
      default:
        return "";
    }
  };
  const qualified = memoize((node: Node) => follow(node, MAX_STEPS));
  return { qualified: (node) => (node ? qualified(node) : ""), resolve };
});

/** The dotted name behind each name that the file imports. */
export const importsOf = memoize((root: Node): ReadonlyMap<string, string> => {
  const imported = new Map<string, string>();
  for (const statement of nodesOfType(root, "import_statement", "import_from_statement")) {
    const from = field(statement, "module_name")?.text;
    for (const item of statement.children.filter((child) => child.field === "name")) {
      const name = (field(item, "name") ?? item).text;
      const alias = field(item, "alias")?.value;
      if (from || alias) imported.set(alias ?? name, (from ? `${from}.${name}` : name).slice(0, MAX_NAME));
    }
  }
  return imported;
});

/** The text of a string, or of strings joined by `+`. */
export function stringOf(node: Node | undefined): string | undefined {
  if (node?.type === "string") return node.value;
  if (node?.type !== "binary_operator" || node.operator !== "+") return undefined;
  const [left, right] = node.children.map(stringOf);
  return left === undefined || right === undefined ? undefined : left + right;
}

/** Each expression in the file that names something, with that name. Of `a.b.c`, only the whole is listed. */
export const referencesOf = memoize((root: Node): { node: Node; name: string }[] => {
  const { qualified } = namesOf(root);
  return nodesOfType(root, "identifier", "attribute", "call").flatMap((node) => {
    const binds = node.field === "name" || node.field === "alias" || node.parent?.type === "dotted_name";
    const name = binds || node.parent?.type === "attribute" ? "" : qualified(node);
    return name ? [{ node, name }] : [];
  });
});

/** Each short constant string in the file, with its text. */
export const stringsOf = memoize((root: Node): { node: Node; text: string }[] =>
  nodesOfType(root, "string", "binary_operator").flatMap((node) => {
    const pieces = node.type === "string" ? node.children.map((piece) => piece.value ?? "{}") : undefined;
    const text = pieces ? pieces.join("") : stringOf(node);
    return text === undefined || text.length > MAX_NAME ? [] : [{ node, text }];
  }),
);

/** Each place that gives an attribute or item a value: `a.b = v`, `setattr(a, "b", v)`, `patch("a.b", v)`. */
export const storesOf = memoize((root: Node): { node: Node; target: string; value: Node | undefined }[] => {
  const { qualified } = namesOf(root);
  const assignments = nodesOfType(root, "assignment", "augmented_assignment").map((node) => {
    const left = field(node, "left");
    const item = left?.type === "subscript" && `${qualified(left.children[0])}[${stringOf(left.children[1]) ?? ""}]`;
    const member = left?.type === "attribute" && `${qualified(field(left, "object"))}.${lastName(left)}`;
    return { node, target: item || member || lastName(left), value: field(node, "right") };
  });
  const calls = nodesOfType(root, "call")
    .filter((node) => /(^|\.)(setattr|mock\.patch(\.object)?|mocker\.patch)$/.test(qualified(field(node, "function"))))
    .map((node) => {
      const [first, second, third] = argumentsOf(node);
      const dotted = stringOf(first);
      if (dotted !== undefined) return { node, target: dotted, value: second };
      return { node, target: `${qualified(first)}.${stringOf(second) ?? ""}`, value: third };
    });
  return [...assignments, ...calls];
});
