import { isFunction } from "../c-like/expressions.js";
import { findingsWith } from "../c-like/findings.js";
import type { Language } from "../language.js";
import { slipsWith } from "../slips.js";
import { namesByLine } from "../syntax/names-by-line.js";
import type { Node } from "../syntax/node.js";
import { outliner } from "../syntax/outline.js";
import { blank } from "../text.js";
import { requiredModule } from "./bindings.js";
import { outlineOf } from "./definitions.js";
import { dialect } from "./findings/index.js";
import { describe } from "./outline.js";
import { PARSERS, parserOf } from "./parse.js";
import { isAuxiliary, isTest } from "./paths.js";
import { emptiedTest, rewritten, withoutTypes } from "./rewrite.js";

/** A slash starts a regular expression where no operand stands before it. */
const NOT_CODE =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|`(?:\\[\s\S]|[^\\`])*`?|(["'])(?:\\\r?[\s\S]|[^\\\n])*?(?:\1|(?=\n)|$)|\/(?<=(?:^|[(,=:[!&|?;{]|=>|\breturn)\s{0,40}\/)(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\n[]){1,500}\//g;
const DECLARATIVE =
  /^(import_statement|export_clause|type_(annotation|arguments|parameters)|class_heritage|\w+_signature|(interface|type_alias|ambient)_declaration)$/;

const analyses = findingsWith(dialect);

/** JavaScript, TypeScript and TSX. They differ only in their grammars. */
export const javascriptLanguages: Language[] = Object.values(PARSERS).map((parser) => ({
  owns: (path) => parserOf(path) === parser,
  isTest,
  isAuxiliary,
  outline: outliner(parser, outlineOf, describe),
  ...analyses,
  implementationNames: (file) => namesByLine(parser.parse, file, isImplementation),
  compiledText: (file) => rewritten(parser, file, withoutTypes),
  passingTests: async (file) => (await rewritten(parser, file, emptiedTest)) ?? "",
  codeOnly: (source) => source.replace(NOT_CODE, blank),
  lineComment: "//",
  // Outside a condition, these two mostly choose a default value.
  slips: slipsWith("&&", "||", /\b(if|while) ?\(/),
}));

function isImplementation(node: Node): boolean {
  const { parent, field: role } = node;
  if (DECLARATIVE.test(node.type)) return false;
  if (node.type === "variable_declarator") return requiredModule(node.children.at(-1)) === undefined;
  if (isFunction(parent) || parent?.type === "class_declaration") return role === "body";
  // In `exports.parse = function (text) {`, the target is the function's name.
  return !(role === "left" && parent?.type === "assignment_expression" && isFunction(parent.children.at(-1)));
}
