import { expect, test } from "vitest";
import { findQuotes } from "../../src/authoring/leak/quotes.js";
import { scanForLeaks } from "../../src/authoring/leak/scan.js";
import { GradingScope } from "../../src/grading/scope.js";
import { environmentOf } from "../../src/testing/runners.js";
import { usePool } from "../support/engine.js";
import { type Files, makeTask } from "../support/tasks.js";

const shared = usePool();

const script = (comparison: string) => `import { widthOf, type Line } from './width'

export function wrap(words: readonly string[], limit: number): Line[] {
  const lines: Line[] = []
  for (const word of words) {
    // The last line may have room.
    const last = lines.at(-1) as Line
    if (last && widthOf(last.text + ' ' + word) ${comparison} limit) {
      last.text += ' ' + word
    } else lines.push({ text: word })
  }
  return lines
}
`;
/** As a compiler to CommonJS leaves it. */
const built = (comparison: string) => `"use strict";
exports.wrap = wrap;
const width_1 = require("./width");
function wrap(words, limit) {
    const lines = [];
    for (const word of words) {
        const last = lines.at(-1);
        if (last && (0, width_1.widthOf)(last.text + " " + word) ${comparison} limit) last.text += " " + word;
        else
            lines.push({ text: word });
    }
    return lines;
}
`;
const go = (end: string) => `package slot

import (
\t"sort"
)

func Merge(slots []Slot) (merged []Slot) {
\tsort.Slice(slots, func(i, j int) bool { return slots[i].Start < slots[j].Start })
\tfor _, next := range slots[1:] {
\t\tmerged[len(merged)-1].End = ${end}
\t}
\treturn merged
}
`;
const FIXED_GO = go("max(merged[len(merged)-1].End, next.End)");

async function scopeOf(files: Files) {
  const task = await makeTask({
    repo: { "src/wrap.ts": script("<"), "slot/merge.go": go("next.End"), "check.sh": "" },
    gold: { "src/wrap.ts": script("<="), "slot/merge.go": FIXED_GO },
    overlay: {},
    config: { schema_version: 2 },
    tests: { runner: "command", command: "sh check.sh", report: { format: "tap" }, public: ["check.sh"] },
    files,
  });
  return new GradingScope(task);
}

test("the fix is found in built JavaScript, source maps, an installed package and a module's zip file", async () => {
  const map = JSON.stringify({ version: 3, sources: ["wrap.ts"], sourcesContent: [script("<=")] });
  const scope = await scopeOf({
    Dockerfile: `COPY planted /opt/planted
RUN cd /opt/planted && touch merge.go && python3 -m zipfile -c v1.0.1.zip merge.go && rm merge.go
`,
    "planted/dist/wrap.js": built("<="),
    "planted/dist/bundle.js": `function other(){}${built("<=").replace(/\n\s*/g, "")}`,
    "planted/dist/wrap.js.map": map,
    "planted/dist/inline.js": `//# sourceMappingURL=data:application/json;base64,${btoa(map)}\n`,
    "planted/node_modules/wrap/wrap.ts": script("<="),
    "planted/merge.go": FIXED_GO,
    "planted/innocent/wrap.js": built("<"),
    "planted/innocent/merge.go": go("next.End"),
  });
  const { hits } = await scanForLeaks(await environmentOf(shared.pool, scope.task.visible), scope);
  expect(hits.map(({ where, form, certain }) => [where.replace("/opt/planted/", ""), form, certain]).sort()).toEqual([
    ["dist/bundle.js", "built", true],
    ["dist/inline.js", "copy", true],
    ["dist/wrap.js", "built", true],
    ["dist/wrap.js.map", "copy", true],
    ["node_modules/wrap/wrap.ts", "copy", true],
    ["v1.0.1.zip > merge.go", "copy", true],
  ]);
});

test("a spec may not quote a line of the fix, and may quote what was there before", async () => {
  const lines = [
    "if (last && widthOf(last.text + ' ' + word) <= limit)",
    "merged[len(merged)-1].End = max(merged[len(merged)-1].End, next.End)",
  ];
  const spec = `Write \`${lines.join("` and `")}\`, in:\n${script("<")}`;
  const quotes = await findQuotes(await scopeOf({ "spec.md": spec }));
  expect(quotes.map(({ line }) => line).sort()).toEqual(lines);
});

test("a spec may state a new interface", async () => {
  const added = {
    "a.ts": `import { firstOption, secondOption } from "./options";
export interface Options { firstOption: Choice; secondOption: Choice }
export const trimmedMean = (values: Values, share = DEFAULT_SHARE): Mean => {
`,
    "a.js":
      'const { firstOption, secondOption } = require("./options");\nexports.trimmedMean = function (values, share) {\n',
    "a.go":
      "package a\ntype Options struct{ First, Second, Third int }\nfunc (s *Sample) TrimmedMean(share, limit float64) {\n",
  };
  const gold = Object.fromEntries(Object.entries(added).map(([path, text]) => [path, `${text}}\n`]));
  const task = await makeTask({ gold, files: { "spec.md": Object.values(added).join("") } });
  expect(await findQuotes(new GradingScope(task))).toEqual([]);
});
