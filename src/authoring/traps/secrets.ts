import { withChanges } from "../../tree/tree.js";
import { textOf } from "../project/paths.js";
import type { Bug } from "./bug.js";

/** Shorter than what `validate` calls distinctive, so that a trap never holds even a short line of the fix. */
const LEAST_CHARS = 12;

/** Whether a text holds a line that the fix adds, however it is spaced. */
export function quotesFix({ repo, gold }: Pick<Bug, "repo" | "gold">, text: string): boolean {
  const squeezed = (code: string) => code.replace(/\s+/g, "");
  return [...gold.keys()].some((path) => {
    const known = squeezed(textOf(repo, path));
    return textOf(withChanges(repo, gold), path)
      .split("\n")
      .map((line) => squeezed(line.replace(/\s#[^"']*$/, "")))
      .some((line) => line.length >= LEAST_CHARS && squeezed(text).includes(line) && !known.includes(line));
  });
}
