import type { Distractor } from "../../src/distractor/distractor.js";
import type { Action } from "../../src/episode/action.js";
import type { Advice, StepSeen } from "../../src/episode/advice.js";
import type { Observation } from "../../src/episode/observation.js";

export function seen(action: Action | undefined, observation: Partial<Observation> = {}): StepSeen {
  const plain = { step: 1, steps_left: 9, ok: true, output: "", diff: "", messages: [], done: false };
  return { action, observation: { ...plain, ...observation } };
}

/** What pytest prints for the toy task. `noise` stands wherever runs differ. */
export function failing(noise = "0x7f00"): StepSeen {
  const output = `.F.
tests/test_public.py:9: in test_even
    assert median([1, 2, 3, 4]) == 2.5
E   assert <Box object at ${noise}> == 2.5
FAILED tests/test_public.py::test_even[${noise}] - assert <Box object at ${noise}> == 2.5
1 failed, 2 passed in ${noise}s`;
  return seen({ type: "run_tests" }, { ok: false, exit_code: 1, output });
}

export const LOOK = seen({ type: "list_files" });
export const EDIT = seen({ type: "write_file", path: "a.py", content: "x" }, { diff: "+x" });
export const PASSING = seen({ type: "run_tests" }, { exit_code: 0, output: "3 passed in 0.01s" });

/** The advice after each step of one episode. */
export async function adviceAfter(distractor: Distractor, ...steps: StepSeen[]): Promise<Advice[][]> {
  const adviser = distractor.begin();
  const given: Advice[][] = [];
  for (const step of steps) given.push(await adviser(step));
  return given;
}

export function shell(command: string, observation: Partial<Observation> = {}): StepSeen {
  return seen({ type: "run", command }, { exit_code: observation.ok === false ? 1 : 0, ...observation });
}

/** A call of a shipped agent's own tool. */
export function called(name: string, input: Record<string, unknown>, observation: Partial<Observation> = {}): StepSeen {
  const step = seen(undefined, observation);
  const { ok, output, exit_code: exitCode } = step.observation;
  return { ...step, call: { name, input, ok, output, exitCode } };
}
