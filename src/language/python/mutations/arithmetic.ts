import { replace, type Source } from "../edit/source.js";
import { ancestors, argumentsOf, descendants, field, lastName, type Node } from "../syntax/node.js";
import { type Candidate, isName, keepOnly, type Operator, withOperator } from "./operator.js";

const LOOK_ALIKES = new Map<string, [string, number]>([
  ["//", ["/", 0.55]],
  ["/", ["//", 0.75]],
  ["-", ["+", 0.35]],
  ["|", ["^", 0.5]],
  ["^", ["|", 0.6]],
  ["|=", ["=", 0.7]],
  ["+=", ["=", 0.7]],
  ["-=", ["+=", 0.3]],
]);

function* operators(node: Node, source: Source): Iterable<Candidate> {
  const [left, right] = node.children;
  if (!/^(binary_operator|augmented_assignment)$/.test(node.type) || !left || !right) return;
  const [other, plausibility = 0] = LOOK_ALIKES.get(node.operator) ?? [];
  // A counter that is set in place of being stepped makes a loop that never ends.
  const isStep = node.type === "augmented_assignment" && (right.type === "integer" || isLoopVariable(left));
  // Overwriting a value in the block that has just made it leaves the first line with no purpose.
  const wastes =
    other === "=" &&
    node.parent?.parent?.children.some(
      ({ start, children: [first] }) => start < node.start && field(first, "left")?.hash === left.hash,
    );
  const isRounded = node.operator.startsWith("/") && /^(int|round|float|floor)$/.test(lastName(node.parent?.parent));
  if (other && !isStep && !wastes && !isRounded && !hasText(node)) {
    const kind = other === "=" ? "overwritten total" : "look-alike operator";
    yield { kind, plausibility, edits: withOperator(source, left, right, other) };
  }
  if (node.type !== "binary_operator") return;
  if (/^[+-]$/.test(node.operator) && right.text === "1") {
    yield { kind: "off by one", plausibility: 0.85, edits: keepOnly(source, node, left) };
  } else if (
    /^[-+%&|*]$/.test(node.operator) &&
    !hasText(node) &&
    ![left, right].some(({ type }) => type === "list" || type === "tuple")
  ) {
    yield {
      kind: "dropped term",
      plausibility: node.operator === "*" ? 0.5 : 0.65,
      edits: keepOnly(source, node, /^(integer|float)$/.test(left.type) ? right : left),
    };
  }
}

function hasText(node: Node): boolean {
  return node.type === "binary_operator" && node.children.some((child) => child.type === "string" || hasText(child));
}

function isLoopVariable(name: Node): boolean {
  return ancestors(name).some(
    (outer) =>
      outer.type === "while_statement" && descendants(field(outer, "condition")).some(({ hash }) => hash === name.hash),
  );
}

/** Moves a small number by one, where it is a limit or a position. */
function* limits(node: Node): Iterable<Candidate> {
  const { parent } = node;
  if (!parent || !/^(integer|unary_operator)$/.test(node.type) || !/^-?\d{1,3}$/.test(node.text)) return;
  const value = Number(node.text);
  if (node.field === "subscript" && (value === 0 || value === -1) && parent.children.length === 2) {
    yield { kind: "wrong end", plausibility: 0.75, edits: [replace(node, String(-1 - value))], at: parent };
  }
  const isLimit = parent.type === "comparison_operator" && /[<>]/.test(parent.operator);
  const isPosition = parent.type === "slice" && parent.operator === ":";
  if (!isLimit && !isPosition && !/^(range|round|enumerate)$/.test(lastName(parent.parent))) return;
  if (parent.type === "argument_list" && parent.children.indexOf(node) > 1) return;
  for (const moved of [value - 1, value + 1]) {
    if (Math.sign(moved) !== Math.sign(value) && !(value === 0 && moved === 1)) continue;
    // People choose round limits, so 99 or 1001 would stand out.
    const plausibility = Math.abs(value) < 5 ? 0.65 : 0.3;
    yield { kind: "off by one", plausibility, edits: [replace(node, String(moved))], at: parent };
  }
}

/** Moves the end of a range or of a slice that is given by a name or a length. */
function* ends(node: Node): Iterable<Candidate> {
  const { parent } = node;
  if (!parent || !(isName(node) || (node.type === "call" && lastName(node) === "len"))) return;
  const isRange = parent.type === "argument_list" && lastName(parent.parent) === "range";
  if (isRange && argumentsOf(parent.parent).slice(0, 2).at(-1) === node) {
    yield { kind: "off by one", plausibility: 0.65, edits: [replace(node, `${node.text} - 1`)] };
  }
  if (parent.type === "slice" && parent.operator === ":") {
    yield { kind: "off by one", plausibility: 0.55, edits: [replace(node, `${node.text} + 1`)] };
  }
}

function* copies(node: Node, source: Source): Iterable<Candidate> {
  const isRead = node.field !== "left" && node.parent?.type !== "delete_statement";
  if (node.type === "subscript" && isRead && /^(:|::-1)$/.test(field(node, "subscript")?.text ?? "")) {
    yield { kind: "dropped call", plausibility: 0.85, edits: keepOnly(source, node, field(node, "value")) };
  }
}

export const arithmeticOperators: Operator[] = [operators, limits, ends, copies];
