import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { z } from "zod";
import { Journal } from "../../../src/authoring/generate/journal.js";
import { scratch } from "../../support/scratch.js";

function begun(): string {
  const dir = scratch();
  using journal = new Journal(dir, { "--seed": 1 });
  journal.record("a", 1);
  return dir;
}

it("keeps what was learnt before a line was cut off", async () => {
  const dir = begun();
  appendFileSync(join(dir, "journal.jsonl"), '["b",');
  for (const fresh of [2, 3]) {
    using journal = new Journal(dir, { "--seed": 1 });
    const remembered = (key: string) => journal.remember(key, z.int(), async () => fresh);
    expect([await remembered("a"), await remembered("b")]).toEqual([1, 2]);
  }
});

it("refuses other settings, a second writer and a damaged line", () => {
  const dir = begun();
  expect(() => new Journal(dir, { "--seed": 2 })).toThrow("made with another --seed");
  {
    using _first = new Journal(dir, { "--seed": 1 });
    expect(() => new Journal(dir, { "--seed": 1 })).toThrow(String(process.pid));
  }
  appendFileSync(join(dir, "journal.jsonl"), "junk\n");
  expect(() => new Journal(dir, { "--seed": 1 })).toThrow("is damaged");
});
