import type { PatchError } from "./error.js";

/** How much damage an attempt overlooks: none that git doesn't, what loses nothing, or what SWE-bench does. */
export const LEVELS = ["git", "lossless", "swebench"] as const;
export type Level = (typeof LEVELS)[number];

/** Each departure from `git apply`, with the lowest level that allows it. */
const FALLBACKS = {
  encoding: "lossless",
  line_endings: "lossless",
  white_space: "lossless",
  headers: "lossless",
  paths: "lossless",
  hunk_position: "lossless",
  fuzz: "swebench",
  ignored_lines: "swebench",
  binary_stub: "swebench",
  indentation: "swebench",
  stripped_folder: "swebench",
} as const satisfies Record<string, Level>;

export type Fallback = keyof typeof FALLBACKS;

/** What one attempt to apply a patch may overlook, and what it has overlooked. */
export class Leniency {
  readonly used: Set<Fallback>;

  constructor(
    readonly level: Level,
    used: Iterable<Fallback> = [],
  ) {
    this.used = new Set(used);
  }

  allows(fallback: Fallback): boolean {
    return LEVELS.indexOf(this.level) >= LEVELS.indexOf(FALLBACKS[fallback]);
  }

  /** Records that the patch needs a fallback, or throws the refusal if this attempt doesn't allow it. */
  use(fallback: Fallback, refusal: () => PatchError): void {
    if (!this.allows(fallback)) throw refusal();
    this.used.add(fallback);
  }
}
