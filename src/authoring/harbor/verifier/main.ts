// Runs in the container of an exported task, and never on the host:
//
//   apply PATCH    lays a patch over the working folder
//   build JOB      prepares the test runner and builds the tree, as the image is built
//   verify FOLDER  grades the workspace by the files in that folder
import { readFileSync } from "node:fs";
import { applyPatch } from "../../../tree/patch/apply.js";
import { endAgentProcesses, endOf, resetScratch, runAsRoot, startCommand } from "./commands.js";
import { listFiles, writeFiles } from "./folder.js";
import type { BuildJob } from "./job.js";
import { verify } from "./verify.js";

/** images/harbor/export/test.sh tells this exit code from those of a crash. */
const NOT_REPAIRED = 20;

const [command, path = ""] = process.argv.slice(2);
if (command === "apply") writeFiles(".", applyPatch(listFiles("."), readFileSync(path)));
else if (command === "build") await build(JSON.parse(readFileSync(path, "utf8")));
else if (command === "verify") process.exitCode = (await verify(path)) ? 0 : NOT_REPAIRED;
else throw new Error(`no such command: ${command}`);

/** As in a task's own image, no step has to succeed: the bug may be that the build fails. */
async function build({ prepare, warm, build, timeoutS, ...shell }: BuildJob): Promise<void> {
  const asRoot = (step: string) => endOf(startCommand(shell, step, [1, 2], 0), 86_400);
  if (prepare) await asRoot(prepare);
  resetScratch();
  if (build) await endOf(startCommand(shell, build, [1, 2]), timeoutS);
  endAgentProcesses();
  if (warm) await asRoot(warm);
  runAsRoot("find", "/tmp", "-mindepth", "1", "-delete");
}
