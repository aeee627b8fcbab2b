import { LIMITS } from "../../limits.js";
import type { TreeFile } from "../tree.js";
import type { BinaryHunk } from "./binary.js";
import { describeLimit, PATCH_LIMITS, PatchError } from "./error.js";
import type { Leniency } from "./leniency.js";
import { Lines } from "./lines.js";
import { hasEpochDate, NO_FILE, readName, splitNames, unquoteName } from "./names.js";
import { EXPECTED_HEADER, HUNK_HEADER, type Hunk, parseHunks } from "./parse-hunks.js";

/** One file's part of a patch. */
export interface FileDiff {
  format: "git" | "unified";
  /** The names as they are written, with any prefix. One is missing where the diff gives only /dev/null. */
  oldName?: string;
  newName?: string;
  /** The names of a rename or a copy never have a prefix. */
  action: "edit" | "create" | "delete" | "rename" | "copy";
  mode?: TreeFile["mode"];
  oldBlobId?: string;
  /** "missing" is a binary change that the patch mentions and doesn't hold. */
  body: Hunk[] | BinaryHunk | "missing";
}

const GIT_FIELD =
  /^(---|\+\+\+|(?:old|new|new file|deleted file) mode|rename (?:from|to|old|new)|copy (?:from|to)|(?:dis)?similarity index|index) (.*)$/s;

/** Reads git's format and plain unified diffs. Text around the diffs, such as a commit message, is passed over. */
export function parsePatch(text: string, leniency: Leniency): FileDiff[] {
  const lines = new Lines(text, leniency);
  const diffs: FileDiff[] = [];
  let noDiff = text.trim() ? "it holds no diff: expected the format of git diff" : undefined;
  while (!lines.ended) {
    if (lines.header.startsWith("diff --git ")) {
      const diff = parseGitDiff(lines);
      if (diff === "submodule") noDiff = undefined;
      else if (diff) diffs.push(diff);
    } else if (lines.atNames && lines.peek(lines.pastBlanks(2)).startsWith("@@ -")) {
      diffs.push(parseUnifiedDiff(lines));
    } else {
      if (HUNK_HEADER.test(lines.header)) lines.overlook("ignored_lines", "a hunk has no --- and +++ lines before it");
      if (lines.atNames) noDiff &&= `it holds no diff: after --- and +++, ${EXPECTED_HEADER}`;
      lines.next();
    }
    if (diffs.length > 2 * LIMITS.changedFiles)
      throw new PatchError(describeLimit({ path: "this", limit: "changedFiles" }));
  }
  if (diffs.length === 0 && noDiff) throw new PatchError(noDiff);
  return diffs;
}

function parseUnifiedDiff(lines: Lines): FileDiff {
  const sides = [lines.current.slice(4), lines.peek(1).slice(4)];
  const [oldName, newName] = sides.map((side) => readName(side, true)).map(unlessNoFile);
  const [oldEpoch, newEpoch] = sides.map(hasEpochDate);
  lines.next(2);
  const action = !oldName ? "create" : !newName ? "delete" : oldEpoch ? "create" : newEpoch ? "delete" : "edit";
  return { format: "unified", oldName, newName, action, body: parseHunks(lines) };
}

/** A submodule has no place in a tree: git makes at most an empty folder for it. A header alone is no diff. */
function parseGitDiff(lines: Lines): FileDiff | "submodule" | undefined {
  const names = splitNames(lines.header.slice("diff --git ".length));
  const fields = new Map<string, string>();
  for (lines.next(); GIT_FIELD.test(lines.header); lines.next()) {
    const [, key = "", value = ""] = GIT_FIELD.exec(lines.header) ?? [];
    fields.set(key, value);
  }
  // Versions before 0.3.0 stored a change that was past a limit as this line, in a patch that was not to apply.
  const limit = PATCH_LIMITS.find((name) => lines.header === `Binary files differ, past the ${name} limit`);
  if (limit) throw new PatchError(describeLimit({ path: names[1]?.replace(/^b\//, "") ?? "a file", limit }));

  const [blobIds, indexMode] = fields.get("index")?.split(" ") ?? [];
  const newMode = fields.get("new file mode") ?? fields.get("new mode");
  const diff: FileDiff = {
    format: "git",
    ...namesAndAction(fields, names, lines),
    mode: newMode === undefined ? undefined : parseMode(newMode, lines),
    oldBlobId: blobIds?.split("..")[0],
    body: parseBody(lines),
  };
  if ([newMode, indexMode, fields.get("deleted file mode")].some((mode) => mode?.trim() === "160000"))
    return "submodule";
  const hasBody = !Array.isArray(diff.body) || diff.body.length > 0;
  if (fields.size === 0) {
    if (!hasBody || diff.body === "missing") return undefined;
    lines.overlook("headers", "a hunk has no --- and +++ lines before it");
  }
  if (hasBody || diff.mode || diff.action !== "edit") return diff;
  lines.overlook("ignored_lines", fields.has("+++") ? EXPECTED_HEADER : "expected --- and +++ lines");
  return undefined;
}

function namesAndAction(
  fields: ReadonlyMap<string, string>,
  [oldDefault, newDefault]: string[],
  lines: Lines,
): Pick<FileDiff, "oldName" | "newName" | "action"> {
  for (const action of ["rename", "copy"] as const) {
    const from = fields.get(`${action} from`) ?? fields.get(`${action} old`);
    const to = fields.get(`${action} to`) ?? fields.get(`${action} new`);
    if (from && to) return { action, oldName: unquoteName(from), newName: unquoteName(to) };
  }
  const [oldName, newName] = [fields.get("---"), fields.get("+++")].map((side) => side && readName(side, false));
  const [isNew, isDeleted] = [fields.has("new file mode"), fields.has("deleted file mode")];
  if ((oldName === NO_FILE && !isNew) || (newName === NO_FILE && !isDeleted)) {
    lines.overlook("headers", "expected new file mode or deleted file mode with /dev/null");
  }
  return {
    action: isNew || oldName === NO_FILE ? "create" : isDeleted || newName === NO_FILE ? "delete" : "edit",
    oldName: unlessNoFile(oldName) ?? oldDefault,
    newName: unlessNoFile(newName) ?? newDefault,
  };
}

function unlessNoFile(name: string | undefined): string | undefined {
  return name === NO_FILE ? undefined : name;
}

/** Git keeps of a mode only whether it is a link's, and whether the owner may execute. */
function parseMode(text: string, lines: Lines): TreeFile["mode"] {
  if (!/^[0-7]+(\s|$)/.test(text)) throw lines.fault(`mode ${text.slice(0, 20)} is not an octal number`);
  const mode = Number.parseInt(text, 8);
  return (mode & 0o170000) === 0o120000 ? "120000" : mode & 0o100 ? "100755" : "100644";
}

function parseBody(lines: Lines): FileDiff["body"] {
  if (/^(Binary files|Files) .*differ$/.test(lines.header)) {
    lines.next();
    return "missing";
  }
  return lines.header === "GIT binary patch" ? parseBinary(lines) : parseHunks(lines);
}

function parseBinary(lines: Lines): BinaryHunk {
  lines.next();
  const [, method, size] = /^(literal|delta) (\d+)$/.exec(lines.header) ?? [];
  if (!method) throw lines.fault("expected literal or delta");
  const hunk: BinaryHunk = { method: method as BinaryHunk["method"], size: Number(size), lines: [] };
  for (lines.next(); lines.header !== ""; lines.next()) hunk.lines.push(lines.header);
  return hunk;
}
