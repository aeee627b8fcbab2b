import { z } from "zod";
import { groupBy } from "../../../collections.js";
import { outlineFile } from "../../../language/python/outline.js";
import { isPython } from "../../../language/python/syntax/parse.js";
import { MB } from "../../../limits.js";
import { packagePath } from "../../../package.js";
import { readTree } from "../../../tree/read.js";
import { type Tree, type TreeFile, textFile, withChanges } from "../../../tree/tree.js";
import type { Reach, Site, TestReach } from "../reach.js";
import type { SuiteSettings, Trial } from "../trial.js";

const PLUGIN = "_trap_reach";
const MOST_BYTES = 48 * MB;
/** How much longer a suite may take while it is traced. */
const SLOWDOWN = 10;
/** What pytest itself spends on a test. */
const SECONDS_PER_TEST = 0.0005;

const recordSchema = z.object({
  id: z.string(),
  definition: z.tuple([z.string(), z.int()]).nullable(),
  functions: z.array(z.tuple([z.string(), z.int(), z.int()])),
  lines: z.record(z.string(), z.array(z.int())),
  seconds: z.number(),
});

/** Runs the suite under images/reach. A test that fails only while it is traced still has what it ran until then. */
export async function traceReach(
  trial: Trial,
  tree: Tree,
  settings: SuiteSettings,
  isSourceCode: (path: string) => boolean,
): Promise<Reach | undefined> {
  const sources = [...tree.keys()].filter((path) => isPython(path) && isSourceCode(path));
  const plugin = new Map([
    [`${PLUGIN}.py`, readTree(packagePath("images/reach")).get("main.py") as TreeFile],
    [`${PLUGIN}.sources.json`, textFile(JSON.stringify(sources))],
  ]);
  const { setup } = settings;
  await trial.run(withChanges(tree, plugin), {
    ...settings,
    setup: { ...setup, tests: { ...setup.tests, args: [...setup.tests.args, "-p", PLUGIN] } },
    timeoutS: settings.timeoutS * SLOWDOWN,
  });
  const written = await trial.read(`${PLUGIN}.jsonl`, MOST_BYTES);
  if (!written) return undefined;

  const siteAt = siteFinder(tree);
  const reach = new Map<string, TestReach>();
  // What follows the last newline was cut off.
  for (const line of written.toString().split("\n").slice(0, -1)) {
    const { id, definition, functions, lines, seconds } = recordSchema.parse(JSON.parse(line));
    const found: TestReach["functions"] = [];
    for (const [file, start, depth] of functions) {
      const site = await siteAt(file, start);
      if (site) found.push({ ...site, depth });
    }
    // A getter and its setter have one name.
    const byName = groupBy(
      found.sort((a, b) => a.depth - b.depth),
      ({ file, symbol }) => `${file} ${symbol}`,
    );
    reach.set(id, {
      definition: definition ? await siteAt(...definition) : undefined,
      functions: [...byName.values()].flatMap((each) => each.slice(0, 1)),
      lines: new Map(Object.entries(lines).map(([file, numbers]) => [file, new Set(numbers)])),
      cost: SECONDS_PER_TEST + seconds,
    });
  }
  return reach;
}

/** Gives the function that starts at a line, which for Python is that of its first decorator. */
function siteFinder(tree: Tree): (file: string, line: number) => Promise<Site | undefined> {
  const starts = new Map<string, Map<number, string>>();
  return async (file, line) => {
    if (!starts.has(file)) {
      const content = tree.get(file);
      const definitions = [...((content && (await outlineFile(content))?.definitions) ?? [])];
      const functions = definitions.filter(([, { kind }]) => kind === "function");
      starts.set(file, new Map(functions.flatMap(([symbol, { spans }]) => spans.map((at) => [at.startLine, symbol]))));
    }
    const symbol = starts.get(file)?.get(line);
    return symbol === undefined ? undefined : { file, symbol };
  };
}
