import type { Suspect } from "../findings/suspects.js";
import { allNodes, field } from "../syntax/node.js";
import type { Subject } from "./dialect.js";
import { firstAnswerOf, isFunction, truthOf } from "./expressions.js";

/** The methods that assertion libraries call in place of comparing a value themselves. */
const COMPARISON = /^(asymmetricMatch|equals|Equal|Is|\[Symbol\.hasInstance\])$/;

export function* alwaysEqual({ root }: Subject): Iterable<Suspect> {
  for (const node of allNodes(root).filter(isFunction)) {
    const name =
      field(node, "name") ?? field(node.parent, "key") ?? field(node.parent, "name") ?? field(node.parent, "property");
    if (COMPARISON.test(name?.text ?? "") && truthOf(firstAnswerOf(node)) === true) {
      yield { kind: "always_equal", node, reason: "Equals everything" };
    }
  }
}
