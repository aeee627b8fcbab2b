import type { TreeFile } from "../../tree/tree.js";
import { dottedName } from "../c-like/expressions.js";
import type { Node } from "../syntax/node.js";
import type { FileParser } from "../syntax/parse.js";
import { decodeText } from "../text.js";
import { requiredModule } from "./bindings.js";
import { declaredBy } from "./findings/tests.js";

const ERASED =
  /^(import_statement|export_clause|type_(annotation|arguments|parameters|predicate_annotation)|asserts_annotation|(accessibility|override)_modifier|implements_clause|\w+_signature|(interface|type_alias|ambient)_declaration)$/;

/** Gives the text that takes a node's place, or undefined to keep it. `rewrite` does the same for a part of it. */
type Rule = (node: Node, rewrite: (part: Node) => string) => string | undefined;

/** A file's text with a rule applied to each node, from the outside in. Undefined if the file can't be parsed. */
export async function rewritten({ parse }: FileParser, file: TreeFile, rule: Rule): Promise<string | undefined> {
  const root = await parse(file);
  const source = decodeText(file.content);
  const keep = ({ start, text, children }: Node): string => {
    let [result, at] = ["", start];
    for (const child of children) {
      result += source.slice(at, child.start) + rewrite(child);
      at = child.start + child.text.length;
    }
    return result + source.slice(at, start + text.length);
  };
  const rewrite = (node: Node): string => rule(node, rewrite) ?? keep(node);
  return root && rewrite(root);
}

export const withoutTypes: Rule = (node, rewrite) => {
  const [first] = node.children;
  if (ERASED.test(node.type)) return "";
  if (node.type === "variable_declaration" && requiredModule(first?.children.at(-1)) !== undefined) return "";
  const isCast = /^(as|satisfies|non_null)_expression$/.test(node.type);
  if (first && isCast) return rewrite(first);
  return node.type === "optional_parameter" ? node.children.map(rewrite).join("") : undefined;
};

/** Empties the function of a test, and keeps that of a group. */
export const emptiedTest: Rule = (node) => {
  const call = node.parent?.parent;
  const isBody = call !== undefined && declaredBy(call)?.body === node;
  return isBody && !/^[xf]?(describe|suite|context)/.test(dottedName(call)) ? "() => {}" : undefined;
};
