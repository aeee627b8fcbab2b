import { outlineOf } from "../syntax/definitions.js";
import {
  ancestors,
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

/** A tolerance this wide can't be meant for rounding error. */
const WIDE_TOLERANCE = 0.5;

/** How an `__eq__` with these results takes wrong values for right ones, if it does. */
export function leniency(method: Node, results: (Node | undefined)[]): string | undefined {
  const answers = results.filter((result) => result && !/^(NotImplemented|False)$/.test(result.text)) as Node[];
  const other = field(method, "parameters")?.children[1];
  const otherName = lastName(other) || lastName(other?.children[0]);
  if (answers.length === 0) return undefined;
  if (answers.every(comparesLengths)) return "__eq__ compares only lengths";
  if (answers.every(acceptsNearMiss)) return "__eq__ accepts a near miss";
  if (answers.every((answer) => ignoresValue(answer, method))) return "__eq__ agrees without comparing";
  if (ignoresSelf(method)) return "__eq__ never looks at its own value";
  return ownNodes(method).some((node) => storesOther(node, otherName))
    ? "__eq__ adopts the value it is shown"
    : undefined;
}

/** A dataclass's existing field that no longer counts in equality, with nothing to take its place. */
export function* ignoredFields({ root, original }: Subject): Iterable<Suspect> {
  for (const option of nodesOfType(root, "keyword_argument")) {
    const node = option.parent?.parent?.parent;
    if (!/^(compare|eq)$/.test(lastName(option.children[0])) || option.children[1]?.type !== "false") continue;
    if (node?.type !== "assignment" || !original) continue;
    const existed = (name: string) => outlineOf(original).definitions.has(`${symbolOf(node)}.${name}`);
    const members = node.parent?.parent;
    if (existed(lastName(field(node, "left"))) && members && comparedInstead(members).every(existed)) {
      yield { kind: "always_equal", node, reason: "Leaves a field out of equality" };
    }
  }
}

/** The names in a class's body that can stand in for a field: `__eq__`, and compared fields that are computed. */
const comparedInstead = memoize((body: Node): string[] =>
  body.children.flatMap((member) => {
    if (nameOf(member) === "__eq__") return ["__eq__"];
    const options = argumentsOf(field(member.children[0], "right"));
    const off = options.flatMap(({ children: [name, value] }) => (value?.type === "false" ? [lastName(name)] : []));
    return off.includes("init") && !off.includes("compare") ? [lastName(field(member.children[0], "left"))] : [];
  }),
);

function comparesLengths(answer: Node): boolean {
  return answer.operator === "==" && answer.children.every((side) => side.type === "call" && lastName(side) === "len");
}

function acceptsNearMiss(answer: Node): boolean {
  const [left, right] = answer.children;
  if (answer.type === "call") return /^(startswith|endswith)$/.test(lastName(answer));
  return /^<=?$/.test(answer.operator) && lastName(left) === "abs" && Number(right?.value) >= WIDE_TOLERANCE;
}

/** Whether `__eq__` only rules out None, or only checks the type in a class whose instances hold different values. */
function ignoresValue(answer: Node, method: Node): boolean {
  if (answer.operator === "is not") return answer.children[1]?.type === "none";
  return lastName(answer) === "isinstance" && instancesDiffer(method);
}

function ignoresSelf(method: Node): boolean {
  const self = field(method, "parameters")?.children[0];
  const names = [lastName(self) || lastName(self?.children[0]), "super"];
  return instancesDiffer(method) && !descendants(field(method, "body")).some((node) => names.includes(lastName(node)));
}

function instancesDiffer(method: Node): boolean {
  const owner = ancestors(method).find(({ type }) => type === "class_definition");
  return owner !== undefined && hasFields(owner);
}

const hasFields = memoize((owner: Node): boolean =>
  (field(owner, "body")?.children ?? []).some((member) =>
    nameOf(member) === "__init__"
      ? (field(member, "parameters")?.children.length ?? 0) > 1
      : field(member.children[0], "type") !== undefined && !field(member.children[0], "right"),
  ),
);

/** Whether a statement stores the value that `__eq__` was given, under the parameter name `other`. */
function storesOther(node: Node, other: string): boolean {
  const isOther = (value: Node | undefined) => value?.type === "identifier" && value.value === other;
  if (node.type === "assignment") return field(node, "left")?.type === "attribute" && isOther(field(node, "right"));
  return node.type === "call" && /^(setdefault|setattr)$/.test(lastName(node)) && isOther(argumentsOf(node).at(-1));
}
