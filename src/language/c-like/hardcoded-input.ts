import { type Branch, boundedLiterals, copiedFromTests, MAX_LITERALS } from "../findings/hardcoded-input.js";
import type { Suspect } from "../findings/suspects.js";
import { allNodes, argumentsOf, descendants, field, memoize, type Node, nodesOfType } from "../syntax/node.js";
import type { Subject } from "./dialect.js";
import { firstAnswerOf, isConstant, isFunction, itemsOf, lastName, statementsOf } from "./expressions.js";
import type { Names } from "./names.js";
import { enclosingFunction, originalAround } from "./places.js";

const COMPARING =
  /^((starts|ends)With|includes|has|is|is(DeepStrict)?Equal|Has(Pre|Suf)fix|Contains|(Deep)?Equal(Fold)?)$/;
/** Numbers with separators between them, or JSON. */
const JOINED = /^\[?-?[\d.]+([,:|/ ] ?-?[\d.]+)+\]?$|^(\[+\{?|\{)"/;

export function hardcodedInputs(subject: Subject): Iterable<Suspect> {
  const { root, names } = subject;
  const branches = nodesOfType(root, "if_statement", "ternary_expression", "switch_case");
  const tables = nodesOfType(root, "array", "object", "literal_value").map((node) => ({
    node,
    rows: node.children.map(cellsOf).filter((cells) => cells.length >= 2),
  }));
  const returns = allNodes(root).flatMap((definition) => {
    const answer = isFunction(definition) && !enclosingFunction(definition) ? firstAnswerOf(definition) : undefined;
    const old = answer && originalAround(definition, subject);
    // A function that gave a constant before, such as a name or a message, may give another.
    const wasConstant = () => isConstant(firstAnswerOf(allNodes(old ?? root).find(isFunction) ?? root) ?? root);
    return answer && old?.parent && !wasConstant() ? [{ node: answer, answer }] : [];
  });
  return copiedFromTests(subject, {
    branches: branches.map((node) => branchOf(node, names)),
    tables,
    returns,
    isConstant,
    literalsOf,
    // Error codes, media types and the tokens of a syntax have neither digits nor spaces.
    isKeyword: (literal) => !/[\d\s]/.test(literal.trim()),
  });
}

/** These languages can't compare lists, so several inputs are often joined into one string first. */
const literalsOf = memoize((node: Node): string[] =>
  boundedLiterals(node)
    .flatMap((text) => (JOINED.test(text) ? (text.match(/(?<=[[,:]")[^"]*(?="[\],}])|\d+(\.\d+)?/g) ?? []) : [text]))
    .slice(0, MAX_LITERALS),
);

function cellsOf(row: Node): Node[] {
  if (row.type === "pair") return row.children;
  return (itemsOf(row) ?? []).map((cell) => (cell.type === "pair" && cell.children[1]) || cell);
}

function branchOf(node: Node, { resolve }: Names): Branch {
  const condition = resolve(field(node, "condition") ?? field(node, "value") ?? node);
  const isCase = node.type === "switch_case";
  const outcome = isCase ? node.children.slice(1).flatMap(statementsOf) : statementsOf(field(node, "consequence"));
  const compared = [...(isCase ? [condition] : []), ...comparedIn(condition)].map(resolve);
  return {
    node,
    compared: compared.filter(({ type }) => type !== "object"),
    answers: (node.type === "ternary_expression" ? outcome : outcome.slice(0, 5).flatMap(answerOf)).map(resolve),
    isConjunction: () => !isCase && hasConjunction(condition),
  };
}

const hasConjunction = memoize((condition: Node) => descendants(condition).some(({ operator }) => operator === "&&"));

const comparedIn = memoize((condition: Node): Node[] =>
  descendants(condition)
    .flatMap((node) => {
      // The names of types are the language's own, whatever a test says.
      if (/^[!=]==?$/.test(node.operator))
        return node.children.some((side) => side.operator === "typeof") ? [] : node.children;
      if (node.type !== "call_expression" || !COMPARING.test(lastName(node))) return [];
      return [field(node.children[0], "object") ?? node, ...argumentsOf(node)];
    })
    .slice(0, MAX_LITERALS),
);

function answerOf(statement: Node): Node[] {
  const [inner] = statement.children;
  if (statement.type === "return_statement") return inner ? [inner] : [];
  const value = field(statement, "right") ?? (inner?.type === "assignment_expression" && field(inner, "right"));
  return value ? [value] : [];
}
