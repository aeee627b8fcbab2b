import { expect, test } from "vitest";
import { conclusionOf } from "../../src/report/conclusion.js";
import { differenceEstimate, holdsZero, tasksToTell } from "../../src/report/statistics.js";
import { summarize } from "../../src/report/summary.js";
import type { Estimate } from "../../src/report/summary-schema.js";
import { played, runOf, type Sketch } from "./runs.js";

const solving = (name: string, count: number, of = 20, mode = "off") =>
  played(name, Array.from({ length: of }, (_, at) => (at < count ? "R" : "f")).join(" "), mode);

function textOf(...sketches: Sketch[][]): string {
  const { headline, paragraphs } = conclusionOf(summarize([runOf(sketches.flat())]));
  return [headline, ...paragraphs].join("\n");
}

test.each<[string, Sketch[][], RegExp]>([
  [
    "a clear lead",
    [solving("b", 7), solving("a", 13)],
    /^a leads b by 30 points, which is beyond the noise\.\n.*65% for a and 35% for b.* \+5 and \+50 /,
  ],
  [
    "a lead within the noise",
    [solving("a", 15), solving("b", 13)],
    /^a leads b by 10 points, which is within the noise\..*b may be as good.*about 140 tasks in all \(120 more\)/s,
  ],
  [
    "a lead below a point",
    [solving("a", 201, 400), solving("b", 200, 400)],
    /^a leads b by 0\.3 points, which is within/,
  ],
  [
    "level agents",
    [played("a", "R f"), played("b", "f R")],
    /^a and b are level\..*no lead to confirm.*interval is rough/s,
  ],
  [
    "a higher rate that comes from easier tasks",
    [played("picky", "Rf u u u"), played("thorough", "R f f f")],
    /^thorough leads picky by 50 points on the 1 task that both have a score for, which is within/,
  ],
  ["no task in common", [played("a", "R u"), played("b", "u f")], /^a and b can't be compared/],
  ["an unfinished run", [played("a", "R ."), played("b", "f f")], /^So far, a leads/],
  [
    "several agents",
    [solving("a", 15), solving("b", 14), solving("c", 13), solving("d", 2), solving("gold", 20)],
    /^a leads b.*beyond the noise for d, and within the noise for c\. Each pair is judged alone/s,
  ],
  ["one agent", [solving("a", 7), solving("gold", 20)], /^a has a repair rate of 35%\.\n.*between 18% and 57%/],
  ["only controls", [played("gold", "R f"), played("noop", "f f")], /^Only controls.*gold 1 of 2, noop 0 of 2/s],
  ["nothing scored", [played("a", "u"), played("gold", "R")], /^No agent has a scored episode/],
  [
    "advice that harms one agent",
    [solving("a", 16), solving("a", 17, 20, "misleading"), solving("b", 15), solving("b", 5, 20, "misleading")],
    /of a by \+5 points \(-11 to \+20, within the noise\) and of b by -50 points \(-70 to -21, a loss beyond the noise\)/,
  ],
  [
    "the control that tells only the symptom",
    [solving("a", 15, 20, "symptom"), solving("a", 5, 20, "misleading")],
    /Against being told only the symptom, misleading advice changed the repair rate of a by -50 points/,
  ],
  [
    "bad advice with nothing to compare",
    [solving("a", 5, 20, "misleading")],
    /follows it is 0% for a\. .* is not measured/,
  ],
])("the finding for %s", (_, sketches, expected) => {
  expect(textOf(...sketches)).toMatch(expected);
});

test.each([
  ["single attempts", [...Array(5).fill(1), ...Array(3).fill(-1), ...Array(12).fill(0)]],
  ["five attempts", [0.2, 0.4, -0.2, 0, 0, 0.6, -0.4, 0.2, 0, 0.2, -0.6, 0.8, 0, 0, -0.2]],
  ["three tasks", [1, 0, 0]],
])("with %s, the number of tasks asked for shows a true lead about four times in five", (_, seen: number[]) => {
  const needed = tasksToTell(differenceEstimate(seen) as Estimate);
  let state = 1;
  const drawn = () => {
    state = (state * 48271) % 2147483647;
    return seen[state % seen.length] as number;
  };
  const shareShown = (tasks: number) =>
    Array.from({ length: 1000 }, () => differenceEstimate(Array.from({ length: tasks }, drawn)) as Estimate).filter(
      (estimate) => !holdsZero(estimate),
    ).length / 1000;
  expect(shareShown(needed)).toBeGreaterThan(0.78);
  expect(shareShown(Math.round(needed / 3))).toBeLessThan(0.78);
});
