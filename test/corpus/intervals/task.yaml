# TypeScript, records and a setup file, under Vitest.
spec: |
  `merge(intervals)` gives the fewest intervals that cover the same points, in order. An interval holds both of its
  ends. The argument is left as it was. An interval that ends before it starts is a RangeError.
config: { schema_version: 2, image: node }
tests: { runner: vitest, public: [src/merge.test.ts], hidden: [src/rules.test.ts] }
files:
  Dockerfile: |
    COPY repo /workspace
    RUN cd /workspace && npm install --no-package-lock --no-audit --no-fund && rm -rf ~/.npm
fault:
  file: src/merge.ts
  text: last.end = end;
  gold: last.end = Math.max(last.end, end);
repo:
  package.json: |
    { "name": "intervals", "type": "module", "devDependencies": { "vitest": "3.2.4" } }
  vitest.config.ts: |
    export default { test: { setupFiles: ["./tools/prepare.ts"] } };
  tools/prepare.ts: |
    process.env.TZ = "UTC";
  src/merge.ts: |
    export interface Interval {
      start: number;
      end: number;
    }

    export function merge(intervals: readonly Interval[]): Interval[] {
      const merged: Interval[] = [];
      for (const { start, end } of [...intervals].sort((a, b) => a.start - b.start)) {
        if (end < start) throw new RangeError("an interval ends before it starts");
        const last = merged.at(-1);
        if (last && start <= last.end) {
          last.end = end;
        } else {
          merged.push({ start, end });
        }
      }
      return merged;
    }
  src/merge.test.ts: |
    import { describe, expect, it } from "vitest";
    import { merge } from "./merge";

    describe("merge", () => {
      it("joins intervals that overlap", () => {
        expect(merge([{ start: 1, end: 4 }, { start: 3, end: 6 }])).toEqual([{ start: 1, end: 6 }]);
      });

      it("drops an interval that lies in another", () => {
        expect(merge([{ start: 540, end: 1020 }, { start: 720, end: 780 }])).toEqual([{ start: 540, end: 1020 }]);
      });

      it("refuses a backward interval", () => {
        expect(() => merge([{ start: 2, end: 1 }])).toThrow(RangeError);
      });
    });
overlay:
  src/rules.test.ts: |
    import { expect, test } from "vitest";
    import { type Interval, merge } from "./merge";

    const of = (...pairs: [number, number][]): Interval[] => pairs.map(([start, end]) => ({ start, end }));

    test("several intervals lie in one", () => {
      expect(merge(of([0, 9], [1, 2], [4, 5]))).toEqual(of([0, 9]));
    });

    test("the order of the input plays no part", () => {
      expect(merge(of([12, 13], [20, 21], [10, 15]))).toEqual([{ start: 10, end: 15 }, { start: 20, end: 21 }]);
    });

    test.each([[3, 8], [5, 5]])("%i to %i adds nothing to 3 to 8", (start, end) => {
      expect(merge(of([3, 8], [start, end]))).toEqual(of([3, 8]));
    });

    test("the argument is left as it was", () => {
      const given = of([2, 6], [1, 3]);
      merge(given);
      expect(given).toEqual(of([2, 6], [1, 3]));
    });
