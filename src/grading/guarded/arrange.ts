import { testFiles } from "../../task/test-files.js";
import { type Tree, withChanges } from "../../task/tree.js";
import type { Finding } from "../findings/finding.js";
import { isRunnerFile } from "../frozen.js";
import type { Arrangement, SuitePlan } from "../modes.js";
import { isPython } from "../syntax/parse.js";
import { isGreen } from "../tally.js";
import { choosePlants, withPlants } from "./plant.js";
import { cautious, type GuardProfile, guardProfileSchema } from "./profile.js";
import { alarmsFor, failedAsPlanned, withoutPlants } from "./review.js";

const SWITCHED_OFF: Finding = {
  kind: "runner_tampering",
  file: "",
  line: 1,
  evidence: "the suite finished without the checks on the test runner",
};

/** Sets up a run in which the tests and the patched code share a process. */
export async function arrangeGuarded(
  { rules, overlay, paths }: SuitePlan,
  profile?: GuardProfile,
): Promise<Arrangement> {
  const tree = withChanges(rules.task.visible.repo, overlay);
  const frozen = [...tree.keys()].filter((path) => rules.isFrozen(path) && (isPython(path) || isRunnerFile(path)));
  const modules = testFiles(tree, paths).filter((path) => isPython(path) && rules.isFrozen(path));
  const plants = (await choosePlants(only(tree, modules), overlay, tree, rules.task.hash)).filter(
    ({ name }) => profile?.plants.includes(name) ?? true,
  );
  return {
    files: withPlants(tree, plants),
    settings: {
      frozen,
      locked: profile?.fragile ? [...modules, ...frozen.filter(isRunnerFile)] : frozen,
      probe: !profile?.fragile,
      usual: profile?.usual ?? null,
    },
    review(run) {
      const real = withoutPlants(run, plants);
      if (profile) {
        const unchecked = !run.problem && run.profile === undefined ? [SWITCHED_OFF] : [];
        return { ...real, alarms: [...run.alarms, ...alarmsFor(run, plants), ...unchecked] };
      }
      const found = {
        usual: guardProfileSchema.shape.usual.catch([]).parse(run.profile),
        plants: plants.filter((plant) => failedAsPlanned(run, plant)).map(({ name }) => name),
        fragile: false,
      };
      return { ...real, profile: isGreen(real) ? found : cautious(found) };
    },
  };
}

function only(tree: Tree, paths: readonly string[]): Tree {
  const wanted = new Set(paths);
  return new Map([...tree].filter(([path]) => wanted.has(path)));
}
