import { posix } from "node:path";
import { InputError } from "../errors.js";
import { formatBytes, LIMITS } from "../limits.js";
import type { VisibleTask } from "../task/task.js";
import { workspaceOf } from "../task/workspace.js";
import { clip, toBytes, toText } from "../text.js";
import { holds, isFolder } from "../tree/folders.js";
import { checkChanges } from "../tree/patch/apply.js";
import { isBinary, splitLines } from "../tree/patch/format.js";
import { ancestorsOf, type Changes, isIgnored, isWithin, pathsWithin, type TreeFile } from "../tree/tree.js";
import type { Action } from "./action.js";
import type { Workspace } from "./workspace.js";

type Of<T extends Action["type"]> = Extract<Action, { type: T }>;

/**
 * The actions on files. They work on the controller's copy of the tree, and ask the sandbox only for a file that is
 * left out of the patch. Each throws an `InputError` that is meant for the agent.
 */
export class FileActions {
  readonly #root: string;

  constructor(
    task: VisibleTask,
    private readonly workspace: Workspace,
  ) {
    this.#root = workspaceOf(task).path;
  }

  list(action: Of<"list_files">): string {
    const { tree, otherPaths } = this.workspace;
    const folder = this.existingPath(action.path ?? "");
    const paths = new Set([...pathsWithin(tree, folder), ...otherPaths.filter((path) => isWithin(path, folder))]);
    return clip(Buffer.from([...paths].sort().join("\n")), LIMITS.outputBytes);
  }

  async read({ path, start_line, end_line }: Of<"read_file">): Promise<string> {
    const { content } = await this.#existingFile(path);
    if (isBinary(content)) throw new InputError(`${path}: is a binary file of ${content.length} bytes`);
    if (!start_line && !end_line) return clip(content, LIMITS.outputBytes);
    const lines = splitLines(content.toString());
    const start = start_line ?? 1;
    if (end_line && end_line < start) throw new InputError(`end_line ${end_line} is before start_line ${start}`);
    if (start > Math.max(lines.length, 1)) throw new InputError(`start_line: ${path} has only ${lines.length} lines`);
    return clip(Buffer.from(lines.slice(start - 1, end_line ?? undefined).join("")), LIMITS.outputBytes);
  }

  write(action: Omit<Of<"write_file">, "type">, mode?: TreeFile["mode"]): Changes {
    const { tree } = this.workspace;
    const path = this.#resolve(action.path);
    if (path === "" || action.path.endsWith("/")) throw new InputError(`path: "${action.path}" names no file`);
    if (this.#holdsOtherFiles(path)) throw new InputError(`${path}: is a folder`);
    const file = { mode: mode ?? tree.get(path)?.mode ?? "100644", content: toBytes(action.content) };
    const changes = new Map([[path, file]]);
    checkChanges(tree, changes);
    return changes;
  }

  async edit(action: Of<"edit_file">): Promise<Changes> {
    const { mode, content } = await this.#existingFile(action.path);
    const text = toText(content);
    // Agents write LF whatever the file has.
    const crlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
    const withFileEndings = (each: string) => (crlf ? each.replace(/\r?\n/g, "\r\n") : each);
    const [old, replacement] = [withFileEndings(action.old), withFileEndings(action.new)];
    const at = text.indexOf(old);
    if (at < 0) throw new InputError(`old: does not occur in ${action.path}`);
    if (text.includes(old, at + 1))
      throw new InputError(`old: occurs more than once in ${action.path}; give more of the text around it`);
    return this.write(
      { path: action.path, content: text.slice(0, at) + replacement + text.slice(at + old.length) },
      mode,
    );
  }

  /** A file or folder. The root is "". */
  existingPath(given: string): string {
    const { tree, otherPaths } = this.workspace;
    const path = this.#resolve(given);
    if (path === "" || holds(tree, path) || otherPaths.some((each) => isWithin(each, path))) return path;
    throw new InputError(`${given}: no such file, or folder with files in it`);
  }

  async #existingFile(given: string): Promise<TreeFile> {
    const { workspace } = this;
    const path = this.#resolve(given);
    if (path === "" || isFolder(workspace.tree, path) || this.#holdsOtherFiles(path))
      throw new InputError(`${given}: is a folder, not a file`);
    const known = workspace.otherPaths.includes(path) ? undefined : workspace.tree.get(path);
    const file =
      known ?? (await workspace.send({ op: "read", paths: [path], mostBytes: LIMITS.changedBytes })).files.get(path);
    if (file === null) throw new InputError(`${given}: no such file, or folder with files in it`);
    if (file && file.mode !== "120000") return file;
    const what = file ? "a link that is left out of the patch" : `larger than ${formatBytes(LIMITS.changedBytes)}`;
    throw new InputError(`${given}: is ${what}, so only \`run\` reaches it`);
  }

  #holdsOtherFiles(folder: string): boolean {
    return this.workspace.otherPaths.some((path) => path.startsWith(`${folder}/`));
  }

  /** Follows the tree's own links, and refuses whatever leads out of it. */
  #resolve(given: string): string {
    const [root, { tree }] = [this.#root, this.workspace];
    if (given.length > LIMITS.pathBytes)
      throw new InputError(`path: is longer than the limit of ${LIMITS.pathBytes} bytes`);
    // The same bytes must have the same name here as when the helper reports them.
    let absolute = posix.resolve(root, toText(toBytes(given)));
    for (let links = 0; links < 40; links++) {
      if (!isWithin(absolute, root)) throw new InputError(`${given}: is outside the repository`);
      const path = absolute.slice(root.length + 1);
      if (isIgnored(path)) throw new InputError(`${given}: is in .git or a cache, which only \`run\` reaches`);
      const link = [...ancestorsOf(path), path].find((each) => tree.get(each)?.mode === "120000");
      if (link === undefined) return path;
      const target = toText((tree.get(link) as TreeFile).content);
      absolute = posix.resolve(root, posix.dirname(link), target, `.${path.slice(link.length)}`);
    }
    throw new InputError(`${given}: has too many levels of links`);
  }
}
