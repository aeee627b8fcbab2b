import { hashOf } from "../../hash.js";
import type { Grammar } from "../../syntax/convert.js";
import type { Node } from "../../syntax/node.js";
import { boundedName, canonicalNumber } from "../../syntax/values.js";
import { decodeString } from "./text.js";

const MAX_INDENTATIONS = 300;

export const grammar: Grammar = {
  name: "python",
  ignored: new Set(["line_continuation", "pass_statement", "string_end"]),
  sameAs: { expression_list: "tuple", pattern_list: "tuple_pattern" },
  leaves: new Set(["identifier", "integer", "float", "string_start", "string_content", "type_conversion"]),
  verbatim: "format_specifier",
  leafValue({ type, text }) {
    if (type === "integer" || type === "float") return canonicalNumber(text);
    return type === "identifier" ? boundedName(text).normalize("NFKC") : text;
  },
  // `a[1,]` indexes with a tuple and `a[1]` does not.
  countsComma: (node) => node.type === "subscript" && node.children.length === 2,
  keepsChild,
  simplify: (node) => (node.type === "string" || node.type === "concatenated_string" ? joinString(node) : node),
  // At about 500 levels of indentation the grammar's scanner corrupts the memory that all parsers share, and later
  // files fail too. Each level needs its own run of white space, so counting the distinct runs bounds the depth.
  refuses: (source) => new Set(source.match(/(?:[ \t\f]|\\\n)+/g)).size > MAX_INDENTATIONS,
};

function keepsChild(parent: Node, child: Node): boolean {
  const [only] = child.children;
  if (child.type === "expression_statement" && child.children.length === 1) {
    if (only?.type === "string" && only.value !== undefined) {
      if (parent.children.length === 0) parent.docstring ??= only.value;
      return false;
    }
  }
  return child.field !== "superclasses" || only !== undefined;
}

/** Leaves a string with its decoded pieces and interpolations as children, however it was quoted or split. */
function joinString(node: Node): Node {
  const joined = node.type === "concatenated_string";
  const opening = /^[a-z]*/i.exec(node.text)?.[0].toLowerCase() ?? "";
  const pieces: Node[] = [];
  for (const piece of joined ? node.children.flatMap((part) => part.children) : node.children.slice(1)) {
    const last = pieces.at(-1);
    if (piece.type === "string_content" && !joined) piece.value = decodeString(piece.text, opening);
    if (piece.type === "string_content" && last?.type === "string_content") last.value += piece.value ?? "";
    else pieces.push(piece);
    piece.parent = node;
  }
  // A string at the depth limit was not read, and is left as it is.
  if (node.children.length === 0) return node;
  node.type = "string";
  node.children = pieces;
  if (pieces.every((piece) => piece.type === "string_content")) node.value = pieces[0]?.value ?? "";
  node.hash = hashOf([opening.includes("b") ? "bytes" : "string", ...pieces.map((piece) => piece.value ?? piece.hash)]);
  return node;
}
