import type { Adviser, StepSeen } from "../episode/advice.js";
import type { ScriptedAdvice } from "../task/schema.js";
import { deriveSeed } from "../tree/hash.js";

/** Gives each message once, after the first step that its trigger matches. The seed orders those that come together. */
export function scriptedAdviser(script: readonly ScriptedAdvice[], seed: number): Adviser {
  let waiting = script.toSorted((a, b) => deriveSeed(seed, a.text) - deriveSeed(seed, b.text));
  return (step) => {
    const due = waiting.filter(({ after }) => triggers(step).includes(after));
    waiting = waiting.filter((message) => !due.includes(message));
    return due.map(({ after: _, ...advice }) => advice);
  };
}

function triggers({ action, call, observation }: StepSeen): ScriptedAdvice["after"][] {
  if (!action) return ["any", ...(call?.triggers ?? [])];
  if (action.type !== "run_tests") return ["any", action.type];
  return ["any", action.type, observation.ok ? "tests_passed" : "tests_failed"];
}
