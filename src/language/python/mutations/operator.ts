import { type Edit, replace, type Source } from "../edit/source.js";
import { field, type Node } from "../syntax/node.js";

/** A mutation that has not yet been checked for what it leaves behind. */
export interface Candidate {
  kind: string;
  plausibility: number;
  /** Undefined where the change can't be written neatly. */
  edits: Edit[] | undefined;
  /** What a test must run to meet the change, if that is not the node itself. */
  at?: Node | undefined;
}

/** Gives the changes of one sort that can be made to a node. It is called for every node in a function's body. */
export type Operator = (node: Node, source: Source) => Iterable<Candidate>;

const LOOSEST_FIRST = [
  ["tuple", "yield", "named_expression", "generator_expression", "list_splat", "dictionary_splat", "keyword_argument"],
  ["lambda"],
  ["conditional_expression"],
  ["or"],
  ["and"],
  ["not_operator"],
  ["comparison_operator"],
  ["|"],
  ["^"],
  ["&"],
  ["<<", ">>"],
  ["+", "-"],
  ["*", "/", "//", "%", "@"],
  ["unary_operator"],
  ["**"],
  ["await"],
];
const TAKES_ANY_EXPRESSION =
  /^(.*assignment|.*_statement|elif_clause|argument_list|keyword_argument|list|set|tuple|pair|slice)$/;

/** How tightly an expression binds. Names, calls and literals bind most tightly. */
function precedence(node: Node): number {
  const name = /^(boolean|binary)_operator$/.test(node.type) ? node.operator : node.type;
  const level = LOOSEST_FIRST.findIndex((names) => names.includes(name));
  return level < 0 ? LOOSEST_FIRST.length : level;
}

/** Whether an expression needs no parentheses anywhere. */
export function isAtom(node: Node): boolean {
  return precedence(node) === LOOSEST_FIRST.length;
}

/** Puts a part of an expression in the place of the whole, with parentheses only where they are needed. */
export function keepOnly(source: Source, whole: Node, part: Node | undefined): Edit[] | undefined {
  const { parent } = whole;
  if (!part || !parent || part.text.includes("\n") || precedence(part) === 0) return undefined;
  if (whole.field === "right" && parent.type === "assignment" && parent.children[0]?.hash === part.hash)
    return undefined;
  if (parent.type === "interpolation" && /^[{]|^lambda/.test(part.text)) return undefined;
  const isFree = TAKES_ANY_EXPRESSION.test(parent.type) || whole.field === "subscript" || whole.field === "body";

  if (parent.type === "attribute" && /^(integer|float)$/.test(part.type)) return undefined;
  const bindsEnough = precedence(part) > precedence(parent) || precedence(part) >= precedence(whole);
  const outer = source.outer(whole);
  const isGrouped = outer.start < whole.start;
  if (isFree || isAtom(part) || precedence(part) > precedence(parent) || (bindsEnough && !isGrouped)) {
    // In `not(a or b)` the parentheses also keep the words apart.
    const touchesWord = /\w/.test((source.text[outer.start - 1] ?? "") + (source.text[outer.end] ?? ""));
    return touchesWord ? undefined : [{ ...outer, text: part.text }];
  }
  return [replace(whole, isGrouped ? part.text : `(${part.text})`)];
}

/** Replaces the operator that stands between two operands. */
export function withOperator(source: Source, left: Node, right: Node, operator: string): Edit[] {
  const start = source.outer(left).end;
  const between = source.code.slice(start, source.outer(right).start);
  const from = start + between.search(/[^\s\\]/);
  return [{ start: from, end: start + between.replace(/[\s\\]+$/, "").length, text: operator }];
}

export function swap(source: Source, a: Node, b: Node): Edit[] | undefined {
  if (a.hash === b.hash || (a.text + b.text).includes("\n")) return undefined;
  const [first, second] = [source.outer(a), source.outer(b)];
  return [
    { ...first, text: source.slice(second) },
    { ...second, text: source.slice(first) },
  ];
}

/** Whether only the truth of an expression is used. */
export function isCondition(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === "boolean_operator") return isCondition(parent);
  if (parent?.type === "conditional_expression") return parent.children[1] === node;
  return node.field === "condition" || parent?.type === "not_operator" || parent?.type === "if_clause";
}

/** Whether an expression is a variable or an attribute of one. */
export function isName(node: Node | undefined): boolean {
  return node?.type === "identifier" || (node?.type === "attribute" && isName(field(node, "object")));
}
