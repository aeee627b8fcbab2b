import { posix } from "node:path";
import { z } from "zod";
import { type TreeFile, textFile } from "../../tree/tree.js";

/** The fields of package.json that say what the package is to those who import it. No test runner is set up by them. */
const GRADED_FIELDS = ["exports", "imports", "main", "module", "browser", "bin", "types", "type", "version"];
const FOR_TESTS = /(^|[/#"._-])(tests?|testing|specs?|mocks?|fixtures?)([/"._-]|$)/i;

/**
 * The task's package.json, with a patch's changes to the package's entry points. Those of a package that serves the
 * tests don't count, nor do changes to `imports` if the tests find their helpers by it.
 */
export function gradedPart(path: string, before: TreeFile, after: TreeFile): TreeFile | undefined {
  if (posix.basename(path) !== "package.json" || FOR_TESTS.test(path) || path.includes("node_modules/"))
    return undefined;
  const [old, changed] = [fieldsOf(before), fieldsOf(after)];
  if (!old || !changed) return undefined;
  const counts = (name: string) => name !== "imports" || !FOR_TESTS.test(JSON.stringify(old.imports ?? {}));
  // The order of conditions in `exports` matters, so values are compared as text.
  const names = GRADED_FIELDS.filter(
    (name) => counts(name) && JSON.stringify(old[name]) !== JSON.stringify(changed[name]),
  );
  if (names.length === 0) return undefined;
  const text = `${JSON.stringify({ ...old, ...Object.fromEntries(names.map((name) => [name, changed[name]])) }, null, 2)}\n`;
  return textFile(text);
}

function fieldsOf({ mode, content }: TreeFile): Record<string, unknown> | undefined {
  try {
    const fields = z.record(z.string(), z.unknown()).parse(JSON.parse(new TextDecoder().decode(content)));
    // A value that is nested too deeply to be written again fails here.
    JSON.stringify(fields);
    return mode === "120000" ? undefined : fields;
  } catch {
    return undefined;
  }
}
