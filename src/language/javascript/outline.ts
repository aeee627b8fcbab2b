import { spansOf, textBefore } from "../c-like/describe.js";
import type { Definition } from "../language.js";
import { ancestors, field, type Node } from "../syntax/node.js";
import type { DefinitionSyntax } from "../syntax/outline.js";
import { uncast } from "./bindings.js";

/** What stands around a definition and is part of its statement, as `export const` does. */
const WRAPPER = /^(export_statement|variable_declaration|expression_statement|ambient_declaration)$/;
const TYPE = /^(interface|type_alias|ambient)_declaration$/;

export function describe(symbol: string, { kind, node, redefinitions, hash, local }: DefinitionSyntax): Definition {
  const statement = statementOf(node);
  return {
    kind,
    spans: spansOf(node, redefinitions),
    hash,
    signature: kind === "module" ? "" : signatureOf(node),
    docstring: statement.docstring ?? firstDecorator(node)?.docstring,
    local,
    metadata: /^(version|VERSION)$/.test(symbol) || [node, ...ancestors(node)].some(({ type }) => TYPE.test(type)),
  };
}

function statementOf(node: Node): Node {
  return node.parent && WRAPPER.test(node.parent.type) ? statementOf(node.parent) : node;
}

function firstDecorator(method: Node): Node | undefined {
  const siblings = method.parent?.type === "class_body" ? method.parent.children : [];
  let at = siblings.indexOf(method);
  while (siblings[at - 1]?.type === "decorator") at--;
  return siblings[at];
}

function signatureOf(node: Node): string {
  const value = field(node, "value") ?? field(node, "right") ?? field(node, "arguments");
  const keyword = node.parent?.type === "variable_declaration" ? `${node.parent.operator} ` : "";
  return keyword + textBefore(node, field(node, "body") ?? field(uncast(value), "body") ?? value);
}
