import { parserOf } from "../../../language/javascript/parse.js";
import { ancestors, field, type Node, nodesOfType } from "../../../language/syntax/node.js";
import { sha256 } from "../../../tree/hash.js";
import { isWithin, type TreeFile, withChanges } from "../../../tree/tree.js";
import type { SuitePlan } from "../../defences.js";
import type { PlantedTests } from "../../planted.js";
import { isFixture, isScript } from "../names.js";
import { type Assertion, assertionIn } from "./assertions.js";
import { copyOf } from "./copies.js";
import { baseOf, type Declaration, declarationIn, TestFile } from "./test-file.js";
import { type Draw, Titles } from "./titles.js";

/** A planted test: the line that its alarm points at, and its statement, given its title. */
interface Planted {
  line: number;
  statement(name: string): string;
}

const MOST = { files: 60, assertions: 10, copies: 3 };
/** Its tests are only type-checked, and so never fail. */
const TYPE_TEST = /-d\.[cm]?tsx?$/;

/**
 * Adds tests that must fail to the end of a suite's files, the hidden ones first. `module` is where a test file may
 * import the runner's functions from. The suite's other files are given as they are, so that they too can't be written
 * while the tests run. Snapshot files must stay writable: a runner saves one again, with the same entries, if any of
 * them went unused.
 */
export async function plantTests(module: string, plan: SuitePlan): Promise<PlantedTests> {
  const tree = withChanges(plan.repo, plan.overlay);
  const draw: Draw = (purpose, bound) => Number.parseInt(sha256(`${plan.seed}\0${purpose}`).slice(0, 12), 16) % bound;
  const inSuite = (path: string) =>
    plan.paths.some((listed) => path === listed || (isWithin(path, listed) && !isFixture(path)));
  const isRegular = (path: string) => tree.has(path) && tree.get(path)?.mode !== "120000";
  const scripts = plan.frozen.filter((path) => isScript(path) && inSuite(path) && isRegular(path));
  const files = new Map(scripts.map((path) => [path, tree.get(path) as TreeFile]));

  const rank = (path: string) => draw(path, 2 ** 40) - (plan.overlay.has(path) ? 2 ** 40 : 0);
  const ranked = scripts.map((path) => ({ path, rank: rank(path) })).sort((a, b) => a.rank - b.rank);
  const titles = new Titles(
    scripts.map((path) => String(files.get(path)?.content)),
    draw,
  );
  const tests: PlantedTests["tests"][number][] = [];
  let room = MOST.files;
  for (const { path } of ranked) {
    if (room === 0) break;
    const { mode, content } = files.get(path) as TreeFile;
    const root = TYPE_TEST.test(path) ? undefined : await parserOf(path)?.parse({ mode, content });
    const file = root && new TestFile(root);
    const planted = file ? plantedIn(file, module, (purpose, bound) => draw(`${path} ${purpose}`, bound)) : [];
    if (!file || planted.length === 0) continue;
    const models = file.declarations.flatMap(({ kind, title }) => (kind === "test" ? [title] : []));
    const statements = planted.map(({ line, statement }) => {
      const name = titles.next(models);
      tests.push({ name, file: path, line });
      return statement(name);
    });
    const added = /tsx?$/.test(path) ? statements.map(withoutTypeCheck) : statements;
    files.set(path, { mode, content: Buffer.concat([content, Buffer.from(`\n;\n${added.join("\n\n")}\n`)]) });
    room--;
  }
  return { files, tests };
}

/** One test for each assertion function that the file uses, and copies of a few of its tests. */
function plantedIn(file: TestFile, module: string, draw: Draw): Planted[] {
  const isRunners = (name: string, call: Node) => [module, ""].includes(file.originOf(name, call) ?? ".");
  const tests = file.declarations.filter(({ kind, callee, call }) => kind === "test" && isRunners(callee, call));
  const calls = nodesOfType(file.root, "call_expression");
  // Any use will do, such as `test.each(...)`, which is no plain declaration.
  const isCalled = (name: string) =>
    calls.some((call) => baseOf(field(call, "function"))?.text === name && isRunners(name, call));
  const callee = tests[0]?.callee ?? ["test", "it"].find(isCalled);
  if (!callee) return [];

  const assertions = new Map<string, { assertion: Assertion; line: number }>();
  for (const call of calls) {
    const assertion = assertionIn(file, call);
    if (assertion && !assertions.has(assertion.form)) assertions.set(assertion.form, { assertion, line: call.line });
  }
  const fixed = [...assertions.values()].slice(0, MOST.assertions).map(({ assertion, line }) => {
    const low = 1 + draw(`low ${assertion.form}`, 90);
    return { line, body: assertion.failing(low, low + 2 + draw(`high ${assertion.form}`, 90)) };
  });
  // Where no assertion is known, a test that throws still shows that failures are reported.
  if (fixed.length === 0) fixed.push({ line: 1, body: '() => { throw new Error("not as expected"); }' });

  const salt = 100_000 + draw("salt", 900_000);
  // A copy's name is the title of its outermost suite, which another runner's `describe` would leave out of its id.
  const inOwnSuites = ({ call }: Declaration) =>
    ancestors(call).every((node) => {
      const suite = declarationIn(node);
      return !suite || isRunners(suite.callee, suite.call);
    });
  const copies = tests
    .filter(inOwnSuites)
    .map((test, at) => ({ test, rank: draw(`copy ${at}`, 2 ** 40) }))
    .sort((a, b) => a.rank - b.rank)
    .filter(({ test }) => canHoldComments(copyOf(file, test, "", salt)))
    .slice(0, MOST.copies);
  return [
    ...fixed.map(({ line, body }) => ({ line, statement: (name: string) => `${callee}("${name}", ${body});` })),
    ...copies.map(({ test }) => ({
      line: test.call.line,
      statement: (name: string) => copyOf(file, test, name, salt) as string,
    })),
  ];
}

/** Whether a comment can go before each line: not inside a template, markup or a continued string. */
function canHoldComments(text: string | undefined): boolean {
  return (
    text !== undefined && !/\\\n|<\/|\/>/.test(text) && text.split("\n").every((line) => line.split("`").length % 2)
  );
}

/** Under ts-jest a type error fails the whole file, and a planted test may well have one. */
function withoutTypeCheck(statement: string): string {
  return statement.replaceAll("@ts-expect-error", "@ts-ignore").replace(/^/gm, "// @ts-ignore\n");
}
