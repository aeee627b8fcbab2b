import { structuredPatch } from "diff";
import { decodeText } from "../../language/text.js";
import { textOf } from "../project/paths.js";
import { siteKey } from "./candidate.js";
import type { Codebase } from "./codebase.js";
import type { Dropped } from "./drops.js";
import { type Bug, byFunction, isWrongValue } from "./screen.js";

const MOST_PER_FUNCTION = 2;
/** At most one task in so many has a bug that only crashes. */
const CRASH_INTERVAL = 8;

/** Keeps tasks unlike one another: in the lines that they change, in their functions, and in the tests that decide them. */
export class Variety {
  readonly #perFunction = new Map<string, number>();
  readonly #marks = new Set<string>();
  #bugs = 0;
  #crashes = 0;

  constructor(private readonly codebase: Codebase) {}

  hasRoomAt({ sites }: Pick<Bug, "sites">): boolean {
    return sites.every((site) => (this.#perFunction.get(siteKey(site)) ?? 0) < MOST_PER_FUNCTION);
  }

  objectionTo(bug: Bug): Dropped | undefined {
    if (this.#marksOf(bug).some((mark) => this.#marks.has(mark))) return { dropped: "alike" };
    const tooSoon = (this.#crashes + 1) * CRASH_INTERVAL > this.#bugs + 1;
    return onlyCrashes(bug) && tooSoon ? { dropped: "crashes" } : undefined;
  }

  add(bug: Bug): void {
    for (const key of bug.sites.map(siteKey)) this.#perFunction.set(key, (this.#perFunction.get(key) ?? 0) + 1);
    for (const mark of this.#marksOf(bug)) this.#marks.add(mark);
    this.#bugs++;
    this.#crashes += Number(onlyCrashes(bug));
  }

  /** Its fair test functions as one set, and each line that it changes or comes before. */
  #marksOf({ fair, changes }: Bug): string[] {
    const { codebase } = this;
    const lines = [...changes].flatMap(([path, file]) => {
      const after = file ? decodeText(file.content) : "";
      const { hunks } = structuredPatch("", "", textOf(codebase.tree, path), after, "", "", { context: 0 });
      return hunks.flatMap(({ oldStart, oldLines }) =>
        Array.from({ length: Math.max(oldLines, 1) }, (_, at) => `${path}:${oldStart + at}`),
      );
    });
    return [JSON.stringify([...byFunction(codebase, fair).keys()].sort()), ...lines];
  }
}

function onlyCrashes({ fair, failures }: Bug): boolean {
  return !fair.some((test) => isWrongValue(failures.get(test) ?? ""));
}
