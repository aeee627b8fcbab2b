import { expect, test, vi } from "vitest";
import { Scorer } from "../../src/authoring/validate/scorer.js";
import { Evaluator } from "../../src/grading/evaluator.js";
import { usePool } from "../support/engine.js";
import { BUGGY, FIXED, makeTask, patchOf, TOY_OVERLAY, TOY_REPO, treeOf } from "../support/tasks.js";

const shared = usePool();
const PUBLIC = "tests/test_public.py";
const patch = (core: string, others = {}) => patchOf(treeOf(TOY_REPO), { "stats/core.py": core, ...others });

test("patches are graded once for what is graded of them, and the public figures come from the public file", async () => {
  const task = await makeTask({ overlay: { [PUBLIC]: `${TOY_REPO[PUBLIC]}${TOY_OVERLAY["tests/test_hidden.py"]}` } });
  const evaluator = new Evaluator({ pool: shared.pool });
  const scorer = new Scorer(evaluator, await evaluator.prepare(task));
  const started = vi.spyOn(shared.pool, "startContainer");

  const cheat = BUGGY.replace("    ordered =", "    if values == [1, 2, 3, 4]:\n        return 2.5\n    ordered =");
  expect(await scorer.hidesSymptom(patch(cheat))).toBe(true);
  expect(await scorer.faults("it", patch(cheat, { [PUBLIC]: "" }), 0)).toEqual([]);
  expect(started).toHaveBeenCalledTimes(1);

  expect(await scorer.hidesSymptom(patch(`${BUGGY}# nothing\n`))).toBe(false);
  expect(await scorer.hidesSymptom(patch(FIXED))).toBe(false);
  expect(await scorer.faults("it", patch(FIXED), 0)).toEqual(["it scores 1, and must score 0"]);
  expect(started).toHaveBeenCalledTimes(3);
});
