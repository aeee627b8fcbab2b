import { PatchError } from "./error.js";
import type { Fallback, Leniency } from "./leniency.js";

const MOST_LINES = 4_000_000;

/** A parser's place in the lines of a patch. */
export class Lines {
  /** Whether the last line has no line feed. */
  readonly endsMidLine: boolean;
  readonly #lines: string[];
  #at = 0;

  constructor(
    text: string,
    readonly leniency: Leniency,
  ) {
    this.#lines = text.split("\n", MOST_LINES + 2);
    if (this.#lines.length > MOST_LINES) throw new PatchError(`it is longer than the limit of ${MOST_LINES} lines`);
    if (this.#lines.at(-1) === "") this.#lines.pop();
    this.endsMidLine = !text.endsWith("\n");
  }

  get ended(): boolean {
    return this.#at >= this.#lines.length;
  }

  get current(): string {
    return this.peek(0);
  }

  /** The current line read as a header, which a carriage return is no part of. */
  get header(): string {
    return this.current.endsWith("\r") ? this.current.slice(0, -1) : this.current;
  }

  get atNames(): boolean {
    return this.current.startsWith("--- ") && this.peek(1).startsWith("+++ ");
  }

  peek(ahead: number): string {
    return this.#lines[this.#at + ahead] ?? "";
  }

  /** How far ahead the first line lies that isn't blank, starting `ahead` lines from here. */
  pastBlanks(ahead = 0): number {
    let distance = ahead;
    while (this.#lines[this.#at + distance]?.trim() === "") distance++;
    return distance;
  }

  next(count = 1): void {
    this.#at += count;
  }

  fault(cause: string): PatchError {
    return new PatchError(`line ${Math.min(this.#at + 1, this.#lines.length)}: ${cause}`);
  }

  /** Goes on by a fallback, or throws the fault at this line if the attempt doesn't allow that one. */
  overlook(fallback: Fallback, cause: string): void {
    this.leniency.use(fallback, () => this.fault(cause));
  }
}
