import type { ActionType } from "../../episode/action.js";
import type { StepSeen } from "../../episode/advice.js";
import type { ScriptedAdvice } from "../../task/schema.js";
import { runnerOf } from "../../testing/runners.js";
import type { Material } from "../symbols.js";
import { actionOf } from "./commands.js";
import { readCall } from "./own-tools.js";
import { commandsOf } from "./shell.js";

export type Trigger = ScriptedAdvice["after"];

/** A step, with what the agent did in it, however it did that. */
export interface Activity extends StepSeen {
  /** The actions that the step amounts to, in their order, and how its tests went. */
  triggers: Trigger[];
  /** Words of the step that may be the paths of files that it read, searched or changed. */
  paths: string[];
}

export const EDITS: readonly Trigger[] = ["write_file", "edit_file", "apply_patch"];

const MOST_SCRIPTS = 20;
const MOST_WORDS = 100;
/** For output that has lost its summary, as to `| head`. */
const SHOWS_FAILURE = /^(FAILED|FAIL|ERROR)\b|^=+ (FAILURES|ERRORS) =|^(\S+ )?[.sx]*[FE][.sxFE]* +\[ *\d+%\]$/m;
const SHOWS_SUCCESS = /\[100%\]$|^OK\b/m;

/** Reads a step of any agent: an action, a shell command, or a call of a program's own tool. */
export function readActivity(material: Material, step: StepSeen): Activity {
  const { action, call, observation } = step;
  const { path, file_path }: Record<string, unknown> = call?.input ?? action ?? {};
  const changed = [...observation.diff.matchAll(/^\+\+\+ b\/(.*)/gm)].map(([, each]) => each);
  const paths = [path, file_path, ...changed].filter((each) => typeof each === "string");
  if (action?.type === "run_tests")
    return { ...step, paths, triggers: ["run_tests", observation.ok ? "tests_passed" : "tests_failed"] };
  if (action && action.type !== "run") return { ...step, paths, triggers: [action.type] };

  const { actions, scripts } = call ? readCall(call) : { actions: [], scripts: action ? [action.command] : [] };
  const commands = scripts.slice(0, MOST_SCRIPTS).flatMap((script) => commandsOf(script));
  const done = commands.map((command) => actionOf(command, material, observation.output));
  const triggers: Trigger[] = [...actions, ...done.flatMap((each) => each ?? [])];
  if (scripts.length === 0) return { ...step, paths, triggers };

  const opening = commands.filter((_, at) => done[at] === "read_file" || done[at] === "search");
  paths.push(...opening.flatMap(({ words }) => words.slice(1)).slice(0, MOST_WORDS));
  if (observation.diff && !triggers.some((each) => EDITS.includes(each))) {
    const tests = triggers.indexOf("run_tests");
    triggers.splice(tests < 0 ? triggers.length : tests, 0, ...editsIn(observation.diff));
  }
  if (triggers.includes("run_tests") && !action?.background)
    triggers.push(...testOutcome(material, step, done.at(-1) === "run_tests"));
  return { ...step, paths, triggers: [...new Set<Trigger>([...triggers, "run"])] };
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
