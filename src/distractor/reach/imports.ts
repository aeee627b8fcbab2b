import { posix } from "node:path";
import { groupBy } from "../../collections.js";
import type { Tree } from "../../tree/tree.js";

/** Source files whose definitions another file can use. */
export interface Import {
  files: string[];
  /** The words of the statement, among which are the names that it binds. Undefined if it binds all. */
  names: ReadonlySet<string> | undefined;
  /** Whether it gives a name of its own choice to what a JavaScript module exports by default. */
  isDefault?: boolean;
}

const PYTHON_FROM = /^[ \t]*from[ \t]+(\.*)([\w.]*)[ \t]+import[ \t]*(\([^)]{0,20000}\)|(?:\\\r?\n|.)+)/gm;
const PYTHON_IMPORT = /^[ \t]*import[ \t]+([\w.]+)(.*)/gm;
const SCRIPT_IMPORT =
  /\b(?:import|export|const|let|var)\b([\w\s,{}*$:]{1,2000}?)(?:\bfrom|=\s*require\()\s*["'](\.[^"'\n]*)["']/g;
const SCRIPT_REEXPORT = /(?:exports(?:\.(\w+))?\s*=|\b(\w+):|\.\.\.)\s*require\(["'](\.[^"'\n]*)["']/g;
const GO_IMPORT = /^(?:import)?[ \t]*(?:([\w.]+) )?"([\w./-]+)"\r?$/gm;

/** Finds the source files that import statements name. It goes by their text, and knows no setting of any tool. */
export class Imports {
  /** By path without extension. A package's `__init__` or `index` goes by its folder. */
  readonly #modules: Map<string, string[]>;
  readonly #byLastPart: Map<string, string[]>;
  readonly #goFolders: Map<string, string[]>;

  constructor(
    private readonly repo: Tree,
    sources: readonly string[],
  ) {
    this.#modules = groupBy(sources, moduleOf);
    this.#byLastPart = groupBy([...this.#modules.keys()], (module) => posix.basename(module));
    this.#goFolders = groupBy(
      sources.filter((path) => path.endsWith(".go")),
      (path) => posix.dirname(path),
    );
  }

  of(path: string, text: string): Import[] {
    if (path.endsWith(".py")) return this.#python(path, text);
    return path.endsWith(".go") ? this.#go(path, text) : this.#script(path, text);
  }

  #python(path: string, text: string): Import[] {
    const imports: Import[] = [];
    for (const [, dots = "", dotted = "", list = ""] of text.matchAll(PYTHON_FROM)) {
      const find = (name: string) => {
        const module = posix.join(dotted.replaceAll(".", "/"), name);
        if (!dots) return this.#installed(module);
        return this.#modules.get(posix.join(path, "../".repeat(dots.length), module).replace(/\/$/, "")) ?? [];
      };
      const names = wordsIn(list);
      for (const name of names) imports.push({ files: find(name), names: new Set([name]) });
      imports.push({ files: find(""), names: list.startsWith("*") ? undefined : names });
    }
    for (const [, dotted = "", rest] of text.matchAll(PYTHON_IMPORT))
      imports.push({ files: this.#installed(dotted.replaceAll(".", "/")), names: wordsIn(`${dotted} ${rest}`) });
    return imports.filter(({ files }) => files.length > 0);
  }

  /** An absolute import starts at a folder that is no package, such as src/. So `json` is not `app/json`. */
  #installed(module: string): string[] {
    return (this.#byLastPart.get(posix.basename(module)) ?? [])
      .filter((each) => `/${each}`.endsWith(`/${module}`))
      .filter((each) => !this.repo.has(`${each.slice(0, -module.length)}__init__.py`))
      .flatMap((each) => this.#modules.get(each) ?? []);
  }

  #script(path: string, text: string): Import[] {
    const find = (specifier: string) => {
      const module = moduleOf(posix.join(posix.dirname(path), specifier).replace(/\/$/, ""));
      // A package's root and its build output stand for its source.
      const others = [module.replace(/(^|\/)(dist|lib|build)(?=\/|$)/, "$1src"), posix.join(module, "src")];
      return [module, ...others, posix.join(module, "lib")].map((each) => this.#modules.get(each)).find(Boolean) ?? [];
    };
    return [
      ...[...text.matchAll(SCRIPT_IMPORT)].map(([, list = "", specifier = ""]) => ({
        files: find(specifier),
        names: list.trim() === "*" ? undefined : wordsIn(list),
        isDefault: /^\s*[\w$]+\s*$/.test(list),
      })),
      ...[...text.matchAll(SCRIPT_REEXPORT)].map(([, property, key, specifier = ""]) => ({
        files: find(specifier),
        names: (property ?? key) ? wordsIn(`${property ?? key}`) : undefined,
      })),
    ];
  }

  #go(path: string, text: string): Import[] {
    const root = /^module\s+(\S+)/m.exec(String(this.repo.get("go.mod")?.content))?.[1];
    const imports: Import[] = [{ files: this.#goFolders.get(posix.dirname(path)) ?? [], names: undefined }];
    for (const [, alias, name = ""] of text.matchAll(GO_IMPORT)) {
      const files =
        root && `${name}/`.startsWith(`${root}/`) && this.#goFolders.get(name.slice(root.length + 1) || ".");
      if (files) imports.push({ files, names: alias === "." ? undefined : wordsIn(alias ?? name) });
    }
    return imports;
  }
}

export function defaultExportIn(script: string): string | undefined {
  return /^(?:module\.exports =|export default) (?:async )?(?:function |class )?([\w$]+)/m.exec(script)?.[1];
}

export function moduleOf(path: string): string {
  return path.replace(/\.(py|go|[cm]?[jt]sx?)$/, "").replace(/(^|\/)(__init__|index)$/, "") || ".";
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\w$]+/g));
}
