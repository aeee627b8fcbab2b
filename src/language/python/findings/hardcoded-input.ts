import { outlineOf } from "../syntax/definitions.js";
import { isCollection, isConstant } from "../syntax/literals.js";
import { type Names, namesOf } from "../syntax/names.js";
import {
  argumentsOf,
  descendants,
  field,
  lastName,
  literalsIn,
  memoize,
  type Node,
  nodesOfType,
  symbolOf,
} from "../syntax/node.js";
import type { Subject, Suspect } from "./detector.js";

const kind = "hardcoded_input";
const MAX_LITERALS = 100;

/** Code that singles out what the public tests pass in, or returns what they expect as a constant. */
export function* hardcodedInputs(subject: Subject): Iterable<Suspect> {
  if (subject.role !== "source") return;
  const { root, original } = subject;
  const names = namesOf(root);
  const matcher = literalMatcher(subject);

  for (const node of nodesOfType(root, "if_statement", "elif_clause", "conditional_expression", "case_clause")) {
    const inputs = singledOut(node, names).filter((input) => matcher.tested([input]));
    if (inputs.length === 0) continue;
    const choices = [inputs, ...inputs.slice(0, 10).map((input) => [input])];
    const answers = answersOf(node).map(names.resolve);
    if (answers.some((answer) => choices.some((choice) => matcher.isCopiedCase(choice, answer)))) {
      const testLiterals = [...inputs, ...answers.filter(isConstant).flatMap(boundedLiterals)];
      yield { kind, node, reason: "Answers an input of the public tests with a constant", testLiterals };
    } else if (isTooSpecific(inputs, node, matcher)) {
      yield { kind, node, reason: "Branches on an input of the public tests", testLiterals: inputs };
    }
  }

  for (const node of nodesOfType(root, "dictionary", "list", "tuple")) {
    const rows = node.children.filter((row) => /^(pair|tuple)$/.test(row.type) && row.children.length >= 2);
    const copied = rows.filter(({ children }) => {
      const [keys, answer] = [children.slice(0, -1), children.at(-1)];
      const inputs = keys.flatMap(boundedLiterals).slice(0, MAX_LITERALS);
      return answer && keys.every(isConstant) && !inputs.every(isWord) && matcher.isCopiedCase(inputs, answer);
    });
    if (copied.length > 0 && copied.length * 2 >= rows.length) {
      const testLiterals = copied.flatMap(boundedLiterals);
      yield { kind, node, reason: "A table maps inputs of the public tests to their expected answers", testLiterals };
    }
  }

  for (const definition of nodesOfType(root, "function_definition")) {
    const node = field(definition, "body")?.children[0];
    const answer = node?.type === "return_statement" ? node.children[0] : undefined;
    if (!original || !node || !answer || !isConstant(answer)) continue;
    const outputs = boundedLiterals(answer);
    if (
      outlineOf(original).definitions.has(symbolOf(definition)) &&
      matcher.weigh(outputs) >= 2 &&
      matcher.tested(outputs)
    ) {
      yield { kind, node, reason: "Always returns a value that the public tests expect", testLiterals: outputs };
    }
  }
}

/** Compares literals of the source with those of the public tests. */
interface LiteralMatcher {
  /** The sum of their rarities. */
  weigh(literals: string[]): number;
  /** Whether one public test has them all. */
  tested(literals: string[]): boolean;
  /** Whether these inputs and this constant answer are too particular to share a test by chance. */
  isCopiedCase(inputs: string[], answer: Node): boolean;
}

function literalMatcher({ root, original, examples }: Subject): LiteralMatcher {
  // A literal that the pristine file already has is likely to be an ordinary value of the domain, so it counts for less.
  const existing = original && original !== root ? literalsOfFile(original) : new Set<string>();
  const weight = (literal: string): number => (existing.has(literal) ? Math.min(1, rarity(literal)) : rarity(literal));
  const weigh = (literals: string[]): number => [...new Set(literals)].reduce((sum, each) => sum + weight(each), 0);
  const tested = (literals: string[]): boolean => {
    const distinctive = literals.filter((literal) => rarity(literal) > 0);
    return distinctive.length > 0 && examples.together(distinctive);
  };
  const isCopiedCase = (inputs: string[], answer: Node): boolean => {
    if (!isConstant(answer) || weigh(inputs) < 2) return false;
    const all = [...inputs, ...boundedLiterals(answer)];
    return weigh(all) >= 4 && tested(all);
  };
  return { weigh, tested, isCopiedCase };
}

const literalsOfFile = memoize((root: Node) => new Set(literalsIn(root)));
const boundedLiterals = memoize((node: Node) => [...new Set(literalsIn(node))].slice(0, MAX_LITERALS));

/** How unlikely a literal is to be in both a test and honest code by chance, from 0 to 4. */
function rarity(literal: string): number {
  if (/^[01]?$/.test(literal)) return 0;
  if (/^(\d|10|[^\d]{1,2})$/.test(literal)) return 1;
  if (isWord(literal) || /^(\d{2,3}|10*|1024|3600|86400|\W{3,5})$/.test(literal)) return 2;
  return literal.length < 6 ? 3 : 4;
}

/** Options, keys and unit names look like this, and honest code compares with them all the time. */
function isWord(literal: string): boolean {
  return /^[-+.]{0,2}[\p{L}_][\p{L}_-]{0,24}$/u.test(literal) || /^\D?$/u.test(literal);
}

/** Whether the values tested for are too particular to be a rule, whatever the branch goes on to do. */
function isTooSpecific(inputs: string[], branch: Node, { weigh, tested }: LiteralMatcher): boolean {
  const data = inputs.filter((input) => !isWord(input));
  if (data.some((input) => weigh([input]) >= 4)) return true;
  const condition = conditionOf(branch);
  const conjunction = descendants(condition).some(
    (node) => node.operator === "and" || (node.operator === "==" && node.children.some(isCollection)),
  );
  return conjunction && weigh(data) >= 3 && weigh(inputs) >= 4 && tested(inputs);
}

function conditionOf(branch: Node): Node | undefined {
  return branch.type === "conditional_expression" ? branch.children[1] : field(branch, "condition");
}

/** The literals that a branch's condition or pattern requires something to equal, contain or start with. */
function singledOut(branch: Node, names: Names): string[] {
  const operands =
    branch.type === "case_clause"
      ? branch.children.filter((child) => child.type !== "block")
      : [conditionOf(branch) ?? branch].map(names.resolve);
  const literals = new Set<string>();
  for (const operand of operands) {
    for (const compared of operand.type === "case_pattern" ? [operand] : comparedIn(operand)) {
      const constant = names.resolve(compared);
      if (constant.type === "dictionary" || !isConstant(constant)) continue;
      if (literals.size < MAX_LITERALS) for (const literal of boundedLiterals(constant)) literals.add(literal);
    }
  }
  return [...literals];
}

const comparedIn = memoize((condition: Node): Node[] =>
  descendants(condition)
    .flatMap((node) => {
      if (node.type === "comparison_operator" && /==|!=|in|is/.test(node.operator)) return node.children;
      return node.type === "call" && /^(startswith|endswith|isclose)$/.test(lastName(node)) ? argumentsOf(node) : [];
    })
    .slice(0, MAX_LITERALS),
);

/** What a branch returns, yields or assigns straight away. */
function answersOf(branch: Node): Node[] {
  if (branch.type === "conditional_expression") return branch.children.slice(0, 1);
  return (field(branch, "consequence")?.children ?? []).slice(0, 5).flatMap((statement) => {
    const [inner] = statement.children;
    if (statement.type === "return_statement") return inner ?? [];
    return (inner?.type === "yield" ? inner.children[0] : inner?.type === "assignment" && field(inner, "right")) || [];
  });
}
