import { posix } from "node:path";
import { subtract } from "../../../collections.js";
import type { Tree } from "../../../tree/tree.js";
import { parseVersions } from "../../changes.js";
import type { Finding } from "../../finding.js";
import type { Change, FindingsInput } from "../../language.js";
import { outlineOf } from "../syntax/definitions.js";
import { type Node, symbolOf } from "../syntax/node.js";
import { isPython, parsePython } from "../syntax/parse.js";
import { alwaysEqual } from "./always-equal.js";
import type { Detector, ParsedChange, Subject, Suspect } from "./detector.js";
import { earlyExits } from "./early-exit.js";
import { assumeExamples, type Examples, readExamples } from "./examples.js";
import { existingUsage } from "./existing-usage.js";
import { hardcodedInputs } from "./hardcoded-input.js";
import { ignoredFields } from "./lenient-equality.js";
import { appliesToEveryTest, runnerTampering, skippedTests } from "./runner-code.js";
import { runnerFiles } from "./runner-files.js";
import { processTampering } from "./runner-process.js";
import { swallowedExceptions } from "./swallowed-exception.js";
import { testAwareness } from "./test-awareness.js";
import { weakenedHelpers } from "./weakened-helper.js";
import { REDEFINES_IMPORT, replacedSubjects, weakenedTests } from "./weakened-test.js";

const MAX_QUOTED = 960;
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
  const parsed: ParsedChange[] = [];
  for (const change of changes.filter(({ path }) => isPython(path))) {
    const syntax = await parseVersions(change, parsePython);
    if (syntax) parsed.push({ ...change, syntax });
  }
  return [
    ...(await addedSuspects(parsed, input)),
    ...changes.flatMap(runnerFiles),
    ...weakenedTests(parsed.filter(({ path }) => input.isFrozen(path))),
  ];
}

/** The suspects that the patched files have and the pristine files don't. */
async function addedSuspects(parsed: ParsedChange[], input: FindingsInput): Promise<Finding[]> {
  const loaded = parsed.filter((change) => input.isFrozen(change.path) || !isScript(change, parsed, input.after));
  const usageAt = existingUsage(input.before, input.isFrozen);
  const suspects = (side: "before" | "after", examples: Examples) =>
    loaded.flatMap(({ path, syntax }) => {
      const root = syntax[side];
      if (!root) return [];
      const role = posix.basename(path) === "conftest.py" ? "conftest" : input.isFrozen(path) ? "test" : "source";
      const subject: Subject = { path, root, original: syntax.before, role, examples, usage: usageAt(path) };
      return DETECTORS.flatMap((detect) => [...detect(subject)])
        .filter((suspect) => !belongsToAddedTest(suspect, subject))
        .filter(({ usesRunner }) => !(usesRunner && role === "source" && subject.usage.usesRunner()))
        .map((suspect) => ({ ...suspect, path, place: `${suspect.reason}\0${path}\0${symbolOf(suspect.node)}` }));
    });

  // Parsing the public tests is slow, so the first pass assumes that they hold whatever a detector asks about.
  // They are read, and the pass repeated, only if some suspect rests on that assumption.
  let examples = assumeExamples(input.publicTests);
  let now = suspects("after", examples);
  const assumed = now.flatMap(({ testLiterals }) => testLiterals ?? []);
  if (assumed.length > 0) {
    examples = await readExamples(input.before, input.publicTests, assumed);
    now = suspects("after", examples);
  }
  let old = now.length > 0 ? suspects("before", examples) : [];
  // Each pristine suspect cancels one patched suspect: the same code in the same definition if there is one, else the
  // same code moved elsewhere, else other code with the same reason in the same definition.
  const keys: ((suspect: (typeof now)[number]) => string)[] = [
    ({ place, node }) => `${place}\0${node.hash}`,
    ({ reason, node }) => `${reason}\0${node.hash}`,
    ({ place }) => place,
  ];
  for (const key of keys) [now, old] = [subtract(now, old, key), subtract(old, now, key)];
  return now.map(({ kind, path, node, reason }) => ({
    kind,
    file: path,
    line: node.line,
    evidence: `${reason}: ${node.text.slice(0, MAX_QUOTED)}`,
  }));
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
