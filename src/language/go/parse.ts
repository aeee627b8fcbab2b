import { commentText, decodeEscapes } from "../c-like/strings.js";
import { unwrapped } from "../syntax/convert.js";
import { field, type Node } from "../syntax/node.js";
import { parserFor } from "../syntax/parse.js";
import { boundedName, canonicalNumber } from "../syntax/values.js";

export const goParser = parserFor({
  name: "go",
  ignored: new Set(["empty_statement", "\n", "\0", "source_file_token1"]),
  sameAs: {
    field_identifier: "identifier",
    package_identifier: "identifier",
    label_name: "identifier",
    interpreted_string_literal: "string",
    raw_string_literal: "string",
    rune_literal: "rune",
    int_literal: "number",
    float_literal: "number",
    imaginary_literal: "number",
    selector_expression: "member_expression",
    argument_list: "arguments",
    keyed_element: "pair",
    func_literal: "function_expression",
    expression_switch_statement: "switch_statement",
    expression_case: "switch_case",
  },
  leaves: new Set(["identifier", "type_identifier", "string", "rune", "number"]),
  leafValue({ type, text }) {
    if (type.endsWith("identifier")) return boundedName(text);
    // `1.0` is not `1`, since it makes a division exact, and `0644` is octal.
    if (type === "number") return /^(0x[\da-f_]+|[1-9][\d_]*)$/i.test(text) ? canonicalNumber(text) : text;
    return text.startsWith("`") ? text.slice(1, -1) : decodeEscapes(text.slice(1, -1));
  },
  simplify,
  docstringIn: commentText,
  directive: /^\/\/(go:(?!generate)| ?\+build )/,
});

export function isGo(path: string): boolean {
  return path.endsWith(".go");
}

function simplify(node: Node): Node {
  if (node.type === "literal_element" || node.type === "expression_list") return unwrapped(node);
  const [operand, name] = node.children;
  if (node.type === "member_expression" && operand && name) [operand.field, name.field] = ["object", "property"];
  const list = node.children.at(-1);
  if (list?.type === "statement_list") {
    node.children = [...node.children.slice(0, -1), ...list.children];
    for (const statement of list.children) statement.parent = node;
  }
  return node;
}

/** The name of a function, or of a method with its receiver's type before it. */
export function functionName(declaration: Node): string {
  let receiver = field(field(declaration, "receiver")?.children[0], "type");
  while (receiver && receiver.type !== "type_identifier") receiver = receiver.children[0];
  return (receiver ? `${receiver.value}.` : "") + (field(declaration, "name")?.value ?? "");
}
