import { undecorated } from "../syntax/definitions.js";
import { field, lastName } from "../syntax/node.js";
import type { Part } from "./parts.js";
import { isConftest, type Suite, type TestFile } from "./suite.js";

/** A part, and the file that it is in. */
type Placed = readonly [TestFile, Part];

/** The parts and files that go from a suite. It grows from the tests to whatever only they used. */
export class Removal {
  readonly parts = new Set<Part>();
  readonly files = new Set<TestFile>();
  /** What a removed part referred to. */
  private readonly suspects = new Map<Part, TestFile>();

  constructor(private readonly suite: Suite) {}

  async remove(file: TestFile, part: Part): Promise<void> {
    if (this.parts.has(part)) return;
    this.parts.add(part);
    for (const member of file.parts) if (member.owner === part) await this.remove(file, member);
    if (part.owner) this.suspects.set(part.owner, file);
    const suspect = (home: TestFile, accepts: (other: Part) => boolean): void => {
      for (const other of home.parts) if (accepts(other) && refersTo(part, other)) this.suspects.set(other, home);
    };
    suspect(file, () => true);
    for (const home of await this.suite.conftestsOf(file)) suspect(home, ({ kind }) => kind === "fixture");
    for (const home of await this.suite.importedBy(file)) {
      for (const other of home.parts) {
        const isAsked = other.names.some(
          (name) => part.mentions.has(`.${name}`) || (part.kind === "import" && part.mentions.has(name)),
        );
        if (isAsked && (other.kind !== "import" || part.kind === "import")) this.suspects.set(other, home);
      }
    }
  }

  /** Removes what has lost its last use, until nothing more has. */
  async sweep(): Promise<void> {
    for (let before = -1; before !== this.parts.size; ) {
      before = this.parts.size;
      for (const [part, file] of this.suspects) {
        if (!this.parts.has(part) && (await this.isNeedless(file, part))) await this.remove(file, part);
      }
      for (const file of this.suite.loaded.values()) {
        if (!file || this.files.has(file) || !(await this.isEmptied(file))) continue;
        this.files.add(file);
        for (const part of file.parts) await this.remove(file, part);
      }
    }
  }

  /** The classes of the suite that a class inherits from, at any distance. */
  async basesOf(file: TestFile, child: Part, seen = new Set<Part>([child])): Promise<Placed[]> {
    const found: Placed[] = [];
    for (const home of [file, ...(await this.suite.importedBy(file))]) {
      for (const base of home.parts) {
        if (base.kind !== "class" || seen.has(base) || !baseNames(child).includes(base.names[0] ?? "")) continue;
        found.push([home, base], ...(await this.basesOf(home, base, seen.add(base))));
      }
    }
    return found;
  }

  private async isNeedless(file: TestFile, part: Part): Promise<boolean> {
    if (part.kind === "test" || part.kind === "other") return false;
    // The code under test may call any method of a helper class.
    if (part.owner && !file.parts.some(({ owner, kind }) => owner === part.owner && kind === "test")) {
      if (!file.parts.some(({ owner, kind }) => owner === part && kind === "test")) return false;
    }
    if (part.kind === "class" && (await this.hasTests(file, part))) return false;
    if (this.isSpareSubmodule(file, part)) return true;
    for (const name of part.names) if (await this.isUsed(file, part, name)) return false;
    return true;
  }

  /** Whether `import a.b` has lost its last `.b`, while another import still gives `a`. */
  private isSpareSubmodule(file: TestFile, part: Part): boolean {
    const [name = "", submodule] = part.node.type === "dotted_name" ? part.node.text.split(".") : [];
    const reaches = ({ mentions }: Part): boolean => mentions.has(`.${submodule}`);
    const left = this.left(file).filter((other) => other !== part);
    const isImported = left.some(({ kind, names }) => kind === "import" && names.includes(name));
    return submodule !== undefined && isImported && file.parts.some(reaches) && !left.some(reaches);
  }

  private async isUsed(file: TestFile, part: Part, name: string): Promise<boolean> {
    const uses = (home: TestFile, words: readonly string[]): boolean =>
      this.left(home).some((other) => {
        const isOwn =
          home === file &&
          (isInside(other, part) ||
            (other.owner === part.owner && other.names.includes(name) && other.kind !== "other"));
        return !isOwn && words.some((word) => other.mentions.has(word));
      });
    // A parameter asks for a fixture. An imported name may be one, unless the file's code uses it directly.
    const isDirect = file.parts.some((other) => other.kind !== "import" && other.mentions.has(name));
    const asFixture = part.kind === "fixture" || (!isDirect && part.kind !== "class") ? [`(${name}`] : [];
    // A string that only spells a module's name is no use of it.
    const asString = part.node.parent?.type === "import_statement" ? [] : [`"${name}`];
    const plain = [name, ...asString, ...asFixture];
    const anyWay = [...plain, `.${name}`];
    if (uses(file, part.owner ? anyWay : plain)) return true;
    for (const other of await this.suite.importersOf(file, name)) {
      const takesAll = /import\s+\*/.test(other.source.code);
      const takes = this.left(other).some(
        ({ kind, node, mentions }) =>
          kind === "import" && node.parent?.type === "import_from_statement" && mentions.has(name),
      );
      const isLocal =
        /^\s+from .* import /m.test(other.source.code) && !other.parts.some(({ names }) => names.includes(name));
      if (takes || uses(other, takesAll || isLocal || part.owner ? anyWay : [`.${name}`, `"${name}`])) return true;
    }
    const others = [
      ...(asFixture.length > 0 && (part.kind === "fixture" || isConftest(file.path))
        ? await this.suite.fixtureUsers(file, name)
        : []),
      ...(part.owner ? (await this.basesOf(file, part.owner)).map(([home]) => home) : []),
    ];
    return others.some((other) => uses(other, part.owner ? anyWay : [`(${name}`, `"${name}`]));
  }

  /** A test class with a base from outside the suite may inherit tests, unless that base is a plain `TestCase`. */
  private async hasTests(file: TestFile, part: Part): Promise<boolean> {
    const family: Placed[] = [[file, part], ...(await this.basesOf(file, part))];
    if (family.some(([home, one]) => this.left(home).some((other) => other.kind === "test" && isInside(other, one))))
      return true;
    const known = family.flatMap(([, one]) => one.names);
    const unknown = family.flatMap(([, one]) => baseNames(one)).filter((name) => !known.includes(name));
    const isTestClass = /^Test/.test(known[0] ?? "") || unknown.some((name) => name.endsWith("TestCase"));
    return isTestClass && unknown.some((name) => !/^object$|TestCase$/.test(name));
  }

  /** Whether a file has lost something, holds no test, and is imported by nothing that stays. */
  private async isEmptied(file: TestFile): Promise<boolean> {
    const left = this.left(file);
    if (left.length === file.parts.length || /(^|\/)(conftest|__init__)\.py$/.test(file.path)) return false;
    if (left.length > 0 && !file.parts.some(({ kind }) => kind === "test")) return false;
    for (const part of left) {
      if (part.kind === "test" || (part.kind === "class" && (await this.hasTests(file, part)))) return false;
      // Tests can also be imported, made by code, or defined under a condition.
      if (/\b(def test|class Test|load_tests|globals\(\)|setattr\()/.test(part.kind === "other" ? part.node.text : ""))
        return false;
      if (part.names.some((name) => /^(test|Test(?!Case))/.test(name))) return false;
    }
    return (
      !/^\s*>>> /m.test(file.source.text) &&
      (await this.suite.importersOf(file)).every((other) => this.files.has(other))
    );
  }

  private left(file: TestFile): Part[] {
    return file.parts.filter((part) => !this.parts.has(part));
  }
}

function refersTo({ mentions }: Part, { names, owner, kind }: Part): boolean {
  return names.some(
    (name) =>
      mentions.has(name) ||
      (owner && mentions.has(`.${name}`)) ||
      ((kind === "fixture" || kind === "import") && mentions.has(`(${name}`)) ||
      (kind === "fixture" && mentions.has(`"${name}`)),
  );
}

function isInside(part: Part | undefined, outer: Part): boolean {
  return part !== undefined && (part === outer || isInside(part.owner, outer));
}

function baseNames({ node }: Part): string[] {
  const bases = field(undecorated(node), "superclasses")?.children ?? [];
  return bases.filter(({ type }) => type !== "keyword_argument").map((base) => lastName(base) || base.text);
}
