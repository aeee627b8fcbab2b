import { MB } from "../../limits.js";
import { cacheByContent } from "../cache.js";
import type { Definition, Outline, Span } from "../language.js";
import { type DefinitionSyntax, outlineOf, undecorated } from "./syntax/definitions.js";
import { field, type Node } from "./syntax/node.js";
import { parseUncached } from "./syntax/parse.js";

const DEFINITION_BYTES = 700;

/** A file's outline. It holds no syntax node, so it is far smaller than the syntax tree and is cached for longer. */
export const outlineFile = cacheByContent<Outline>(
  { maxBytes: 4 * MB, bytesOf: ({ definitions }) => definitions.size * DEFINITION_BYTES },
  async (file) => {
    // The distractor outlines many files once each, and their trees would only crowd the cache.
    const root = await parseUncached(file);
    if (!root) return undefined;
    const { definitions, imports } = outlineOf(root);
    return { definitions: new Map([...definitions].map(([name, each]) => [name, describe(name, each)])), imports };
  },
);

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
