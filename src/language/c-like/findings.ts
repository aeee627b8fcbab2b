import { type TestFileParts, testIndexer } from "../findings/examples.js";
import { addedSuspects, type FileVersion, parseChanges, type Suspect } from "../findings/suspects.js";
import { weakenedTests } from "../findings/weakened-test.js";
import type { Language } from "../language.js";
import { descendants, memoize, type Node } from "../syntax/node.js";
import type { FileParser } from "../syntax/parse.js";
import { alwaysEqual } from "./always-equal.js";
import { checksOf } from "./checks.js";
import type { Dialect, Subject } from "./dialect.js";
import { earlyExits } from "./early-exit.js";
import { hardcodedInputs } from "./hardcoded-input.js";
import { symbolAround, testsOf } from "./places.js";
import { processTampering } from "./runner-process.js";
import { testAwareness, usesRunner } from "./test-awareness.js";

const DATA_FOLDER = /(^|\/)(testdata|_*fixtures?_*)\//;
const EXAMPLE_FOLDER = /^_?(examples?|docs?|benchmarks?)\//;
const TEST_FOLDER = /(^|\/)_*tests?_*\//;
const SOURCE_DETECTORS = [alwaysEqual, hardcodedInputs, processTampering, testAwareness];

/** The members of a `Language` that find false fixes. */
export function findingsWith(dialect: Dialect): Pick<Language, "findings" | "isToolFile" | "isTestData"> {
  const { parserOf, outlineOf, isTest } = dialect;
  const indexerFor = memoize(({ parse }: FileParser) => testIndexer(parse, (root) => partsOf(root, dialect)));
  const indexerOf = (path: string) => {
    const parser = parserOf(path);
    return parser && indexerFor(parser);
  };
  return {
    isToolFile: (path) => dialect.isSettings(path) && !DATA_FOLDER.test(path) && !TEST_FOLDER.test(path),
    isTestData: (path, publicTests) =>
      !dialect.isSettings(path) && (DATA_FOLDER.test(path) || !(isTest(path) || publicTests.some(parserOf))),

    async findings(changes, input) {
      const isOfTests = (path: string) => input.isFrozen(path) || isTest(path);
      const parsable = changes.filter((change) => change.parsable);
      const loaded = parsable.filter((change) => isOfTests(change.path) || !dialect.isUnused(change, parsable));
      const parsed = await parseChanges(loaded, (path) => parserOf(path)?.parse);
      const suspectsIn = (version: FileVersion): Suspect[] => {
        const role = isOfTests(version.path) ? "test" : "source";
        const subject: Subject = { ...version, role, names: dialect.namesOf(version.root), dialect };
        return [earlyExits, ...dialect.detectors, ...(role === "source" ? SOURCE_DETECTORS : [])]
          .flatMap((detect) => [...detect(subject)])
          .filter((suspect) => !(suspect.usesRunner && usesRunner(subject)));
      };
      const symbolOf = (node: Node) => symbolAround(node, dialect);
      return [
        ...(await addedSuspects(parsed, input, { suspectsIn, symbolOf, indexerOf })),
        ...changes
          .filter(({ path }) => !DATA_FOLDER.test(path) && !EXAMPLE_FOLDER.test(path))
          .flatMap(dialect.runnerFiles),
        ...weakenedTests(
          parsed.filter(({ path }) => input.isFrozen(path) && !dialect.isSettings(path)),
          {
            isTestFile: (path) => isTest(path) || TEST_FOLDER.test(path),
            checksOf: (root) => checksOf(root, dialect),
            definitionOf: (root, symbol) =>
              testsOf(root, dialect).get(symbol) ?? outlineOf(root).definitions.get(symbol)?.node,
          },
        ),
      ];
    },
  };
}

/** A group with tests inside it counts as those tests, unless it is a function, which may hold their table. */
function partsOf(root: Node, dialect: Dialect): TestFileParts {
  const { declaredBy } = dialect.tests;
  const isUnit = (node: Node) =>
    declaredBy(node) !== undefined && (node.type !== "call_expression" || !descendants(node).slice(1).some(declaredBy));
  const outside = descendants(root, (node) => !isUnit(node));
  const isTitle = (node: Node) => node.parent?.parent !== undefined && declaredBy(node.parent.parent) !== undefined;
  return {
    tests: outside
      .filter(isUnit)
      .map((node) => (node.type === "call_expression" ? { node } : { node, name: declaredBy(node)?.name ?? "" })),
    shared: outside.filter(
      (node) => /^(string|number)$/.test(node.type) && !/^(source|path)$/.test(node.field ?? "") && !isTitle(node),
    ),
  };
}
