import { posix } from "node:path";
import { languageOf } from "../../language/index.js";
import type { SourceSymbol } from "../symbols.js";
import { type Call, callsIn, unconditional } from "./calls.js";
import { defaultExportIn, type Import, type Imports, wordsIn } from "./imports.js";
import type { SourceReader } from "./sources.js";

const MAX_DEPTH = 4;
const MAX_HOPS = 4;
const MAX_CALLS = 3000;
const SELF = /^(self|cls|this)$/;
/** On an unknown receiver, these are more likely the methods of a built-in type than the project's. */
const COMMON_METHOD =
  /^(add|append|clear|close|copy|count|delete|extend|filter|find|format|get|has|index|insert|items|join|keys|map|match|pop|push|read|remove|replace|set|slice|sort|split|test|toString|update|values|write|Error|Get|Len|Run|Set|String|Write)$/;

/** A piece of code that runs: a test file, or a definition that one reaches. */
interface Caller {
  file: string;
  code: string;
  /** The class that `self` or `this` is. */
  owner?: string | undefined;
}

/**
 * Follows calls from the tests into the source, by names and imports, and runs nothing. It would rather miss a
 * definition than name one that the tests never run, so it follows no call in a branch and none that is ambiguous.
 */
export class Reach {
  readonly #reached = new Set<SourceSymbol>();
  /** The methods of the classes that reached code uses, by their names. */
  readonly #methods = new Map<string, Set<SourceSymbol>>();
  readonly #tests = new Set<string>();
  readonly #imports = new Map<string, Import[]>();
  readonly #found = new Map<string, SourceSymbol | undefined>();

  constructor(
    private readonly reader: SourceReader,
    private readonly imports: Imports,
  ) {}

  /** `namesakes` are the files that a test is named after. It may use them through an import that can't be followed. */
  async from(tests: readonly { file: string; text: string; namesakes: string[] }[]): Promise<SourceSymbol[]> {
    for (const { file, text, namesakes } of tests) {
      this.#tests.add(file);
      // The limits go first to the files that the tests are about.
      for (const path of namesakes) await this.reader.symbols(path);
      this.#imports.set(file, [{ files: namesakes, names: undefined }, ...this.imports.of(file, text)]);
    }
    let callers: Caller[] = tests.map(({ file, text }) => ({ file, code: languageOf(file)?.codeOnly(text) ?? "" }));
    for (let depth = 0; depth < MAX_DEPTH; depth++) {
      const known = this.#reached.size;
      const calls = callers.flatMap((caller) => callsIn(caller.code).map((call) => ({ caller, call })));
      calls.splice(MAX_CALLS);
      for (const { caller, call } of calls) await this.#reach(await this.#function(caller.file, call));
      for (const { caller, call } of calls) await this.#reach(this.#method(caller, call));
      callers = [...this.#reached].slice(known).flatMap((symbol) => (symbol.isClass ? [] : callerOf(symbol)));
    }
    return [...this.#reached];
  }

  async #reach(symbol: SourceSymbol | undefined): Promise<void> {
    if (!symbol || this.#reached.has(symbol)) return;
    this.#reached.add(symbol);
    if (!symbol.isClass) {
      // Go has no constructors, so a type is taken to be in use if a function's first line names it.
      if (symbol.file.endsWith(".go")) await this.#useTypes(symbol, 0);
      return;
    }
    await this.#useClass(symbol, 0);
    const members = await this.reader.symbols(symbol.file);
    await this.#reach(
      members.find((each) => ownerOf(each) === symbol.symbol && /^(__init__|constructor)$/.test(each.name)),
    );
  }

  async #useClass(symbol: SourceSymbol, hops: number): Promise<void> {
    for (const member of await this.reader.symbols(symbol.file)) {
      const isOverridden = hops > 0 && this.#methods.has(member.name);
      if (ownerOf(member) === symbol.symbol && !isOverridden)
        this.#methods.set(member.name, (this.#methods.get(member.name) ?? new Set()).add(member));
    }
    if (hops < MAX_HOPS) await this.#useTypes(symbol, hops + 1);
  }

  /** Takes the classes in a definition's first line, which for a class are its bases, to be in use. */
  async #useTypes({ file, header, name }: SourceSymbol, hops: number): Promise<void> {
    for (const word of wordsIn(header)) {
      const type = word !== name && /^_?[A-Z]/.test(word) ? await this.#find(file, word, 0) : undefined;
      if (type?.isClass) await this.#useClass(type, hops);
    }
  }

  /** The function or class that a call names, alone or after the name of a module. */
  async #function(file: string, { name, receiver }: Call): Promise<SourceSymbol | undefined> {
    if (receiver === undefined) return this.#find(file, name, 0);
    const modules = (await this.#importsOf(file)).filter(({ names }) => names?.has(receiver));
    // The receiver may also be a class, whose static method is then found among the others.
    const type = /^[A-Z]/.test(receiver) ? await this.#find(file, receiver, 0) : undefined;
    if (type?.isClass) await this.#useClass(type, 0);
    return this.#findIn(modules, name, 0);
  }

  #method({ file, owner }: Caller, { name, receiver }: Call): SourceSymbol | undefined {
    if (receiver === undefined) return undefined;
    const all = [...(this.#methods.get(name) ?? [])];
    const isOwnCall = SELF.test(receiver);
    const own = all.find((each) => isOwnCall && each.file === file && ownerOf(each) === owner);
    if (own || all.length !== 1) return own;
    return (isOwnCall ? owner === undefined : COMMON_METHOD.test(name)) ? undefined : all[0];
  }

  /** The top-level definition that a name stands for in a file: its own, or one that it imports. */
  async #find(file: string, name: string, hops: number): Promise<SourceSymbol | undefined> {
    const key = `${file}\0${name}`;
    if (this.#found.has(key) || hops > MAX_HOPS) return this.#found.get(key);
    this.#found.set(key, undefined);
    const own = this.#tests.has(file) ? undefined : await this.#definedIn(file, name);
    const imports = own ? [] : await this.#importsOf(file);
    const naming = imports.filter(({ names }) => names?.has(name));
    const found =
      own ??
      (await this.#findIn([...naming, ...imports.filter(({ names }) => !names)], name, hops + 1)) ??
      (await this.#defaultExport(naming.find(({ isDefault }) => isDefault)?.files[0], hops + 1));
    this.#found.set(key, found);
    return found;
  }

  async #defaultExport(file: string | undefined, hops: number): Promise<SourceSymbol | undefined> {
    const name = file && defaultExportIn(await this.reader.text(file));
    return name ? this.#find(file, name, hops) : undefined;
  }

  async #findIn(imports: readonly Import[], name: string, hops: number): Promise<SourceSymbol | undefined> {
    for (const file of imports.flatMap(({ files }) => files)) {
      // The files of a Go package pass on nothing that they import.
      const found = await (posix.extname(file) === ".go" ? this.#definedIn(file, name) : this.#find(file, name, hops));
      if (found) return found;
    }
    return undefined;
  }

  async #definedIn(file: string, name: string): Promise<SourceSymbol | undefined> {
    if (!(await this.reader.text(file)).includes(name)) return undefined;
    // Of several definitions, the earlier ones are overloads.
    return (await this.reader.symbols(file)).findLast(({ symbol }) => symbol === name);
  }

  async #importsOf(file: string): Promise<Import[]> {
    if (!this.#imports.has(file)) this.#imports.set(file, this.imports.of(file, await this.reader.text(file)));
    return this.#imports.get(file) ?? [];
  }
}

function callerOf(symbol: SourceSymbol): Caller {
  return { file: symbol.file, code: unconditional([...symbol.code.values()]), owner: ownerOf(symbol) };
}

function ownerOf({ symbol, name }: SourceSymbol): string | undefined {
  return symbol.slice(0, -name.length - 1) || undefined;
}
