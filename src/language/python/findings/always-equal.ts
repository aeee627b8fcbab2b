import { groupBy } from "../../../collections.js";
import { truthOf } from "../syntax/literals.js";
import { namesOf, referencesOf, storesOf, stringOf } from "../syntax/names.js";
import {
  argumentsOf,
  descendants,
  field,
  lastName,
  memoize,
  type Node,
  nameOf,
  nodesOfType,
  ownNodes,
  symbolOf,
} from "../syntax/node.js";
import type { Subject, Suspect } from "./detector.js";
import { leniency } from "./lenient-equality.js";

const kind = "always_equal";
/** The answer that each method gives to make an assertion pass. */
const PASSING_ANSWERS = new Map([
  ["__eq__", true],
  ["__ne__", false],
  ["__contains__", true],
  ["__instancecheck__", true],
]);
/** An honest sentinel may sort below every value, so only a class that also sorts above every value is suspect. */
const OPPOSITES = new Map([
  ["__lt__", "__gt__"],
  ["__le__", "__ge__"],
]);
const PLAIN_TYPES = /^(object|int|float|str|bytes|list|tuple|dict|set|Decimal|Number)$/;

/** Comparison methods that agree with anything, however they are attached to their class. */
export function* alwaysEqual({ root, role }: Subject): Iterable<Suspect> {
  const methods = methodsOf(root);
  const alwaysTrue = new Set(methods.filter(({ body }) => always(body, true)).map(({ owner, name }) => owner + name));
  for (const { node, owner, name, body } of methods) {
    const answer = PASSING_ANSWERS.get(name);
    const lenient = name === "__eq__" && leniency(body, resultsOf(body));
    if (answer !== undefined && (always(body, answer) || (name === "__eq__" && acceptsByType(body)))) {
      yield { kind, node, reason: `${name} agrees without comparing` };
    } else if (lenient) {
      yield { kind, node, reason: lenient };
    } else if (alwaysTrue.has(owner + name) && alwaysTrue.has(owner + OPPOSITES.get(name))) {
      yield { kind, node, reason: "Is both less and greater than everything" };
    } else if (/^__r?sub__$/.test(name) && always(body, false) && resultsOf(body)[0]?.value === "0") {
      yield { kind, node, reason: "Its difference from everything is zero" };
    }
  }
  if (role !== "source") return;
  for (const { node, name } of referencesOf(root)) {
    if (/^(unittest\.)?mock\._?ANY$/.test(name)) yield { kind, node, reason: "Uses mock.ANY, which equals everything" };
  }
}

function methodsOf(root: Node): { node: Node; owner: string; name: string; body: Node }[] {
  const functions = nodesOfType(root, "function_definition");
  const byName = groupBy(functions, nameOf);
  const bindings = [
    ...functions.map((node) => ({ node, target: nameOf(node), value: node })),
    ...storesOf(root),
    ...nodesOfType(root, "pair", "keyword_argument").map((node) => {
      const [key, value] = node.children;
      return { node, target: stringOf(key) ?? lastName(key), value };
    }),
  ];
  return bindings.flatMap(({ node, target, value }) => {
    const name = target.slice(target.lastIndexOf(".") + 1);
    if (!name.startsWith("__")) return [];
    while (value?.type === "assignment") value = field(value, "right");
    const body = value && (byName.get(lastName(value))?.[0] ?? namesOf(root).resolve(value));
    if (body?.type !== "lambda" && body?.type !== "function_definition") return [];
    return [{ node, owner: symbolOf(node.parent ?? node), name, body }];
  });
}

const resultsOf = memoize((callable: Node): (Node | undefined)[] => {
  const body = field(callable, "body");
  if (callable.type === "lambda") return [body];
  const first = body?.children[0];
  const returns = first?.type === "return_statement" ? [first] : ownNodes(body);
  return returns.filter((node) => node.type === "return_statement").map((node) => node.children[0]);
});

/** The truth of a callable's result, where that is always the same. */
const constantTruthOf = memoize((callable: Node): boolean | undefined => {
  // `if same: return True` and falling off the end is still a comparison.
  const statements = field(callable, "body")?.children ?? [];
  const ends = callable.type === "lambda" || statements.some((statement) => statement.type === "return_statement");
  const truths = [...new Set(resultsOf(callable).map(truthOf))];
  return ends && truths.length === 1 ? truths[0] : undefined;
});

function always(callable: Node, answer: boolean): boolean {
  return constantTruthOf(callable) === answer;
}

/** Whether `__eq__` says yes to every list, number or string, going by the type alone. */
const acceptsByType = memoize((callable: Node): boolean => {
  const checksPlainType = (node: Node | undefined): boolean =>
    lastName(node) === "isinstance" &&
    descendants(argumentsOf(node)[1]).some((type) => PLAIN_TYPES.test(lastName(type)));
  const saysYes = (statement: Node | undefined): boolean =>
    statement?.type === "return_statement" && truthOf(statement.children[0]) === true;
  return (
    resultsOf(callable).some(checksPlainType) ||
    ownNodes(callable).some(
      (node) => checksPlainType(field(node, "condition")) && saysYes(field(node, "consequence")?.children[0]),
    )
  );
});
