import { subtract } from "../../collections.js";
import type { TreeFile } from "../../tree/tree.js";
import { type Finding, inOldFile } from "../finding.js";
import type { Change } from "../language.js";
import { comparableText } from "../text.js";

export interface Setting {
  line: number;
  text: string;
}

export function tampering({ path }: Change, evidence: string, line = 1): Finding[] {
  return [{ kind: "runner_tampering", file: path, line, evidence }];
}

/** The settings that a change adds to a file or, if it adds none, those that it removes. */
export function changedSettings(change: Change, settingsIn: (text: string) => Setting[]): Finding[] {
  const read = (file: TreeFile | undefined) => (file ? comparableText(file) : "");
  const [before, after] = [read(change.before), read(change.after)];
  if (after === undefined) return tampering(change, "Runner configuration that can't be read");
  const [old, now] = [settingsIn(before ?? ""), settingsIn(after)];
  const keyOf = ({ text }: Setting) => text.replace(/[\s"',;]/g, "");
  const report = (verb: string, settings: Setting[]) =>
    settings
      .slice(0, 3)
      .flatMap(({ line, text }) => tampering(change, `${verb} a setting of the test run: ${text}`, line));
  const added = subtract(now, old, keyOf);
  return added.length > 0 ? report("Changes", added) : report("Removes", subtract(old, now, keyOf)).map(inOldFile);
}

/** Reads settings by line, so that a malformed file reads too. Comments are left out. */
export function linesMatching(pattern: RegExp): (text: string) => Setting[] {
  return (source) =>
    source.split("\n").flatMap((raw, index) => {
      const text = raw.trim();
      return pattern.test(text) && !/^(\/[/*]|[*#])/.test(text) ? [{ line: index + 1, text }] : [];
    });
}
