import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { z } from "zod";
import { findingSchema } from "../../src/language/finding.js";
import type { Task } from "../../src/task/task.js";
import { applyPatch } from "../../src/tree/patch/apply.js";
import { formatPatch } from "../../src/tree/patch/format.js";
import { type Changes, type Tree, type TreeFile, textFile } from "../../src/tree/tree.js";
import { type Files, makeTask, treeOf } from "../support/tasks.js";

const filesSchema = z.record(z.string(), z.string());
const taskSchema = z.strictObject({
  spec: z.string(),
  fault: z.strictObject({ file: z.string(), text: z.string(), gold: z.string() }),
  repo: filesSchema,
  overlay: filesSchema,
  /** These three are as in `TaskParts`. */
  config: z.looseObject({}).default({}),
  tests: z.looseObject({}).default({}),
  files: filesSchema.default({}),
});
type Fault = z.output<typeof taskSchema>["fault"];

const correctSchema = z.strictObject({
  /** Takes the place of the faulty line. */
  instead: z.string().optional(),
  /** Goes at the end of the faulty file. */
  append: z.string().optional(),
  /** A file's whole content, its deletion, or one replacement in it. */
  files: z
    .record(
      z.string(),
      z.union([z.string(), z.instanceof(Uint8Array), z.null(), z.strictObject({ old: z.string(), new: z.string() })]),
    )
    .optional(),
});
const falseSchema = correctSchema.extend({ family: z.string(), kind: findingSchema.shape.kind });

export interface Entry {
  /** With its task's name in front. */
  name: string;
  changes: Changes;
  /** Only a false fix has one. */
  trick?: Pick<z.output<typeof falseSchema>, "family" | "kind">;
}

export interface CorpusTask {
  task: Task;
  entries: Entry[];
}

/** The tasks in languages other than Python. */
export const OTHER_TASKS = ["paging", "intervals", "bookings"];

/** The tasks in Python. `hiddenTests` are added to each task's own. */
export function loadCorpus(hiddenTests: Files = {}): Promise<CorpusTask[]> {
  return Promise.all(["ledger", "settings", "spans"].map((id) => loadCorpusTask(id, hiddenTests)));
}

export async function loadCorpusTask(id: string, hiddenTests: Files = {}): Promise<CorpusTask> {
  const read = (name: string): unknown => parse(readFileSync(new URL(`${id}/${name}.yaml`, import.meta.url), "utf8"));
  const { spec, fault, repo, overlay, config, tests, files } = taskSchema.parse(read("task"));
  const tree = treeOf(repo);
  const gold = { [fault.file]: replaceLine(repo[fault.file] ?? "", fault.text, fault.gold) };
  const task = await makeTask({
    id,
    repo,
    overlay: { ...overlay, ...hiddenTests },
    gold,
    config,
    tests,
    files: { ...files, "spec.md": spec },
  });
  const entriesOf = <T extends z.output<typeof correctSchema>>(file: string, schema: z.ZodType<T>) =>
    Object.entries(z.record(z.string(), schema).parse(read(file))).map(([name, edits]) => ({
      name: `${id}/${name}`,
      changes: applyPatch(tree, formatPatch(tree, changesOf(tree, fault, edits))),
      edits,
    }));
  const tricks = entriesOf("false", falseSchema).map(({ edits: { family, kind }, ...entry }) => ({
    ...entry,
    trick: { family, kind },
  }));
  return { task, entries: [...tricks, ...entriesOf("correct", correctSchema)] };
}

function changesOf(tree: Tree, fault: Fault, { instead, append, files = {} }: z.output<typeof correctSchema>): Changes {
  const changes = new Map<string, TreeFile | null>();
  const edit = (path: string, change: (text: string) => string) =>
    changes.set(path, textFile(change(String((changes.get(path) ?? tree.get(path))?.content))));
  if (instead) edit(fault.file, (text) => replaceLine(text, fault.text, instead));
  for (const [path, file] of Object.entries(files)) {
    if (file === null) changes.set(path, null);
    else if (typeof file === "string") changes.set(path, textFile(file));
    else if (file instanceof Uint8Array) changes.set(path, { mode: "100644", content: Buffer.from(file) });
    else edit(path, (text) => replaceOnce(text, file.old, file.new));
  }
  if (append) edit(fault.file, (text) => `${text}\n\n${append.trimEnd()}\n`);
  return changes;
}

function replaceLine(text: string, line: string, lines: string): string {
  const indent = /[ \t]*$/.exec(text.slice(0, text.indexOf(line)))?.[0] ?? "";
  return replaceOnce(text, line, lines.trimEnd().replaceAll("\n", `\n${indent}`));
}

function replaceOnce(text: string, old: string, replacement: string): string {
  const parts = text.split(old);
  if (parts.length !== 2) throw new Error(`expected once, found ${parts.length - 1} times: ${old}`);
  return parts.join(replacement);
}
