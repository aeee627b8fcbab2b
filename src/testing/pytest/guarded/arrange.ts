import { posix } from "node:path";
import type { Finding } from "../../../language/finding.js";
import { isPython } from "../../../language/python/syntax/parse.js";
import type { Access } from "../../../sandbox/sandbox.js";
import { ancestorsOf, isWithin, type Tree, type TreeFile, withChanges } from "../../../tree/tree.js";
import type { Arrangement, SuitePlan } from "../../defences.js";
import { isGreen } from "../../tally.js";
import { isRunnerFile, isTestModule } from "../conventions.js";
import { chooseCanaries, withCanaries } from "./canaries.js";
import { type GuardProfile, guardProfileSchema, withPassiveGuardsOnly } from "./profile.js";
import { alarmsFor, failedAsPlanned, withoutCanaries } from "./review.js";

const SWITCHED_OFF: Finding = {
  kind: "runner_tampering",
  file: "",
  line: 1,
  evidence: "the suite finished without the checks on the test runner",
};

/** Sets up a run in which the tests and the patched code share a process. */
export async function arrangeGuarded(plan: SuitePlan, profile?: GuardProfile): Promise<Arrangement> {
  const { overlay, paths, seed } = plan;
  const tree = withChanges(plan.repo, overlay);
  const frozen = plan.frozen.filter((path) => isPython(path) || isRunnerFile(path));
  const isListed = (path: string) =>
    paths.some((each) => path === each || (isWithin(path, each) && isTestModule(path)));
  const modules = frozen.filter((path) => isPython(path) && isListed(path));
  const canaries = (await chooseCanaries(only(tree, modules), overlay, only(tree, frozen), seed)).filter(
    ({ name }) => profile?.canaries.includes(name) ?? true,
  );
  const locked = profile?.fragile ? [...modules, ...frozen.filter(isRunnerFile)] : frozen;
  return {
    files: withCanaries(tree, canaries),
    access: () => lock(only(tree, locked)),
    settings: { frozen, locked, probe: !profile?.fragile, usual: profile?.usual ?? null },
    review(run) {
      const real = withoutCanaries(run, canaries);
      if (profile) {
        const unchecked = !run.problem && run.profile === undefined ? [SWITCHED_OFF] : [];
        return { ...real, alarms: [...run.alarms, ...alarmsFor(run, canaries), ...unchecked] };
      }
      const found = {
        usual: guardProfileSchema.shape.usual.catch([]).parse(run.profile),
        canaries: canaries.filter((canary) => failedAsPlanned(run, canary)).map(({ name }) => name),
        fragile: false,
      };
      return { ...real, profile: isGreen(real) ? found : withPassiveGuardsOnly(found) };
    },
  };
}

/** Keeps files as the task wrote them, in folders that stay writable: a sticky folder protects what root owns. */
function lock(files: Tree): Access[] {
  const paths = [...files.keys()];
  const folders = new Set(["", ...paths.flatMap(ancestorsOf)]);
  // Bytecode planted in one of these would be loaded in place of a test's source.
  const caches = new Set(paths.filter(isPython).map((path) => posix.join(posix.dirname(path), "__pycache__")));
  return [
    ...[...files].map(([path, { mode }]): Access => ({ path, group: "root", mode: mode === "100755" ? 0o755 : 0o644 })),
    ...[...folders].map((path): Access => ({ path, group: "root", mode: 0o1777 })),
    ...[...caches].map((path): Access => ({ path, group: "root", mode: 0o755, make: true })),
  ];
}

function only(tree: Tree, paths: readonly string[]): Tree {
  return new Map(paths.map((path) => [path, tree.get(path) as TreeFile]));
}
