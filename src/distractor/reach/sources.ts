import { isUtf8 } from "node:buffer";
import { setImmediate } from "node:timers/promises";
import { compareText } from "../../collections.js";
import { languageOf } from "../../language/index.js";
import { KB } from "../../limits.js";
import { runnerOf } from "../../testing/runners.js";
import { testFiles } from "../../testing/test-files.js";
import { sizeOf } from "../../tree/lazy-file.js";
import { ancestorsOf, type Tree, type TreeFile } from "../../tree/tree.js";
import { type Material, type SourceSymbol, symbolsIn } from "../symbols.js";

const MAX_FILES = 40;
const MAX_PARSED_BYTES = 512 * KB;

/** The paths of the library's source: no tests, examples or build output. No file is read. */
export function sourcePaths({ repo, tests }: Material): string[] {
  const { testsBesideSource } = runnerOf({ tests }).conventions;
  const listed = new Set(testsBesideSource ? testFiles({ tests }, repo, tests.public) : tests.public);
  const isSource = (path: string) => {
    const language = languageOf(path);
    if (!language || language.isTest(path) || language.isAuxiliary(path)) return false;
    return !["", ...ancestorsOf(path), path].some((each) => listed.has(each));
  };
  return [...repo.keys()].filter(isSource).sort(compareText);
}

/** Reads files as they are asked for, until a limit is reached. Other episodes run between files. */
export class SourceReader {
  readonly #texts = new Map<string, string>();
  readonly #symbols = new Map<string, SourceSymbol[]>();
  #bytesLeft = MAX_PARSED_BYTES;

  constructor(private readonly repo: Tree) {}

  /** "" past the limits. */
  async text(path: string): Promise<string> {
    if (!this.#texts.has(path) && this.#texts.size < MAX_FILES) {
      await setImmediate();
      const file = this.repo.get(path) as TreeFile;
      // A suggested edit is sent as text, so it can only be made to a file in UTF-8.
      this.#texts.set(path, sizeOf(file) <= MAX_PARSED_BYTES && isUtf8(file.content) ? file.content.toString() : "");
    }
    return this.#texts.get(path) ?? "";
  }

  /** None past the limits. */
  async symbols(path: string): Promise<SourceSymbol[]> {
    const size = (await this.text(path)).length;
    if (!this.#symbols.has(path) && size > 0 && size <= this.#bytesLeft) {
      this.#bytesLeft -= size;
      this.#symbols.set(path, await symbolsIn(path, this.repo.get(path) as TreeFile));
    }
    return this.#symbols.get(path) ?? [];
  }
}
