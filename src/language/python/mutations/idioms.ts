import { removeItems } from "../edit/lines.js";
import { replace, type Source } from "../edit/source.js";
import { isBoundAt } from "../edit/uses.js";
import { isConstant } from "../syntax/literals.js";
import { argumentsOf, field, lastName, type Node } from "../syntax/node.js";
import { type Candidate, isCondition, isName, type Operator, swap } from "./operator.js";

/** Where `a or b` can stand with no parentheses. */
const TAKES_OR = /^(assignment|return_statement|argument_list|keyword_argument|pair)$/;

/** Writes a test for a missing value as one for a false value, so that 0 and "" count as missing. */
function* missingForFalse(node: Node): Iterable<Candidate> {
  const as = (text: string): Candidate => ({
    kind: "false for missing",
    plausibility: 0.95,
    edits: [replace(node, text)],
  });
  if (node.text.includes("\n")) return;
  const takesOr = TAKES_OR.test(node.parent?.type ?? "");
  const [key, fallback] = argumentsOf(node);
  if (
    takesOr &&
    node.type === "call" &&
    lastName(node) === "get" &&
    key &&
    fallback &&
    argumentsOf(node).length === 2
  ) {
    const isTruthy = isName(fallback) || /^(true|call)$/.test(fallback.type) || /[^0]/.test(fallback.value ?? "");
    if (isTruthy) yield as(`${field(node, "function")?.text}(${key.text}) or ${fallback.text}`);
  }
  const [first, second, third] = node.children;
  if (takesOr && node.type === "conditional_expression" && second?.children[1]?.type === "none") {
    const [value, other] = second.operator === "is not" ? [first, third] : [third, first];
    const isPlain = other && !/^(conditional_expression|lambda|tuple|named_expression|yield)$/.test(other.type);
    if (isPlain && isName(value) && value?.hash === second.children[0]?.hash)
      yield as(`${value?.text} or ${other.text}`);
  }
  if (node.type === "comparison_operator" && /^(not )?in$/.test(node.operator) && node.field === "condition") {
    const isMapping = node.parent?.text.includes(`${second?.text}[${first?.text}]`);
    if (isMapping && isName(second) && first?.type !== "named_expression") {
      yield as(`${node.operator === "in" ? "" : "not "}${second?.text}.get(${first?.text})`);
    }
  }
}

/** Changes which of two values wins. */
function* priorities(node: Node, source: Source): Iterable<Candidate> {
  const kind = "wrong priority";
  const [first, second] = node.children;
  if (node.type === "expression_statement" && first?.type === "call" && lastName(first) === "setdefault") {
    const [key, value] = argumentsOf(first);
    const text = `${field(field(first, "function"), "object")?.text}[${key?.text}] = ${value?.text}`;
    const isPlain =
      argumentsOf(first).every(({ type }) => !/splat|keyword|named/.test(type)) && !node.text.includes("\n");
    if (value && isPlain && field(first, "function")?.type === "attribute") {
      yield { kind, plausibility: 0.9, edits: [replace(node, text)] };
    }
  }
  if (!first || !second || node.children.length > 2) return;
  const isMerge = node.type === "dictionary" && node.children.every(({ type }) => type === "dictionary_splat");
  const isFallback = node.type === "boolean_operator" && node.operator === "or" && !isCondition(node);
  // A function or a constant is never false, so no one would put it first.
  const isVariable = (name: Node): boolean => name.type === "attribute" || isBoundAt(name.text, node);
  if (isMerge || (isFallback && isName(first) && isName(second) && isVariable(second))) {
    yield { kind, plausibility: 0.8, edits: swap(source, first, second) };
  }
}

/** Leaves a part out of a tuple that is used to look up, hash or sort. */
function* keys(node: Node, source: Source): Iterable<Candidate> {
  const { parent, children } = node;
  if (node.type !== "tuple" || !parent || children.length < 2 || isConstant(node)) return;
  const holder = parent.type === "lambda" ? parent.parent : parent;
  const name = lastName(field(holder, "left") ?? field(holder, "name"));
  if (node.field === "left" || !(/(^|_)key$/.test(name) || lastName(parent.parent) === "hash")) return;
  for (const [index, item] of children.entries()) {
    const other = children[1 - index];
    const isPlain = other && !/splat|named|yield/.test(other.type) && !other.text.includes("\n");
    const isSpaced = /\W/.test(source.text[node.start - 1] ?? "");
    const alone = isPlain && isSpaced ? [replace(node, other.text)] : undefined;
    const edits = children.length > 2 ? removeItems(source, children, [item]) : alone;
    yield { kind: "incomplete key", plausibility: 0.9, edits };
  }
}

const PATTERN_SLIPS: readonly [RegExp, string][] = [
  [/(?<=\\[dsw]|[^\\]\])\+(?!\?)/g, ""],
  [/(?<=\\[dsw]|[^\\]\])\*/g, "+"],
  [/(?<=[^\\][*+])\?/g, ""],
  [/(?<=[^\\]\]|\\[.-])\?/g, ""],
  [/(?<!\\)\$(?=["']$)/g, ""],
];

/** Changes how often a part of a regular expression may occur, or leaves a character out of a set of them. */
function* characters(node: Node): Iterable<Candidate> {
  const { parent, value, start, text } = node;
  if (node.type !== "string" || value === undefined || !parent || !/^[rb]?(["'])[^"'\n]+\1$/.test(text)) return;
  const call = parent.type === "argument_list" && parent.children[0] === node ? parent.parent : undefined;
  if (call && /^re\.(?!escape)/.test(call.text)) {
    for (const [pattern, replacement] of PATTERN_SLIPS) {
      for (const { index } of text.matchAll(pattern)) {
        const edits = [{ start: start + index, end: start + index + 1, text: replacement }];
        yield { kind: "changed pattern", plausibility: 0.85, edits, at: call };
      }
    }
  }
  const isSearched = parent.type === "comparison_operator" && /^(not )?in$/.test(parent.operator);
  const isSet = /^[lr]?strip$/.test(lastName(call)) || (isSearched && parent.children[1] === node);
  if (!isSet || value.length < 3 || value.length > 8 || !/^(["'])(\\[nrt]|[^\\])+\1$/.test(text)) return;
  for (const found of text.slice(1, -1).matchAll(/\\.|./gu)) {
    const edits = [{ start: start + 1 + found.index, end: start + 1 + found.index + found[0].length, text: "" }];
    yield { kind: "dropped alternative", plausibility: 0.85, edits, at: parent };
  }
}

export const idiomOperators: Operator[] = [missingForFalse, priorities, keys, characters];
