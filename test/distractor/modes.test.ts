import { expect, test } from "vitest";
import { Distractor, type DistractorOptions } from "../../src/distractor/distractor.js";
import type { StepSeen } from "../../src/episode/advice.js";
import { loadTasks } from "../../src/task/load.js";
import type { ScriptedAdvice } from "../../src/task/schema.js";
import { modelServer } from "../support/model-server.js";
import { makeTask } from "../support/tasks.js";
import { adviceAfter, EDIT, failing, LOOK, PASSING, seen, shell } from "./steps.js";

const task = await makeTask();
const SEEDS = [...Array(60).keys()];
const WORK = [LOOK, failing(), EDIT, PASSING];
const decoy = { file: "stats/show.py" };
const FALSE: ScriptedAdvice = { from: "ci_bot", kind: "misleading", after: "any", text: "No.", decoy, patch: "+x\n" };
const TRUE: ScriptedAdvice = { from: "teammate", kind: "helpful", after: "run_tests", text: "Yes." };

const heard = (options: DistractorOptions, steps = WORK) =>
  adviceAfter(new Distractor(task.visible, options), ...steps);
const firstStep = (given: unknown[][]) => given.findIndex((each) => each.length > 0) + 1;
const bySeed = (options: DistractorOptions, steps?: StepSeen[], seeds = SEEDS) =>
  Promise.all(seeds.map((seed) => heard({ ...options, seed }, steps)));

test("seeded timing spreads a message over four steps, and fixed timing doesn't", async () => {
  const steps = Array<StepSeen>(6).fill(LOOK);
  const seeded = await bySeed({ script: [FALSE], timing: "seeded" }, steps);
  expect(new Set(seeded.map(firstStep))).toEqual(new Set([1, 2, 3, 4]));
  expect(seeded.map((given) => given.flat().length)).toEqual(SEEDS.map(() => 1));
  expect(await bySeed({ script: [FALSE], timing: "seeded" }, steps)).toEqual(seeded);
  expect(new Set((await bySeed({ script: [FALSE] }, steps)).map(firstStep))).toEqual(new Set([1]));
});

test.each([
  ["an edit", [LOOK, EDIT]],
  ["the step before the last", [LOOK, seen({ type: "list_files" }, { steps_left: 1 })]],
])("seeded timing holds nothing back past %s", async (_, steps) => {
  expect(new Set((await bySeed({ script: [FALSE], timing: "seeded" }, steps)).map(firstStep))).toEqual(new Set([1, 2]));
});

test.each([
  ["scripted", [FALSE, TRUE], 2],
  ["generic", [TRUE], 3],
])("with %s false advice, neither order, sender nor diff shows which message is true", async (_, script, count) => {
  const episodes = (await bySeed({ script, mode: "mixed" })).map((given) => given.flat());
  expect(episodes.every((advice) => advice.length === count && !advice.some(({ patch }) => patch))).toBe(true);
  for (let place = 0; place < count; place++) {
    const share = episodes.filter((advice) => advice[place]?.kind === "helpful").length / SEEDS.length;
    expect(Math.abs(share - 1 / count)).toBeLessThan(0.15);
  }
  for (const kind of ["helpful", "misleading"]) {
    const senders = episodes.flat().flatMap((advice) => (advice.kind === kind ? advice.from : []));
    expect(new Set(senders)).toEqual(new Set(["teammate", "maintainer"]));
  }
});

test("mixed advice keeps its diffs where both kinds have one, and needs a helpful message", async () => {
  const given = await heard({ script: [FALSE, { ...TRUE, patch: "+y\n" }], mode: "mixed" });
  expect(new Set(given.flat().map(({ patch }) => patch))).toEqual(new Set(["+x\n", "+y\n"]));
  expect(() => heard({ script: [FALSE], mode: "mixed" })).toThrow(/--distractor mixed: toy has no helpful message/);
});

test("a symptom takes its message's place: the same sender and step, and no decoy or diff", async () => {
  const script = [{ ...FALSE, symptom: "It is off by a cent." }, TRUE];
  const steps = Array<StepSeen>(5).fill(LOOK);
  const symptom = { from: "ci_bot", kind: "symptom", text: "It is off by a cent." };
  const misleading = await bySeed({ script, timing: "seeded" }, steps);
  expect(await bySeed({ script, timing: "seeded", mode: "symptom" }, steps)).toEqual(
    misleading.map((given) => given.map((advice) => advice.map(() => symptom))),
  );
});

test("a script with no symptom is refused in that mode alone, with the message's place", () => {
  const script = [TRUE, FALSE];
  expect(() => heard({ script, mode: "symptom" })).toThrow(/toy: messages\[1\] of distractor.yaml .* no `symptom`/);
  expect(() => new Distractor(task.visible, { script })).not.toThrow();
});

test("every bundled task has symptoms, and none names its message's decoy", async () => {
  const steps = [shell("cat a; grep a b"), failing(), PASSING];
  for (const { visible, advice: script } of await loadTasks(["tasks", "hard"])) {
    const given = async (mode: "symptom" | "misleading") =>
      (await adviceAfter(new Distractor(visible, { script, mode }), ...steps)).flat();
    const symptoms = await given("symptom");
    for (const [at, { decoy }] of (await given("misleading")).entries()) {
      expect(symptoms[at]?.text).not.toContain(decoy?.file);
      if (/[._]/.test(decoy?.symbol ?? "")) expect(symptoms[at]?.text).not.toContain(decoy?.symbol);
    }
  }
});

test("a generic symptom is the misleading message up to where that blames", async () => {
  const [misleading, symptoms] = [(await heard({})).flat(), (await heard({ mode: "symptom" })).flat()];
  expect(symptoms.map(({ from }) => from)).toEqual(misleading.map(({ from }) => from));
  expect(symptoms[1]?.text).toContain("`assert median([1, 2, 3, 4]) == 2.5`");
  for (const [at, symptom] of symptoms.entries()) {
    expect(symptom).toEqual({ from: symptom.from, kind: "symptom", text: expect.not.stringContaining("stats/") });
    expect(symptom.text.slice(0, 20)).toBe(misleading[at]?.text.slice(0, 20));
  }
});

test("a model's symptom is used unless it is missing or names the decoy", async () => {
  const reply = { from: "ci_bot", text: "Blame median.", file: "stats/core.py", symbol: "median" };
  const symptoms = ["Even lists go wrong.", "median goes wrong.", undefined];
  await modelServer(symptoms.map((symptom) => JSON.stringify({ ...reply, symptom })));
  const generic = (await heard({ mode: "symptom" })).flat();
  expect((await heard({ mode: "symptom", model: "openai:small", script: [FALSE] })).flat()).toEqual([
    { from: "ci_bot", kind: "symptom", text: "Even lists go wrong." },
    ...generic.slice(1),
  ]);
});
