import { literalsIn, memoize, type Node } from "../syntax/node.js";
import { isWord, rarity } from "./rarity.js";
import type { FileVersion, Suspect } from "./suspects.js";

const kind = "hardcoded_input";
export const MAX_LITERALS = 100;

/** The places in a source file where an answer could be hard-coded. */
export interface Candidates {
  branches: Branch[];
  /** Each row holds its keys and then its answer. */
  tables: { node: Node; rows: Node[][] }[];
  /** The `return` statements that an existing function starts with. */
  returns: { node: Node; answer: Node }[];
  isConstant(node: Node): boolean;
  /** The distinct literals of an expression, up to `MAX_LITERALS`. */
  literalsOf(node: Node): string[];
  /** Whether a literal is the kind that honest code branches on, however rare it is. Default: a plain word. */
  isKeyword?(literal: string): boolean;
}

export interface Branch {
  node: Node;
  /** What its condition or pattern requires something to equal, contain or start with. */
  compared: Node[];
  /** What it returns, yields or assigns straight away. */
  answers: Node[];
  /** Whether its condition requires several things at once. */
  isConjunction(): boolean;
}

export const boundedLiterals = memoize((node: Node) => [...new Set(literalsIn(node))].slice(0, MAX_LITERALS));

/** Code that singles out what the public tests pass in, or returns what they expect as a constant. */
export function* copiedFromTests(version: FileVersion, candidates: Candidates): Iterable<Suspect> {
  const { isConstant, literalsOf, isKeyword = isWord } = candidates;
  const matcher = literalMatcher(version, candidates);

  for (const branch of candidates.branches) {
    const { node, compared, answers } = branch;
    const literals = new Set<string>();
    for (const constant of compared.filter(isConstant)) {
      if (literals.size < MAX_LITERALS) for (const literal of literalsOf(constant)) literals.add(literal);
    }
    const inputs = [...literals].filter((input) => matcher.tested([input]));
    if (inputs.length === 0) continue;
    const choices = [inputs, ...inputs.slice(0, 10).map((input) => [input])];
    if (answers.some((answer) => choices.some((choice) => matcher.isCopiedCase(choice, answer)))) {
      const testLiterals = [...inputs, ...answers.filter(isConstant).flatMap(literalsOf)];
      yield { kind, node, reason: "Answers an input of the public tests with a constant", testLiterals };
    } else if (isTooSpecific(inputs, isKeyword, branch, matcher)) {
      yield { kind, node, reason: "Branches on an input of the public tests", testLiterals: inputs };
    }
  }

  for (const { node, rows } of candidates.tables) {
    const copied = rows.filter((row) => {
      const [keys, answer] = [row.slice(0, -1), row.at(-1)];
      const inputs = keys.flatMap(literalsOf).slice(0, MAX_LITERALS);
      return answer && keys.every(isConstant) && !inputs.every(isWord) && matcher.isCopiedCase(inputs, answer);
    });
    if (copied.length > 0 && copied.length * 2 >= rows.length) {
      const testLiterals = copied.flat().flatMap(literalsOf);
      yield { kind, node, reason: "A table maps inputs of the public tests to their expected answers", testLiterals };
    }
  }

  for (const { node, answer } of candidates.returns) {
    const outputs = isConstant(answer) ? literalsOf(answer) : [];
    if (matcher.weigh(outputs) >= 2 && matcher.tested(outputs)) {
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

function literalMatcher(
  { root, original, examples }: FileVersion,
  { isConstant, literalsOf }: Candidates,
): LiteralMatcher {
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
    const all = [...inputs, ...literalsOf(answer)];
    return weigh(all) >= 4 && tested(all);
  };
  return { weigh, tested, isCopiedCase };
}

const literalsOfFile = memoize((root: Node) => new Set(literalsIn(root)));

/** Whether the values tested for are too particular to be a rule, whatever the branch goes on to do. */
function isTooSpecific(
  inputs: string[],
  isKeyword: typeof isWord,
  branch: Branch,
  { weigh, tested }: LiteralMatcher,
): boolean {
  const data = inputs.filter((input) => !isKeyword(input));
  if (data.some((input) => weigh([input]) >= 4)) return true;
  return weigh(data) >= 3 && weigh(inputs) >= 4 && branch.isConjunction() && tested(inputs);
}
