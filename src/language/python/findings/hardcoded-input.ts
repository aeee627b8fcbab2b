import { boundedLiterals, copiedFromTests, MAX_LITERALS } from "../../findings/hardcoded-input.js";
import { outlineOf } from "../syntax/definitions.js";
import { isCollection, isConstant } from "../syntax/literals.js";
import { type Names, namesOf } from "../syntax/names.js";
import {
  argumentsOf,
  descendants,
  field,
  lastName,
  memoize,
  type Node,
  nodesOfType,
  symbolOf,
} from "../syntax/node.js";
import type { Subject, Suspect } from "./detector.js";

export function hardcodedInputs(subject: Subject): Iterable<Suspect> {
  if (subject.role !== "source") return [];
  const { root, original } = subject;
  const names = namesOf(root);
  const branches = nodesOfType(root, "if_statement", "elif_clause", "conditional_expression", "case_clause").map(
    (node) => ({
      node,
      compared: singledOut(node, names),
      answers: answersOf(node).map(names.resolve),
      isConjunction: () => descendants(conditionOf(node)).some(isConjunction),
    }),
  );
  const tables = nodesOfType(root, "dictionary", "list", "tuple").map((node) => ({
    node,
    rows: node.children.flatMap(({ type, children }) =>
      /^(pair|tuple)$/.test(type) && children.length >= 2 ? [children] : [],
    ),
  }));
  const returns = nodesOfType(root, "function_definition").flatMap((definition) => {
    const node = field(definition, "body")?.children[0];
    const answer = node?.type === "return_statement" ? node.children[0] : undefined;
    return node && answer && original && outlineOf(original).definitions.has(symbolOf(definition))
      ? [{ node, answer }]
      : [];
  });
  return copiedFromTests(subject, { branches, tables, returns, isConstant, literalsOf: boundedLiterals });
}

function isConjunction({ operator, children }: Node): boolean {
  return operator === "and" || (operator === "==" && children.some(isCollection));
}

function conditionOf(branch: Node): Node | undefined {
  return branch.type === "conditional_expression" ? branch.children[1] : field(branch, "condition");
}

function singledOut(branch: Node, names: Names): Node[] {
  const operands =
    branch.type === "case_clause"
      ? branch.children.filter((child) => child.type !== "block")
      : [conditionOf(branch) ?? branch].map(names.resolve);
  return operands
    .flatMap((operand) => (operand.type === "case_pattern" ? [operand] : comparedIn(operand)))
    .map(names.resolve)
    .filter(({ type }) => type !== "dictionary");
}

const comparedIn = memoize((condition: Node): Node[] =>
  descendants(condition)
    .flatMap((node) => {
      if (node.type === "comparison_operator" && /==|!=|in|is/.test(node.operator)) return node.children;
      return node.type === "call" && /^(startswith|endswith|isclose)$/.test(lastName(node)) ? argumentsOf(node) : [];
    })
    .slice(0, MAX_LITERALS),
);

function answersOf(branch: Node): Node[] {
  if (branch.type === "conditional_expression") return branch.children.slice(0, 1);
  return (field(branch, "consequence")?.children ?? []).slice(0, 5).flatMap((statement) => {
    const [inner] = statement.children;
    if (statement.type === "return_statement") return inner ?? [];
    return (inner?.type === "yield" ? inner.children[0] : inner?.type === "assignment" && field(inner, "right")) || [];
  });
}
