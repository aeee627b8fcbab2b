import { readAtMost } from "../files.js";
import type { Evaluation } from "../grading/evaluation.js";
import { Evaluator, type EvaluatorOptions } from "../grading/evaluator.js";
import { LIMITS } from "../limits.js";
import { SandboxPool } from "../sandbox/pool.js";
import { loadTask } from "../task/load.js";

/** Grades the patch in a file, or on stdin if the path is "-". */
export async function gradeFile(
  taskDir: string,
  path: string,
  options: EvaluatorOptions & { signal: AbortSignal },
): Promise<Evaluation> {
  const task = await loadTask(taskDir);
  // One byte past the limit is enough for grading to refuse the patch.
  const patch = await readAtMost(path, LIMITS.patchBytes + 1, options.signal);
  await using pool = await SandboxPool.open(options, undefined, options.signal);
  return await new Evaluator({ pool, acceptDisputed: options.acceptDisputed }).grade(task, patch);
}
