import { contains } from "../edit/source.js";
import { isParameter, keyOf, useOf } from "../edit/uses.js";
import { undecorated } from "../syntax/definitions.js";
import {
  ancestors,
  descendants,
  field,
  isDefinition,
  lastName,
  memoize,
  type Node,
  nameOf,
  ownNodes,
} from "../syntax/node.js";

/** A piece of a test file that can be taken out alone: a statement of the module or of a class, or one name of an import. */
export interface Part {
  node: Node;
  kind: "test" | "class" | "fixture" | "helper" | "import" | "other";
  /** The names that it defines. */
  names: string[];
  /** What it refers to, without its members: `name`, `.attribute`, `(parameter` or `"string`. */
  mentions: ReadonlySet<string>;
  /** The class that it is a member of. */
  owner: Part | undefined;
}

/** What a test runner finds by its name, so that it is in use even if nothing mentions it. */
const FOUND_BY_NAME =
  /^(__\w+__|pytest\w+|collect_ignore\w*|load_tests|runTest|maxDiff|longMessage|failureException|(async)?(set_?up|tear_?down)(_?(module|class|method|function))?)$/i;

/** In source order, with a class before its members. */
export function partsOf(block: Node, owner?: Part): Part[] {
  const assigned = new Set(block.children.flatMap(boundNames));
  return block.children.flatMap((node): Part[] => {
    const definition = undecorated(node);
    const part = (kind: Part["kind"], names: string[], at = node): Part => {
      const isKept = names.length === 0 || names.some((name) => FOUND_BY_NAME.test(name));
      return { node: at, kind: isKept ? "other" : kind, names, mentions: mentionsIn(at), owner };
    };
    if (/^import_(from_)?statement$/.test(node.type)) {
      const items = node.children.filter((child) => child.field === "name");
      return items.length > 0 ? items.map((item) => part("import", [importedName(item)], item)) : [part("other", [])];
    }
    const name = nameOf(definition);
    if (definition.type === "class_definition") {
      const body = field(definition, "body");
      const self = { ...part("class", [name]), mentions: mentionsIn(node, body) };
      return [self, ...(body ? partsOf(body, self) : [])];
    }
    if (definition.type === "function_definition") {
      const fixture = node.children.find(
        ({ type, children }) => type === "decorator" && /fixture$/.test(lastName(children[0])),
      );
      if (!fixture) return [part(name.startsWith("test") ? "test" : "helper", [name])];
      const alias = /\bname\s*=\s*["'](\w+)/.exec(fixture.text)?.[1];
      return [
        part(/\bautouse\s*=(?!\s*False)/.test(fixture.text) ? "other" : "fixture", alias ? [name, alias] : [name]),
      ];
    }
    const names = boundNames(node);
    if (names.some((bound) => bound.startsWith("test") && owner)) return [part("test", names)];
    const extended = /^\w+(?=\[|\.(append|extend|update|add)\(|\s*[+|]=)/.exec(node.text)?.[0];
    return [part("helper", names.length === 0 && extended && assigned.has(extended) ? [extended] : names)];
  });
}

/** The names that a statement binds, if it does nothing else. It may choose between bindings, as `try: import` does. */
function boundNames(statement: Node): string[] {
  if (/^(try|if)_statement$/.test(statement.type)) {
    const blocks = statement.children
      .flatMap((part) => [part, ...part.children])
      .filter(({ type }) => type === "block");
    const names = blocks
      .flatMap(({ children }) => children)
      .map((node) => {
        if (node.type.startsWith("import_"))
          return node.children.filter((item) => item.field === "name").map(importedName);
        const name = nameOf(undecorated(node));
        return name ? (/^test/i.test(name) ? [] : [name]) : boundNames(node);
      });
    return names.some((some) => some.length === 0) ? [] : names.flat();
  }
  const targets: Node[] = [];
  const first = statement.type === "expression_statement" ? statement.children[0] : undefined;
  for (let at = first; at?.type === "assignment"; at = field(at, "right")) {
    targets.push(...descendants(field(at, "left")).filter(({ type }) => !type.endsWith("_pattern")));
  }
  return targets.every(({ type }) => type === "identifier") ? targets.map(({ text }) => text) : [];
}

function importedName(item: Node): string {
  return field(item, "alias")?.text ?? item.text.split(".")[0] ?? "";
}

/** A string counts where it could name something, as in `usefixtures("a")`, `"a,b"` or `patch("tests.util.a")`. */
function mentionsIn(root: Node, skipped?: Node): Set<string> {
  const words = new Set<string>();
  for (const node of descendants(root, (inner) => inner !== skipped && inner.field !== "module_name")) {
    const isLabel =
      node.field === "name" && (node.parent?.type === "keyword_argument" || (node.parent && isDefinition(node.parent)));
    if (node.type === "identifier" && !isLabel && !isLocal(node))
      words.add(isParameter(node) ? `(${node.text}` : keyOf(node));
    if (node.type === "string" && /^[\w.]+(, ?\w+)*$/.test(node.value ?? "")) {
      for (const word of node.value?.match(/\w+/g) ?? []) words.add(`"${word}`);
    }
    if (node.type === "type") for (const word of node.text.match(/\w+/g) ?? []) words.add(word);
  }
  return words;
}

/** Whether an identifier is a variable of a function around it, and so is not the module's one of that name. */
function isLocal(identifier: Node): boolean {
  if (identifier.field === "attribute" || isParameter(identifier)) return false;
  return ancestors(identifier).some((outer) => {
    const body = outer.type === "function_definition" ? field(outer, "body") : undefined;
    return body !== undefined && contains(body, identifier) && localsOf(outer).has(identifier.text);
  });
}

const localsOf = memoize((definition: Node): ReadonlySet<string> => {
  const names = ownNodes(definition).filter(({ type, field: role }) => type === "identifier" && role !== "attribute");
  const bound = names.filter(
    (name) => isParameter(name) || (name.parent?.type === "assignment" && useOf(name) === "binds"),
  );
  const shared = names.filter(({ parent }) => parent?.type === "global_statement").map(({ text }) => text);
  return new Set(bound.map(({ text }) => text).filter((name) => !shared.includes(name)));
});
