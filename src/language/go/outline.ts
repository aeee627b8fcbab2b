import { spansOf, textBefore } from "../c-like/describe.js";
import { isFunction } from "../c-like/expressions.js";
import { hashOf } from "../hash.js";
import type { Definition } from "../language.js";
import { ancestors, descendants, field, memoize, type Node } from "../syntax/node.js";
import { type DefinitionSyntax, type OutlineSyntax, outlineBuilder } from "../syntax/outline.js";
import { functionName } from "./parse.js";

/** Of those that one declaration gives. A change to the rest is a change to these. */
const MAX_NAMES = 100;
const SPEC = /^((const|var|type|import)_spec|type_alias)$/;

const usesIota = memoize((spec: Node) => descendants(spec).some(({ type }) => type === "iota"));

export const outlineOf = memoize((root: Node): OutlineSyntax => {
  const { define, addImport, finish } = outlineBuilder(root);
  const rest: number[] = [];
  /** The directives, such as `//go:embed`, that stand before the declaration being read. */
  const directives: number[] = [];

  const defineSpecs = (declaration: Node): void => {
    let repeated: Node | undefined;
    const specs = descendants(declaration, ({ type }) => !SPEC.test(type)).filter(({ type }) => SPEC.test(type));
    for (const [index, node] of specs.entries()) {
      if (node.type === "import_spec") {
        addImport(node.hash);
        continue;
      }
      // A constant with no value repeats the last one that was given, and `iota` is its place in the group.
      if (field(node, "value") || node.type !== "const_spec") repeated = node;
      const place = repeated && usesIota(repeated) ? index : 0;
      const hash = hashOf([...directives, node.hash, repeated?.hash ?? 0, place]);
      const kind = node.type.startsWith("type") ? "class" : isFunction(field(node, "value")) ? "function" : "variable";
      for (const { value = "_" } of node.children.filter((child) => child.field === "name").slice(0, MAX_NAMES)) {
        if (value === "_") rest.push(hash);
        else define(value, { kind, node, hash, local: false });
      }
    }
    rest.push(...declaration.children.flatMap(({ type, hash }) => (type === "comment" ? [hash] : [])));
  };

  const visit = (node: Node): void => {
    if (node.type === "comment") {
      directives.push(node.hash);
      return;
    }
    if (node.type === "package_clause") {
      addImport(node.hash);
      rest.push(...directives);
    } else if (isFunction(node)) {
      define(functionName(node), { kind: "function", node, hash: hashOf([...directives, node.hash]), local: false });
    } else if (/^(const|var|type|import)_declaration$/.test(node.type)) defineSpecs(node);
    else if (node.type === "ERROR" && node.children.length > 0) node.children.forEach(visit);
    else rest.push(node.hash);
    directives.length = 0;
  };
  root.children.forEach(visit);
  return finish(rest);
});

export function describe(symbol: string, { kind, node, redefinitions, hash }: DefinitionSyntax): Definition {
  const declaration = ancestors(node).find(({ type }) => type.endsWith("_declaration"));
  const [type, value] = [field(node, "type"), field(node, "value")];
  const members = type?.type === "struct_type" || type?.type === "interface_type";
  const header = members
    ? `${textBefore(node, type)} ${type.operator}`
    : textBefore(node, field(node, "body") ?? (isFunction(value) ? field(value, "body") : value));
  return {
    kind,
    spans: spansOf(node, redefinitions),
    hash,
    signature: kind === "module" ? "" : declaration ? `${declaration.operator} ${header}` : header,
    docstring: node.docstring ?? declaration?.docstring,
    local: false,
    metadata: /^[vV]ersion$/.test(symbol),
  };
}
