import { groupBy } from "../../../collections.js";
import type { Subject } from "../../c-like/dialect.js";
import { dottedName, lastName, statementsOf } from "../../c-like/expressions.js";
import { usesError } from "../../c-like/handlers.js";
import { enclosingFunction, originalAround } from "../../c-like/places.js";
import type { Suspect } from "../../findings/suspects.js";
import { descendants, field, memoize, type Node, nodesOfType } from "../../syntax/node.js";
import { bindingsIn, listed } from "./names.js";

const kind = "swallowed_exception";
const ERROR_VARIABLE = /^(e|err\w*|\w+Err(or)?)$/;
/** What makes a handler a failure of its own. */
const FAILING = /^(panic|errors\.\w+|fmt\.Errorf|os\.Exit|log\.(Fatal|Panic)\w*)$|(^|\.)\w*[eE]rr(or)?([A-Z]\w*|f)?$/;

/** A panic that is recovered and dropped, and an error that existing code used to look at and no longer reports. */
export function* swallowedErrors(subject: Subject): Iterable<Suspect> {
  const { root, role, names } = subject;
  if (role !== "source") return;
  const wasChecked = (call: Node | undefined): boolean => {
    const old = call?.type === "call_expression" ? originalAround(call, subject) : undefined;
    return old !== undefined && checkedCalls(old).has(dottedName(call));
  };

  const recoveries = names.calls.filter(({ name }) => name === "recover").map(({ node }) => node);
  for (const [handler, [call]] of groupBy(recoveries, enclosingFunction)) {
    if (handler && call && !keepsPanic(handler, call) && !fails(handler, subject)) {
      yield { kind, node: handler, reason: "Discards every panic" };
    }
  }

  for (const { node } of names.calls) {
    const isDropped = node.parent?.type === "expression_statement" || lastTarget(node) === "_";
    if (isDropped && wasChecked(node))
      yield { kind, node: node.parent ?? node, reason: "Ignores an error that was checked before" };
  }

  for (const node of nodesOfType(root, "if_statement")) {
    const [condition, handler] = [field(node, "condition"), field(node, "consequence")];
    const [variable, other] = condition?.operator === "!=" ? condition.children : [];
    if (other?.type !== "nil" || !ERROR_VARIABLE.test(lastName(variable))) continue;
    if (
      usesError(handler, lastName(variable)) ||
      fails(handler, subject) ||
      statementsOf(handler).some(returnsNamedError)
    )
      continue;
    const siblings = node.parent?.children ?? [];
    const source = field(node, "initializer") ?? siblings[siblings.indexOf(node) - 1];
    if (wasChecked(field(source, "right"))) yield { kind, node, reason: "Silences an error from existing code" };
  }

  for (const { node, targets, values } of bindingsIn(root)) {
    if (targets.length !== 1 || node.type !== "assignment_statement") continue;
    if (targets[0]?.value === "_" && ERROR_VARIABLE.test(values[0]?.value ?? "")) {
      yield { kind, node, reason: "Discards an error" };
    }
  }
}

/** The last of the variables that a call's results are assigned to. */
function lastTarget(call: Node): string {
  return lastName(listed(field(call.parent, "left")).at(-1));
}

/** Whether what `recover` gives is used for more than a log and a comparison. */
function keepsPanic(handler: Node, call: Node): boolean {
  const isComparison = (node: Node) => node.operator === "!=" || node.operator === "==";
  const variable = lastTarget(call);
  if (!variable) return call.parent?.type !== "expression_statement" && !isComparison(call.parent ?? call);
  return usesError(handler, variable, isComparison);
}

/** The functions whose error a definition assigns to a variable, or returns as its own. */
const checkedCalls = memoize((definition: Node): Set<string> => {
  const assigned = bindingsIn(definition).flatMap(({ targets, values }) =>
    ERROR_VARIABLE.test(lastName(targets.at(-1))) ? values : [],
  );
  const returned = nodesOfType(definition, "return_statement").flatMap((statement) =>
    returnsError(statement) ? listed(statement.children[0]).slice(-1) : [],
  );
  return new Set(
    [...assigned, ...returned]
      .filter(({ type }) => type === "call_expression")
      .map(dottedName)
      .filter(Boolean),
  );
});

function returnsError(statement: Node): boolean {
  return /\berror,?\s*\)?$/.test(field(enclosingFunction(statement), "result")?.text ?? "");
}

/** A bare `return` in a function with results hands on whatever they hold. */
function returnsNamedError(statement: Node): boolean {
  return statement.type === "return_statement" && statement.children.length === 0 && returnsError(statement);
}

function fails(handler: Node | undefined, { names }: Subject): boolean {
  return descendants(handler).some((node) => {
    if (node.type === "call_expression") return FAILING.test(names.qualified(node.children[0]));
    const last = node.type === "return_statement" ? listed(node.children[0]).at(-1) : undefined;
    const assigned =
      node.type === "assignment_statement" && ERROR_VARIABLE.test(lastName(field(node, "left")))
        ? field(node, "right")
        : undefined;
    return (
      (last !== undefined && last.type !== "nil" && returnsError(node)) ||
      (assigned !== undefined && assigned.type !== "nil")
    );
  });
}
