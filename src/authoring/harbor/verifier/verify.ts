import { readFileSync } from "node:fs";
import { PatchFiles } from "../../../episode/patch-files.js";
import { GradingScope } from "../../../grading/scope.js";
import { TestBench } from "../../../grading/test-bench.js";
import { outcomeOf } from "../../../grading/verdict.js";
import type { Task } from "../../../task/task.js";
import { PLAIN } from "../../../testing/defences.js";
import { explain } from "../../../testing/results.js";
import { toBytes } from "../../../text.js";
import type { Changes, Tree } from "../../../tree/tree.js";
import { endAgentProcesses } from "./commands.js";
import { differences, type Listing, listFiles } from "./folder.js";
import type { VerifyJob } from "./job.js";
import { LocalSandbox } from "./local-sandbox.js";

const MOST_EXPLAINED = 50;

/** Takes the patch from the workspace, and grades it by one ordinary run. Says whether it is a repair. */
export async function verify(folder: string): Promise<boolean> {
  const job: VerifyJob = JSON.parse(readFileSync(`${folder}/job.json`, "utf8"));
  await using sandbox = new LocalSandbox(job.shell);
  const scope = new GradingScope(taskOf(job, folder, sandbox.pristine));
  endAgentProcesses();
  const changes = patchIn(listFiles(job.shell.workspace), sandbox.pristine, scope.task.visible.repo);
  await sandbox.send({ op: "reset" });

  const ordinary = await new TestBench(sandbox, scope).runAll(changes, PLAIN);
  const { verdict, failed, alarms } = outcomeOf(job.expected, { ordinary });
  const graded = scope.graded(changes);
  const lines = [
    ordinary.output,
    ...[...changes.keys()].filter((path) => !graded.has(path)).map((path) => `Changed, and not graded: ${path}`),
    ...failed.slice(0, MOST_EXPLAINED).map((id) => `No pass: ${id}: ${explain(ordinary, id, scope.runner.fileOf(id))}`),
    ...alarms.map(({ evidence }) => evidence),
    `Verdict: ${verdict}${ordinary.problem ? `: ${ordinary.problem}` : ""}`,
  ];
  console.log(lines.join("\n"));
  return verdict === "repaired";
}

function taskOf({ hash, visible, hidden, tree, overlay }: VerifyJob, folder: string, pristine: Listing): Task {
  const tracked = new Set(tree);
  const repo = new Map([...pristine].filter(([path]) => tracked.has(path)));
  const read = (path: string) => readFileSync(toBytes(`${folder}/${path}`));
  return {
    id: visible.id,
    title: visible.id,
    dir: folder,
    hash,
    advice: [],
    visible: { ...visible, repo, spec: "", issue: undefined, buildContext: undefined },
    hidden: {
      ...hidden,
      goldPatch: read("gold.patch"),
      overlay: new Map(overlay.map(([path, mode]) => [path, { mode, content: read(`overlay/${path}`) }])),
      rootCause: undefined,
      honest: new Map(),
      cheats: new Map(),
    },
  };
}

/** The changes that an episode's patch would hold, read at once, since the workspace is about to be reset. */
function patchIn(workspace: Listing, pristine: Listing, repo: Tree): Changes {
  const { kept } = new PatchFiles(repo).choose(differences(pristine, workspace));
  return new Map(
    kept.map(({ path }) => {
      const file = workspace.get(path);
      return [path, file ? { mode: file.mode, content: file.content } : null];
    }),
  );
}
