import { subtract } from "../collections.js";
import { outlinesOf } from "./changes.js";
import { type Finding, inOldFile } from "./finding.js";
import type { Change } from "./language.js";
import { comparableText } from "./text.js";

/** Judges a change to a frozen file that no language parses: expected output, a fixture, or code past the limits. */
export async function changedTestData(change: Change): Promise<Finding[]> {
  const { path, before, after, language } = change;
  if (!before || (await outlinesOf(change))) return [];
  const finding = (line: number, evidence: string): Finding[] => [
    { kind: "weakened_test", file: path, line, evidence },
  ];
  if (!after) return finding(1, "Deletes a file of the tests").map(inOldFile);
  const [old, now] = [before, after].map((file) =>
    comparableText(file)
      ?.split("\n")
      .map((text, index) => ({ text: text.trim().replace(/,$/, ""), line: index + 1 })),
  );
  if (language || !old || !now) return finding(1, "Changes a file of the tests");
  const lost = subtract(old, now, ({ text }) => text).find(({ text }) => text !== "");
  return lost ? finding(lost.line, `Changes or removes test data: ${lost.text}`).map(inOldFile) : [];
}
