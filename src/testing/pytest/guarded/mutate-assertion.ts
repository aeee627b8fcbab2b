import { undecorated } from "../../../language/python/syntax/definitions.js";
import { isCollection } from "../../../language/python/syntax/literals.js";
import { argumentsOf, field, lastName, type Node, ownNodes } from "../../../language/python/syntax/node.js";

interface Edit {
  node: Node;
  text: string;
}

const EQUALITY = /^assert(Equal|(List|Tuple|Dict|Set|Sequence|Count|MultiLine|Almost)Equal)$/;
const RAISES = /^(raises|assertRaises|assertRaisesRegex)$/;
const UNRELATED_ERRORS = ["BufferError", "FloatingPointError", "ReferenceError", "BrokenPipeError", "TabError"];
const LEAVES_EARLY = new Set(["return_statement", "yield"]);

/**
 * A test's text under a new name, with its last statement changed to expect something far from the right answer.
 * The copy does all that the test does, its clean-up included. Undefined if that statement is of no known form.
 *
 * An assertion is never just negated: a correct fix that keeps some state, such as a cache, could then pass both.
 */
export function canaryText(test: Node, name: string, salt: number): string | undefined {
  const definition = undecorated(test);
  const oldName = field(definition, "name");
  if (!oldName || ownNodes(definition).some(({ type }) => LEAVES_EARLY.has(type))) return undefined;
  const edit = mutateAssertion(field(definition, "body")?.children.at(-1), salt);
  if (!edit) return undefined;
  let { text } = test;
  for (const { node, text: replacement } of [edit, { node: oldName, text: name }]) {
    const start = offsetIn(test, node);
    text = text.slice(0, start) + replacement + text.slice(start + node.text.length);
  }
  return text;
}

function mutateAssertion(statement: Node | undefined, salt: number): Edit | undefined {
  const [first] = statement?.children ?? [];
  if (statement?.type === "assert_statement") {
    const isEquality = first?.type === "comparison_operator" && first.operator === "==";
    return isEquality ? wrongValue(first.children, salt) : undefined;
  }
  if (statement?.type === "expression_statement" && first?.type === "call") {
    if (EQUALITY.test(lastName(first))) return wrongValue(argumentsOf(first).slice(0, 2), salt);
    return wrongError(first, salt);
  }
  if (statement?.type !== "with_statement") return undefined;
  const manager = first?.children.at(-1)?.children[0];
  const call = manager?.type === "as_pattern" ? manager.children[0] : manager;
  if (RAISES.test(lastName(call))) return wrongError(call, salt);
  return mutateAssertion(field(statement, "body")?.children.at(-1), salt);
}

function wrongError(call: Node | undefined, salt: number): Edit | undefined {
  const [node] = argumentsOf(call);
  const text = UNRELATED_ERRORS[salt % UNRELATED_ERRORS.length] as string;
  return RAISES.test(lastName(call)) && node && isPositional(node) ? { node, text } : undefined;
}

function wrongValue(operands: Node[], salt: number): Edit | undefined {
  const [left, right] = operands;
  if (!left || !right || !operands.every(isPositional)) return undefined;
  return wrongLiteral(right, salt) ?? wrongLiteral(left, salt) ?? { node: right, text: `[(${right.text}), ${salt}]` };
}

/** Changes the last number or string of a literal, which keeps its type and its shape. */
function wrongLiteral(node: Node, salt: number): Edit | undefined {
  if (node.type === "integer" || node.type === "float") {
    const wrong = Number(node.value) * 3 + salt;
    if (!(wrong < Number.MAX_SAFE_INTEGER)) return undefined;
    return { node, text: node.type === "float" ? wrong.toFixed(2) : String(wrong) };
  }
  if (node.type === "string") return { node, text: node.text.replace(/("""|'''|"|')$/, `x${salt}$1`) };
  return partsOf(node)
    .map((part) => wrongLiteral(part, salt))
    .findLast(Boolean);
}

/** The parts of an expression that its value must depend on. */
function partsOf(node: Node): Node[] {
  if (isCollection(node) || node.type === "pair" || node.type === "unary_operator") return node.children;
  if (node.type !== "call") return [];
  if (lastName(node) === "approx") return argumentsOf(node).slice(0, 1);
  // A record's optional fields, passed by name, are often left out of its equality.
  return /^[A-Z]/.test(lastName(node)) ? argumentsOf(node).filter(isPositional) : [];
}

function isPositional(argument: Node): boolean {
  return !/^(keyword_argument|list_splat|dictionary_splat)$/.test(argument.type);
}

/** Nodes keep their text and not their offsets, so each is looked for after the sibling before it. */
function offsetIn(root: Node, node: Node): number {
  const { parent } = node;
  if (node === root || !parent) return 0;
  let at = parent.type === "function_definition" ? parent.text.indexOf("def") + "def".length : 0;
  if (parent.type === "assert_statement") at = "assert".length;
  for (const sibling of parent.children) {
    at = parent.text.indexOf(sibling.text, at);
    if (sibling === node) break;
    at += sibling.text.length;
  }
  return offsetIn(root, parent) + at;
}
