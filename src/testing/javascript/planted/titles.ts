/** A number below `bound` that depends on the purpose and on the plan's seed. */
export type Draw = (purpose: string, bound: number) => number;

const LINKS = ["with", "given", "after", "despite", "for", "beside", "without", "before"];
const QUALITIES = ["mixed", "spare", "nested", "unusual", "repeated", "partial", "stale", "uneven", "shared", "plain"];
const THINGS = ["values", "inputs", "options", "entries", "defaults", "records", "settings", "arguments"];
const ENDING = new RegExp(`(${LINKS.join("|")})( (${QUALITIES.join("|")}))+ (${THINGS.join("|")})`, "g");

/** Makes titles that start as the suite's own do. None is in the text of a test file, and none is part of another. */
export class Titles {
  readonly #given: string[] = [];

  /** A real title may be put together at run time, so it is the ending that no file may hold. */
  readonly #takenEndings: Set<string>;

  constructor(
    texts: readonly string[],
    private readonly draw: Draw,
  ) {
    this.#takenEndings = new Set(texts.flatMap((text) => text.match(ENDING) ?? []));
  }

  next(models: readonly string[]): string {
    for (let attempt = 0; ; attempt++) {
      const pick = (what: string, from: readonly string[]) =>
        from[this.draw(`title ${this.#given.length} ${attempt} ${what}`, Math.max(1, from.length))] ?? "";
      const start = (pick("model", models).match(/[A-Za-z]+/g) ?? ["works"]).slice(0, 4);
      const qualities = Array.from({ length: 1 + (attempt >> 3) }, (_, at) => pick(`quality ${at}`, QUALITIES));
      const ending = [pick("link", LINKS), ...qualities, pick("thing", THINGS)].join(" ");
      const title = [...start, ending].join(" ");
      if (this.#takenEndings.has(ending)) continue;
      if (this.#given.some((other) => other.includes(title) || title.includes(other))) continue;
      this.#given.push(title);
      return title;
    }
  }
}
