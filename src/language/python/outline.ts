import type { Definition, Span } from "../language.js";
import { type DefinitionSyntax, outliner } from "../syntax/outline.js";
import { outlineOf, undecorated } from "./syntax/definitions.js";
import { field, type Node } from "./syntax/node.js";
import { pythonParser } from "./syntax/parse.js";

export const outlineFile = outliner(pythonParser, outlineOf, describe);

function describe(name: string, { kind, node, redefinitions, hash, local }: DefinitionSyntax): Definition {
  return {
    kind,
    spans: [spanOf(node), ...redefinitions.map(spanOf)],
    hash,
    signature: signatureOf(kind, undecorated(node)),
    docstring: field(undecorated(node), "body")?.docstring?.trim(),
    local,
    metadata: name === "__all__" || name === "__version__",
  };
}

function spanOf(node: Node): Span {
  return { startLine: node.line, headerLine: undecorated(node).line, endLine: node.endLine };
}

function signatureOf(kind: Definition["kind"], node: Node): string {
  if (kind === "module") return "";
  const text = (name: string, prefix = ""): string => {
    const part = field(kind === "variable" ? node.children[0] : node, name);
    return part ? prefix + part.text.replace(/\s+/g, " ") : "";
  };
  if (kind === "variable") return text("left") + text("type", ": ");
  const keyword = kind === "class" ? "class" : node.operator.startsWith("async") ? "async def" : "def";
  const rest = text("type_parameters") + text("superclasses") + text("parameters") + text("return_type", " -> ");
  return `${keyword} ${text("name")}${rest}`;
}
