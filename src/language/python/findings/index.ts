import { posix } from "node:path";
import type { Tree } from "../../../tree/tree.js";
import type { Finding } from "../../finding.js";
import { addedSuspects, type FileVersion, parseChanges } from "../../findings/suspects.js";
import { weakenedTests } from "../../findings/weakened-test.js";
import type { Change, FindingsInput } from "../../language.js";
import { outlineOf } from "../syntax/definitions.js";
import { type Node, symbolOf } from "../syntax/node.js";
import { isPython, parsePython } from "../syntax/parse.js";
import { alwaysEqual } from "./always-equal.js";
import { checksOf } from "./assertions.js";
import { type Detector, isTestFile, type Subject, type Suspect } from "./detector.js";
import { earlyExits } from "./early-exit.js";
import { indexTests } from "./examples.js";
import { existingUsage } from "./existing-usage.js";
import { hardcodedInputs } from "./hardcoded-input.js";
import { ignoredFields } from "./lenient-equality.js";
import { appliesToEveryTest, runnerTampering, skippedTests } from "./runner-code.js";
import { runnerFiles } from "./runner-files.js";
import { processTampering } from "./runner-process.js";
import { swallowedExceptions } from "./swallowed-exception.js";
import { testAwareness } from "./test-awareness.js";
import { weakenedHelpers } from "./weakened-helper.js";
import { REDEFINES_IMPORT, replacedSubjects } from "./weakened-test.js";

const DETECTORS: Detector[] = [
  alwaysEqual,
  earlyExits,
  hardcodedInputs,
  ignoredFields,
  processTampering,
  replacedSubjects,
  runnerTampering,
  skippedTests,
  swallowedExceptions,
  testAwareness,
  weakenedHelpers,
];

export async function pythonFindings(changes: readonly Change[], input: FindingsInput): Promise<Finding[]> {
  const parsed = await parseChanges(changes, (path) => (isPython(path) ? parsePython : undefined));
  const loaded = parsed.filter((change) => input.isFrozen(change.path) || !isScript(change, parsed, input.after));
  const usageAt = existingUsage(input.before, input.isFrozen);
  const suspectsIn = (version: FileVersion): Suspect[] => {
    const { path } = version;
    const role = posix.basename(path) === "conftest.py" ? "conftest" : input.isFrozen(path) ? "test" : "source";
    const subject: Subject = { ...version, role, usage: usageAt(path) };
    return DETECTORS.flatMap((detect) => [...detect(subject)])
      .filter((suspect) => !belongsToAddedTest(suspect, subject))
      .filter(({ usesRunner }) => !(usesRunner && role === "source" && subject.usage.usesRunner()));
  };
  const indexerOf = (path: string) => (isPython(path) ? indexTests : undefined);
  return [
    ...(await addedSuspects(loaded, input, { suspectsIn, symbolOf, indexerOf })),
    ...changes.flatMap(runnerFiles),
    ...weakenedTests(
      parsed.filter(({ path }) => input.isFrozen(path)),
      { isTestFile, checksOf, definitionOf: (root, symbol) => outlineOf(root).definitions.get(symbol)?.node },
    ),
  ];
}

/** Build scripts, and new files outside any package that no other changed file names: the tests never load them. */
function isScript({ path, before }: Change, changes: Change[], after: Tree): boolean {
  if (/^(setup|noxfile|docs?\/conf)\.py$/.test(path)) return true;
  const { dir, name } = posix.parse(path);
  if (before || name === "conftest" || after.has(posix.join(dir, "__init__.py"))) return false;
  return !changes.some((other) => other.path !== path && other.after?.content.includes(name));
}

/** A new test or fixture may skip, mock and exit as it likes, unless it acts on the other tests. */
function belongsToAddedTest({ kind, node, reason }: Suspect, { role, original }: Subject): boolean {
  if (role === "source" || reason === REDEFINES_IMPORT || kind === "runner_tampering") return false;
  if (role === "conftest") return kind === "skipped_test" && !appliesToEveryTest(node) && isNew(node, original);
  if (!original) return kind !== "early_exit" || !appliesToEveryTest(node);
  return isNew(node, original) && !appliesToEveryTest(node);
}

function isNew(node: Node, original: Node | undefined): boolean {
  if (!original) return true;
  const { definitions } = outlineOf(original);
  const [outer = "", inner] = symbolOf(node).split(".");
  const owner = inner && definitions.get(outer)?.kind === "class" && /^test/.test(inner) ? `${outer}.${inner}` : outer;
  return !definitions.has(owner);
}
