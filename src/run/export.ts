import { InputError } from "../errors.js";
import { writeAtomically } from "../files.js";
import { readPatch, readRun } from "../store/read.js";
import { toText } from "../text.js";
import type { Prediction } from "./predictions.js";

/** One record for each episode that its agent played to the end, in the order of the plan. An empty patch is null. */
export async function exportPredictions(
  dir: string,
  agent: string | undefined,
  out: string | undefined,
): Promise<void> {
  const { manifest, results } = await readRun(dir);
  const names = manifest.agents.map(({ name }) => name);
  if (agent !== undefined && !names.includes(agent)) {
    throw new InputError(`--agent: the run has no agent named ${agent}; it has ${names.join(", ")}`);
  }
  const lines: string[] = [];
  for (const { planned, evaluation } of results) {
    if ((agent ?? planned.agent) !== planned.agent || evaluation.episode?.stop_reason === "infrastructure_failed")
      continue;
    const patch = await readPatch(dir, planned.id);
    if (!patch) throw new InputError(`${dir}: the patch of ${planned.id} is missing`);
    // Episodes in different modes are not attempts at one thing, so they must not be read back as such.
    const name = manifest.distractors.length > 1 ? `${planned.agent} (${planned.distractor})` : planned.agent;
    const record: Prediction = {
      instance_id: planned.task,
      model_name_or_path: name,
      model_patch: toText(patch) || null,
    };
    lines.push(`${JSON.stringify(record)}\n`);
  }
  if (out) await writeAtomically(out, lines.join(""));
  else process.stdout.write(lines.join(""));
}
