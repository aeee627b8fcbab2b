import { commentText, decodeEscapes } from "../c-like/strings.js";
import { hashOf } from "../hash.js";
import { type Grammar, unwrapped } from "../syntax/convert.js";
import type { Node } from "../syntax/node.js";
import { type FileParser, parserFor } from "../syntax/parse.js";
import { boundedName, canonicalNumber } from "../syntax/values.js";
import { blank } from "../text.js";

const shared: Omit<Grammar, "name"> = {
  ignored: new Set(["empty_statement", "hash_bang_line", "html_comment"]),
  sameAs: {
    statement_block: "block",
    property_identifier: "identifier",
    private_property_identifier: "identifier",
    shorthand_property_identifier: "identifier",
    shorthand_property_identifier_pattern: "identifier",
    statement_identifier: "identifier",
    type_identifier: "identifier",
    generator_function: "function_expression",
    generator_function_declaration: "function_declaration",
    abstract_class_declaration: "class_declaration",
    abstract_method_signature: "method_signature",
    public_field_definition: "field_definition",
    lexical_declaration: "variable_declaration",
    internal_module: "module",
    escape_sequence: "string_fragment",
    html_character_reference: "jsx_text",
  },
  leaves: new Set(["identifier", "number", "string", "string_fragment", "regex", "jsx_text"]),
  leafValue({ type, text }) {
    if (type === "identifier") return boundedName(text);
    if (type === "number") return canonicalNumber(text);
    if (type === "jsx_text") return text.replace(/\s+/g, " ").trim();
    return type === "regex" ? text : decodeEscapes(type === "string" ? text.slice(1, -1) : text);
  },
  // `[, b]` takes the second item, and `[b]` the first.
  countsComma: ({ type }, previous) => type.startsWith("array") && (previous === "[" || previous === ","),
  keepsChild: (_, child) => child.type !== "jsx_text" || child.value !== "",
  simplify,
  docstringIn: (comments) => commentText(comments.at(-1)?.startsWith("/*") ? comments.slice(-1) : comments),
};

export const PARSERS = {
  javascript: parserFor({ ...shared, name: "javascript" }),
  typescript: parserFor({ ...shared, name: "typescript", repair }),
  tsx: parserFor({ ...shared, name: "tsx" }),
};

/** The parser for a file, by its name. TypeScript needs two, since `<T>x` is a cast in one and markup in the other. */
export function parserOf(path: string): FileParser | undefined {
  if (/\.([cm]?js|jsx)$/.test(path)) return PARSERS.javascript;
  return /\.[cm]?ts$/.test(path) ? PARSERS.typescript : path.endsWith(".tsx") ? PARSERS.tsx : undefined;
}

/** Works round gaps in the grammar of TypeScript. It doesn't know `in` and `out` before a type's parameter. */
function repair(source: string): string {
  return separateMembers(source.replace(/(?<=[< \t])(in out|out|in(?= \w+( extends| =|,|>))) (?=[A-Z])/g, blank));
}

/**
 * The grammar reads `<T>` or `in:` at the start of a line as the rest of the line before, and then loses its place.
 * In code without semicolons it starts a member of a type, so one is put in place of the last space before it.
 */
function separateMembers(source: string): string {
  return source.replace(/\n[ \t]{1,80}(?=<[A-Z\n]|in\??:)/g, (start, at: number) => {
    const before = source.slice(Math.max(0, at - 2000), at);
    const code = before.endsWith("*/") ? before.slice(0, Math.max(0, before.lastIndexOf("/*"))) : before;
    const last = code
      .slice(-200)
      .replace(/\/\/.*/g, "")
      .trimEnd()
      .slice(-2);
    return /[\w\])}'">]$/.test(last) && last !== "=>" ? `${start.slice(0, -1)};` : start;
  });
}

function simplify(node: Node): Node {
  const [first, second] = node.children;
  switch (node.type) {
    case "required_parameter":
      return node.operator === "" ? unwrapped(node) : node;
    case "union_type":
    case "intersection_type":
    case "parenthesized_type":
      // A formatter puts `|` before the first member too when it breaks a type into lines.
      return unwrapped(node);
    case "formal_parameters":
      // `(x) => y` is the same as `x => y`.
      return first?.type === "identifier" && !second ? Object.assign(node, { hash: first.hash }) : node;
    case "pair":
      // A key is the same with quotes as without.
      return Object.assign(node, { hash: hashOf(["pair", first?.value ?? first?.hash ?? 0, second?.hash ?? 0]) });
    case "template_string": {
      if (node.children.some(({ type }) => type !== "string_fragment")) return node;
      const value = decodeEscapes(node.text.slice(1, -1));
      return Object.assign(node, { type: "string", children: [], value, hash: hashOf(["string", value]) });
    }
    default:
      return node;
  }
}
