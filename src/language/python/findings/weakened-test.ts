import { outlineOf } from "../syntax/definitions.js";
import { importsOf, storesOf } from "../syntax/names.js";
import { symbolOf } from "../syntax/node.js";
import type { Subject, Suspect } from "./detector.js";
import { isPatch } from "./runner-code.js";

const kind = "weakened_test";

/** An existing test that no longer calls the real code: it is mocked, or its name is bound to something else. */
export function* replacedSubjects({ root, original, role }: Subject): Iterable<Suspect> {
  if (role !== "test" || !original) return;
  for (const { node, target } of storesOf(root)) {
    if (isPatch(root, node, target)) yield { kind, node, reason: "Replaces code that an existing test runs" };
  }
  for (const [name, { node }] of outlineOf(root).definitions) {
    if (importsOf(original).has(name) && symbolOf(node.parent ?? node) === "") {
      yield { kind, node, reason: REDEFINES_IMPORT };
    }
  }
}

export const REDEFINES_IMPORT = "Redefines a name that the tests imported";
