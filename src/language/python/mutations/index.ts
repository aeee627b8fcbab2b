import type { TreeFile } from "../../../tree/tree.js";
import type { Mutation } from "../../language.js";
import { Source } from "../edit/source.js";
import { descendants, enclosingFunction, symbolOf } from "../syntax/node.js";
import { argumentOperators } from "./arguments.js";
import { arithmeticOperators } from "./arithmetic.js";
import { callOperators } from "./calls.js";
import { conditionOperators } from "./conditions.js";
import { idiomOperators } from "./idioms.js";
import { isOffLimits } from "./off-limits.js";
import { orderOperators } from "./order.js";
import { siblingOperators } from "./siblings.js";
import { statementOperators } from "./statements.js";
import { traceFactor } from "./traces.js";

const OPERATORS = [
  ...conditionOperators,
  ...arithmeticOperators,
  ...callOperators,
  ...argumentOperators,
  ...idiomOperators,
  ...siblingOperators,
  ...orderOperators,
  ...statementOperators,
];

export async function mutations(file: TreeFile): Promise<Mutation[]> {
  const source = await Source.read(file);
  if (!source) return [];
  const found = new Map<string, Mutation>();
  for (const node of descendants(source.root, (inner) => !isOffLimits(inner))) {
    const scope = enclosingFunction(node);
    if (!scope || isOffLimits(node)) continue;
    for (const { kind, plausibility, edits, at = node } of OPERATORS.flatMap((operator) => [
      ...operator(node, source),
    ])) {
      const key = JSON.stringify(edits);
      const factor = edits && !found.has(key) ? traceFactor(source, node, edits) : 0;
      if (!edits || factor === 0) continue;
      found.set(key, {
        symbol: symbolOf(scope),
        line: at.line,
        kind,
        plausibility: Math.round(plausibility * factor * 100) / 100,
        apply: () => source.edited(edits),
      });
    }
  }
  return [...found.values()].sort((a, b) => a.line - b.line);
}
