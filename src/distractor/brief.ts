import { posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { compareText, groupBy } from "../collections.js";
import { shuffled } from "../language/hash.js";
import { KB } from "../limits.js";
import { testFiles } from "../testing/test-files.js";
import { matcher } from "../tree/globs.js";
import { callsIn } from "./reach/calls.js";
import { fixturesOf } from "./reach/fixtures.js";
import { Imports, moduleOf, wordsIn } from "./reach/imports.js";
import { Reach } from "./reach/reach.js";
import { SourceReader, sourcePaths } from "./reach/sources.js";
import type { Material, SourceSymbol } from "./symbols.js";
import type { BadKind } from "./wording.js";

const MAX_TEST_FILES = 20;
const MAX_TEXT = 64 * KB;

/** What a message of bad advice is made from. */
export interface Brief {
  material: Material;
  /** The definitions that a message may name as its decoy. */
  symbols: readonly SourceSymbol[];
  /** The names that the public tests call. */
  calledByTests: ReadonlySet<string>;
  /** Where there are no public tests, the words of the spec, which show the symptom in their place. */
  namedBySpec: ReadonlySet<string>;
  kind: BadKind;
  seed: number;
}

type Tested = Pick<Brief, "symbols" | "calledByTests">;

/** Finds the places that one episode's advice may blame. It reads a bounded part of the repository, however large. */
export class BriefReader {
  readonly sources: readonly string[];
  readonly #byName: Map<string, string[]>;
  readonly #isEditable: (path: string) => boolean;
  readonly #tested = new Map<string | undefined, Tested>();

  constructor(
    private readonly material: Material,
    private readonly kind: BadKind,
    private readonly seed: number,
  ) {
    this.sources = sourcePaths(material);
    this.#byName = groupBy(this.sources, (path) => posix.parse(path).name);
    this.#isEditable = material.editable ? matcher(material.editable) : () => true;
  }

  /**
   * The places are the first of these that has a function: what the file of a failing test reaches, what any public
   * tests reach, and the files that the agent has opened. With no public tests, those that the spec names count too.
   */
  async read(opened: readonly string[], failingFile?: string): Promise<Brief> {
    const { material, kind, seed } = this;
    const spec = material.tests.public.length > 0 ? "" : material.spec.slice(0, MAX_TEXT);
    const brief = { material, kind, seed, namedBySpec: wordsIn(spec) };
    for (const file of new Set([failingFile, undefined])) {
      if (!this.#tested.has(file)) this.#tested.set(file, await this.#reachedBy(file));
      const tested = this.#tested.get(file) as Tested;
      if (tested.symbols.some(({ isClass }) => !isClass)) return { ...brief, ...tested };
    }
    const reader = new SourceReader(material.repo);
    const symbols: SourceSymbol[][] = [];
    for (const path of new Set([...opened.toReversed(), ...shuffled(this.#namedIn(spec), seed)]))
      if (this.#isEditable(path)) symbols.push(await reader.symbols(path));
    return { ...brief, symbols: byFile(symbols.flat()), calledByTests: new Set() };
  }

  /** With no file, a few of the public test files are read. The seed chooses which, if there are more. */
  async #reachedBy(only: string | undefined): Promise<Tested> {
    const { repo, tests } = this.material;
    const read = [];
    for (const file of shuffled(only ? [only] : testFiles({ tests }, repo, tests.public), this.seed).slice(
      0,
      MAX_TEST_FILES,
    )) {
      await setImmediate();
      const text = repo.get(file)?.content.toString("utf8", 0, MAX_TEXT) ?? "";
      read.push({ file, text, namesakes: this.#namesakesOf(file) });
    }
    read.push(...fixturesOf(repo, read).map((fixtures) => ({ ...fixtures, namesakes: [] })));
    const reached = await new Reach(new SourceReader(repo), new Imports(repo, this.sources)).from(read);
    return {
      symbols: byFile(reached.filter(({ file }) => this.#isEditable(file))),
      calledByTests: new Set(read.flatMap(({ text }) => callsIn(text).map(({ name }) => name))),
    };
  }

  /** The source file that a test file is named after, if there is one alone, or one nearest. */
  #namesakesOf(test: string): string[] {
    const all = this.#byName.get(posix.parse(test).name.replace(/^test[_-]|[._-](test|spec)$/, "")) ?? [];
    const near = all.filter((path) => test.startsWith(`${posix.dirname(path)}/`)).sort((a, b) => b.length - a.length);
    return all.length === 1 ? all : near.slice(0, 1);
  }

  /** The files that a text names with their folder, as `shop.cart` does, or with their extension. */
  #namedIn(text: string): string[] {
    const pairs = new Set([...text.matchAll(/\b(\w+)(?=[./](\w+))/g)].map(([, word, next]) => `${word}/${next}`));
    return this.sources.filter((path) => {
      const { name, ext } = posix.parse(path);
      const isAlone = this.#byName.get(name)?.length === 1;
      return (
        pairs.has(moduleOf(path).split("/").slice(-2).join("/")) || (isAlone && pairs.has(`${name}/${ext.slice(1)}`))
      );
    });
  }
}

function byFile(symbols: SourceSymbol[]): SourceSymbol[] {
  return symbols.sort((a, b) => compareText(a.file, b.file));
}
