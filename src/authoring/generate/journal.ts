import { appendFileSync, existsSync, mkdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../../errors.js";
import { fileError } from "../../files.js";
import { lockRun } from "../../store/lock.js";

const entrySchema = z.tuple([z.string(), z.unknown()]);

/**
 * The results of all that is slow, one a line. Generation is a function of its settings and of these results, so going
 * through it again with the same journal arrives, without running anything, where it had stopped.
 */
export class Journal implements Disposable {
  readonly #entries = new Map<string, unknown>();
  readonly #path: string;
  readonly #lock: Disposable;

  /** Refuses a journal that was begun with other `settings`, each of which is named by its flag. */
  constructor(dir: string, settings: Record<string, unknown>) {
    this.#path = join(dir, "journal.jsonl");
    try {
      mkdirSync(dir, { recursive: true });
    } catch (error) {
      throw fileError(dir, error);
    }
    this.#lock = lockRun(dir);
    try {
      this.#read();
      this.#checkSettings(settings);
    } catch (error) {
      this.#lock[Symbol.dispose]();
      throw error;
    }
  }

  recall<T>(key: string, schema: z.ZodType<T>): T | undefined {
    return schema.safeParse(this.#entries.get(key)).data;
  }

  record(key: string, value: unknown): void {
    this.#entries.set(key, value);
    try {
      appendFileSync(this.#path, `${JSON.stringify([key, value])}\n`);
    } catch (error) {
      throw fileError(this.#path, error);
    }
  }

  async remember<T>(key: string, schema: z.ZodType<T>, compute: () => Promise<T>): Promise<T> {
    const known = this.recall(key, schema);
    if (known !== undefined) return known;
    const value = await compute();
    this.record(key, value);
    return value;
  }

  [Symbol.dispose](): void {
    this.#lock[Symbol.dispose]();
  }

  #read(): void {
    if (!existsSync(this.#path)) return;
    const bytes = readFileSync(this.#path);
    // What follows the last newline was cut off.
    const end = bytes.lastIndexOf(0x0a) + 1;
    truncateSync(this.#path, end);
    for (const line of bytes.toString("utf8", 0, end).split("\n").filter(Boolean)) {
      try {
        this.#entries.set(...entrySchema.parse(JSON.parse(line)));
      } catch {
        throw new InputError(`${this.#path}: is damaged. Delete it to begin again; finished tasks are kept`);
      }
    }
  }

  /** Until something has been learnt, other settings may be tried in the same folder. */
  #checkSettings(settings: Record<string, unknown>): void {
    const earlier = this.#entries.size > 1 && this.recall("settings", z.record(z.string(), z.unknown()));
    if (!earlier) {
      this.record("settings", settings);
      return;
    }
    const changed = Object.keys(settings).filter(
      (flag) => JSON.stringify(earlier[flag]) !== JSON.stringify(settings[flag]),
    );
    if (changed.length > 0) {
      throw new InputError(
        `--out holds tasks of this commit that were made with another ${changed.join(", ")}. Give the same, or another --out`,
      );
    }
  }
}
