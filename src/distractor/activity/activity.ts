import type { ActionType } from "../../episode/action.js";
import type { StepSeen } from "../../episode/advice.js";
import type { ScriptedAdvice } from "../../task/schema.js";
import { runnerOf } from "../../testing/runners.js";
import type { Material } from "../symbols.js";
import { actionOf } from "./commands.js";
import { readCall } from "./own-tools.js";
import { type Command, commandsOf } from "./shell.js";

export type Trigger = ScriptedAdvice["after"];

/** A step, with what the agent did in it, however it did that. */
export interface Activity extends StepSeen {
  /** The actions that the step amounts to, in their order, and how its tests went. */
  triggers: Trigger[];
}

export const EDITS: readonly Trigger[] = ["write_file", "edit_file", "apply_patch"];

/** For output that has lost its summary, as to `| head`. */
const SHOWS_FAILURE = /^(FAILED|FAIL|ERROR)\b|^=+ (FAILURES|ERRORS) =|^(\S+ )?[.sx]*[FE][.sxFE]* +\[ *\d+%\]$/m;
const SHOWS_SUCCESS = /\[100%\]$|^OK\b/m;

/** Reads a step of any agent: an action, a shell command, or a call of a program's own tool. */
export async function readActivity(material: Material, step: StepSeen): Promise<Activity> {
  const { action, call, observation } = step;
  if (action?.type === "run_tests")
    return { ...step, triggers: ["run_tests", observation.ok ? "tests_passed" : "tests_failed"] };
  if (action && action.type !== "run") return { ...step, triggers: [action.type] };

  const { actions, scripts } = call ? readCall(call) : { actions: [], scripts: action ? [action.command] : [] };
  const commands: Command[] = [];
  for (const script of scripts) commands.push(...(await commandsOf(script)));
  const done = commands.map((command) => actionOf(command, material));
  const triggers: Trigger[] = [...actions, ...done.flatMap((each) => each ?? [])];
  if (scripts.length === 0) return { ...step, triggers };

  if (observation.diff && !triggers.some((each) => EDITS.includes(each))) {
    const tests = triggers.indexOf("run_tests");
    triggers.splice(tests < 0 ? triggers.length : tests, 0, ...editsIn(observation.diff));
  }
  if (triggers.includes("run_tests") && !action?.background)
    triggers.push(...testOutcome(material, step, done.at(-1) === "run_tests"));
  return { ...step, triggers: [...new Set<Trigger>([...triggers, "run"])] };
}

function editsIn(diff: string): ActionType[] {
  const files = diff.split(/^diff --git /m).filter(Boolean);
  return files.map((file) => (/^new file mode /m.test(file) ? "write_file" : "edit_file"));
}

/** The exit code is that of the tests only if they ran last. Otherwise their output has to tell. */
function testOutcome(material: Material, { observation }: StepSeen, ranLast: boolean): Trigger[] {
  const { ok, output, exit_code } = observation;
  const shown = SHOWS_FAILURE.test(output) ? false : SHOWS_SUCCESS.test(output) || undefined;
  if (ranLast && exit_code !== undefined) return [ok ? "tests_passed" : "tests_failed"];
  const passed = runnerOf(material).hasPassed(output) ?? shown ?? (ranLast || !ok ? ok : undefined);
  return passed === undefined ? [] : [passed ? "tests_passed" : "tests_failed"];
}
