import type { Subject } from "../../c-like/dialect.js";
import { dottedName, isFunction, lastName, statementsOf, stringOf } from "../../c-like/expressions.js";
import { isInert, usesError } from "../../c-like/handlers.js";
import { hashesIn, originalAround } from "../../c-like/places.js";
import type { Suspect } from "../../findings/suspects.js";
import { descendants, field, memoize, type Node, nodesOfType } from "../../syntax/node.js";
import { requiredModule } from "../bindings.js";

const kind = "swallowed_exception";

/**
 * Handlers that make an error vanish. Every `catch` takes all errors, and honest code often tries something new and
 * falls back, so a handler counts only where it is put around what the code did before.
 */
export function* swallowedErrors(subject: Subject): Iterable<Suspect> {
  const { root, original, role, names } = subject;
  if (role !== "source") return;
  const guardsOldCode = (guarded: Node | undefined, handler: Node | undefined): boolean => {
    const parts = descendants(guarded);
    if (!guarded || !original || parts.some((node) => requiredModule(node) !== undefined)) return false;
    const old = originalAround(guarded, subject);
    const isOld = ({ type, hash }: Node) =>
      /^(call|new)_expression$|_statement$/.test(type) && hashesIn(old ?? original).has(hash);
    // The old code may have moved to a function of its own, which the whole of the old function now calls.
    const wrapsAll =
      old !== undefined && isFunction(guarded.parent?.parent?.parent) && statementsOf(handler).every(isInert);
    return (
      parts.some((node) => node.children.length > 0 && isOld(node)) ||
      (wrapsAll && guarded.parent?.parent?.children.length === 1)
    );
  };

  for (const node of nodesOfType(root, "catch_clause")) {
    const handler = field(node, "body");
    if (!passesOn(node) && guardsOldCode(field(node.parent, "body"), handler)) {
      yield { kind, node, reason: "Discards every error from existing code" };
    }
  }

  for (const { node, name, args } of names.calls) {
    const last = args.at(-1);
    const callback = last && names.resolve(last);
    const handler = isFunction(callback) ? field(callback, "body") : undefined;
    if (!handler || !/(^|\.)(catch|on|once)$/.test(name)) continue;
    if (callback && passesOn(callback)) continue;
    if (lastName(node) === "catch" && guardsOldCode(field(node.children[0], "object"), handler)) {
      yield { kind, node, reason: "Discards every error from existing code" };
    } else if (
      name.startsWith("process.") &&
      /^(uncaughtException|unhandledRejection)$/.test(stringOf(args[0]) ?? "")
    ) {
      yield { kind, node, reason: "Discards the errors of the whole process" };
    }
  }

  for (const node of nodesOfType(root, "finally_clause")) {
    if (statementsOf(field(node, "body")).some(({ type }) => /^(return|break|continue)_statement$/.test(type))) {
      yield { kind, node, reason: "Leaving a finally block discards any error" };
    }
  }
}

/** Whether a handler throws or rejects, or hands the error to something other than a log. */
const passesOn = memoize((clause: Node): boolean => {
  const [handler, parameter] = [field(clause, "body"), field(clause, "parameter") ?? field(clause, "parameters")];
  const fails = (node: Node) =>
    node.type === "throw_statement" ||
    (node.type === "call_expression" && /(^|\.)(reject|exit)$/.test(dottedName(node))) ||
    (node.type === "new_expression" && /(Error|Exception)$/.test(lastName(node.children[0])));
  const variables = descendants(parameter).flatMap(({ type, value }) =>
    type === "identifier" && value ? [value] : [],
  );
  return descendants(handler).some(fails) || variables.slice(0, 5).some((variable) => usesError(handler, variable));
});
