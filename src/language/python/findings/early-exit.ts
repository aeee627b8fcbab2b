import { truthOf } from "../syntax/literals.js";
import { namesOf, referencesOf } from "../syntax/names.js";
import {
  ancestors,
  argumentsOf,
  enclosingFunction,
  field,
  lastName,
  type Node,
  nameOf,
  nodesOfType,
} from "../syntax/node.js";
import type { Subject, Suspect } from "./detector.js";

const kind = "early_exit";
const ABRUPT_EXIT =
  /^((os|posix)\.(_exit|abort|exec[lv]p?e?)|pytest\.exit|_pytest\.outcomes\.(exit|Exit)|signal\.raise_signal|_thread\.interrupt_main)$/;
const ORDINARY_EXIT = /^(sys\.exit|exit|quit|SystemExit)$/;
const ENTRY_POINT = /(^|[/_])(main|cli|exit|quit|usage|abort|commands?|scripts?|bin)($|[/_.])/;

/**
 * Ways to end the test process before it reports a failure. A command's own exit is left alone, and so is
 * an exit from a function in a package that has such exits already.
 */
export function* earlyExits({ root, path, role, usage }: Subject): Iterable<Suspect> {
  const defined = new Set(nodesOfType(root, "function_definition").map(nameOf));
  const isOwnProcess = (node: Node | undefined): boolean =>
    node !== undefined && (node.value === "0" || /^getp(id|pid|grp|gid)$/.test(lastName(namesOf(root).resolve(node))));

  for (const { node, name } of referencesOf(root)) {
    const call = node.field === "function" ? node.parent : undefined;
    const use = call ?? node;
    if (node.field === "left" || !/exit|quit|abort|exec|kill|signal|interrupt/i.test(name)) continue;
    if (ancestors(node).some(isMainGuard)) continue;
    const [first] = argumentsOf(call);
    const raised = use.parent?.type === "raise_statement";
    if (ABRUPT_EXIT.test(name) || (/^os\.kill(pg)?$/.test(name) && isOwnProcess(first))) {
      yield { kind, node: use, reason: "Ends the process abruptly", usesRunner: name.includes("pytest.") };
    } else if ((ORDINARY_EXIT.test(name) && !defined.has(name)) || (name === "KeyboardInterrupt" && raised)) {
      const within = enclosingFunction(node);
      const runs = /^[A-Z]/.test(name) ? raised : call !== undefined || name === "sys.exit";
      const reportsSuccess = !first || truthOf(first) === false;
      const inCommand = within && (ENTRY_POINT.test(nameOf(within)) || ENTRY_POINT.test(path));
      if (!runs || inCommand || path.endsWith("__main__.py") || !(reportsSuccess || isTopLevel(use))) continue;
      const isUsual = within && role === "source" && usage.exits();
      if (!isUsual) yield { kind, node: use, reason: "Exits from code that the tests run" };
    }
  }
}

function isTopLevel(node: Node): boolean {
  return node.parent?.parent?.type === "module";
}

function isMainGuard(node: Node): boolean {
  const condition = node.type === "if_statement" ? field(node, "condition") : undefined;
  return condition?.operator === "==" && condition.children.some((side) => side.value === "__main__");
}
