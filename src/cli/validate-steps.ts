import type { ValidationStep } from "../authoring/validate/index.js";
import { printableLine } from "../text.js";

/** Outside a terminal, a step is named only once it has taken this long, so that a log isn't filled with quick ones. */
const SLOW_MS = 10_000;

/** Shows on stderr what each task that is being validated is at. In a terminal that is one live line. */
export class StepDisplay implements Disposable {
  readonly #live = process.stderr.isTTY && process.env.TERM !== "dumb";
  readonly #current = new Map<string, { text: string; timer: NodeJS.Timeout | undefined }>();
  done = 0;

  show({ task, doing, number, total }: ValidationStep): void {
    const text = printableLine(`${task}: ${doing} (${number}/${total})`);
    clearTimeout(this.#current.get(task)?.timer);
    const timer = this.#live ? undefined : setTimeout(() => process.stderr.write(`${text}\n`), SLOW_MS).unref();
    this.#current.set(task, { text, timer });
    this.#draw();
  }

  /** `print` writes the task's result, which goes above the live line. */
  finish(task: string, print: () => void): void {
    clearTimeout(this.#current.get(task)?.timer);
    this.#current.delete(task);
    this.done++;
    this.above(print);
  }

  above(print: () => void): void {
    this.#write("");
    print();
    this.#draw();
  }

  [Symbol.dispose](): void {
    for (const { timer } of this.#current.values()) clearTimeout(timer);
    this.#current.clear();
    this.#draw();
  }

  #draw(): void {
    const steps = [...this.#current.values()].map(({ text }) => text);
    this.#write(steps.length > 0 ? [`${this.done} done`, ...steps].join("  ") : "");
  }

  #write(line: string): void {
    if (this.#live) process.stderr.write(`\r\u001b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
  }
}
