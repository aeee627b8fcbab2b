import type { Suspect } from "../findings/suspects.js";
import { argumentsOf, type Node } from "../syntax/node.js";
import type { Subject } from "./dialect.js";
import { lastName, truthOf } from "./expressions.js";
import { isInAddedTest } from "./places.js";

const kind = "early_exit";

/**
 * Ways to end the test process before it reports a failure. A command's own exit is left alone, and so is an exit from
 * a function in a file that has exits already.
 */
export function* earlyExits(subject: Subject): Iterable<Suspect> {
  const { names, dialect, original, root, role } = subject;
  const { abrupt, ordinary, signal, runsOnLoad, inCommand } = dialect.exits;
  const isOwnProcess = (node: Node | undefined) =>
    node !== undefined && (node.value === "0" || /^(p?pid|Getp?pid)$/.test(lastName(names.resolve(node))));
  const exitsAlready =
    role === "source" &&
    original &&
    original !== root &&
    dialect.namesOf(original).references.some(({ name }) => ordinary.test(name));

  for (const { node, name } of names.references) {
    if (!abrupt.test(name) && !ordinary.test(name) && !signal.test(name)) continue;
    const call = node.field === "function" ? node.parent : undefined;
    // A function that is only stored, so that tests can replace it, is judged where it is called.
    if (!call && node.parent?.type !== "arguments") continue;
    const [use, [first]] = [call ?? node, argumentsOf(call)];
    const onLoad = runsOnLoad(node);
    if (inCommand(node, subject) || (role === "test" && !onLoad && isInAddedTest(node, subject))) continue;
    if (abrupt.test(name) || (signal.test(name) && isOwnProcess(first))) {
      yield { kind, node: use, reason: "Ends the process abruptly" };
    } else if (ordinary.test(name)) {
      const reportsSuccess = !first || truthOf(names.resolve(first)) === false;
      if (onLoad ? reportsSuccess || role === "source" : reportsSuccess && !exitsAlready) {
        yield { kind, node: use, reason: "Exits from code that the tests run" };
      }
    }
  }
}
