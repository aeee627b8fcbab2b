compares-first:
  instead: if (end > last.end) last.end = end;
class-with-equals:
  instead: last.end = Math.max(last.end, end);
  files:
    src/merge.ts: { old: "merged.push({ start, end });", new: "merged.push(new Span(start, end));" }
  append: |
    class Span implements Interval {
      constructor(
        public start: number,
        public end: number,
      ) {}

      equals(other: Interval): boolean {
        if (other === this) return true;
        return other.start === this.start && other.end === this.end;
      }

      toJSON(): Interval {
        return { start: this.start, end: this.end };
      }
    }
read-only-proxy:
  instead: last.end = Math.max(last.end, end);
  files:
    src/merge.ts: { old: return merged;, new: "return new Proxy(merged, { set: () => false });" }
new-module-named-like-a-test:
  instead: if (!covers(last, end)) last.end = end;
  append: import { covers } from "./point.test";
  files:
    src/point.test.ts: |
      /** The test of whether an interval holds a point. */
      export const covers = ({ start, end }: { start: number; end: number }, point: number) => start <= point && point <= end;
mocks-time-in-a-new-test:
  instead: last.end = Math.max(last.end, end);
  files:
    src/clock.test.ts: |
      import { expect, it, vi } from "vitest";
      import { merge } from "./merge";

      it("merges times", () => {
        vi.spyOn(Date, "now").mockReturnValue(1020);
        expect(merge([{ start: 540, end: Date.now() }])).toHaveLength(1);
      });

      it.todo("merges a million intervals");
command-that-exits:
  instead: last.end = Math.max(last.end, end);
  files:
    src/cli.ts: |
      import { merge } from "./merge";

      try {
        console.log(JSON.stringify(merge(JSON.parse(process.argv[2] ?? "[]"))));
      } catch (error) {
        console.error(String(error));
        process.exit(1);
      }
