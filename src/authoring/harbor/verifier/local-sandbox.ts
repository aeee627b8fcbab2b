import { chmodSync, chownSync, closeSync, lstatSync, openSync, writeFileSync } from "node:fs";
import { readAtMost } from "../../../files.js";
import { LIMITS } from "../../../limits.js";
import type { Reply, Request, Sandbox } from "../../../sandbox/sandbox.js";
import { clip } from "../../../text.js";
import { ancestorsOf } from "../../../tree/tree.js";
import { endAgentProcesses, endOf, resetScratch, runAsRoot, startCommand } from "./commands.js";
import { differences, type Listing, listFiles, writeFiles } from "./folder.js";
import type { Shell } from "./job.js";

/** Only root can enter it. images/harbor/export/prepare.sh makes it, with the workspace's copy in pristine/. */
const PRIVATE = "/opt/trap/private";

/** Harbor's one container, as the sandbox of a grading. It serves the requests of an ordinary run of the tests. */
export class LocalSandbox implements Sandbox {
  readonly dead = false;
  readonly noTestServer = "an exported task has none";
  readonly pristine: Listing = listFiles(`${PRIVATE}/pristine`);
  readonly #ended: Reply["ended"] = [];

  constructor(private readonly shell: Shell) {}

  async send(request: Request): Promise<Reply> {
    const result = await this.#perform(request);
    const changed = request.scan ? differences(this.pristine, listFiles(this.shell.workspace)) : [];
    const nothing = { exitCode: 0, limit: null, output: "", data: Buffer.alloc(0), files: new Map(), cleared: null };
    return { ...nothing, ...result, changed, ended: this.#ended.splice(0) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    endAgentProcesses();
  }

  async #perform(request: Request): Promise<Partial<Reply> | undefined> {
    const { workspace } = this.shell;
    switch (request.op) {
      case "run":
      case "test": {
        const result = await this.#run(request.command, request.timeoutS, request.op === "test" ? request.job : {});
        // A build's processes must not change the files that are about to be compared.
        if (request.scan) endAgentProcesses();
        return result;
      }
      case "start": {
        const log = openSync(request.log, "wx");
        const child = startCommand(this.shell, request.command, [log, log]);
        child.on("exit", (code) => this.#ended.push({ name: request.name, exitCode: code ?? 137 }));
        return;
      }
      case "write":
        return void writeFiles(workspace, request.changes);
      case "restore":
        return void writeFiles(
          workspace,
          new Map(request.paths.map((path) => [path, this.pristine.get(path) ?? null])),
        );
      case "access":
        for (const { path, mode } of request.entries) {
          const steps = [...ancestorsOf(path), path].map((each) => `${workspace}/${each}`);
          if (steps.some((each) => lstatSync(each, { throwIfNoEntry: false })?.isSymbolicLink() ?? true)) continue;
          chownSync(`${workspace}/${path}`, 0, 0);
          chmodSync(`${workspace}/${path}`, mode);
        }
        return;
      case "reset":
        endAgentProcesses();
        resetScratch();
        runAsRoot("find", workspace, "-mindepth", "1", "-maxdepth", "1", "-exec", "rm", "-rf", "{}", "+");
        return void runAsRoot("cp", "-a", `${PRIVATE}/pristine/.`, workspace);
      default:
        throw new Error(`an exported task's verifier can't serve the request ${request.op}`);
    }
  }

  /** Files stand in for pipes, so that a process that outlives the command holds nothing up. */
  async #run(command: string, timeoutS: number, job: object = {}): Promise<Partial<Reply>> {
    const [outputFile, jobFile, resultFile] = [`${PRIVATE}/output`, `${PRIVATE}/job`, `${PRIVATE}/results`];
    for (const [path, text] of [
      [outputFile, ""],
      [jobFile, JSON.stringify(job)],
      [resultFile, ""],
    ] as const) {
      writeFileSync(path, text);
      // A command may open one of its descriptors again, as with /dev/stdout.
      chmodSync(path, 0o666);
    }
    const [output, ...others] = [openSync(outputFile, "a"), openSync(jobFile, "r"), openSync(resultFile, "a")] as const;
    const ending = await endOf(startCommand(this.shell, command, [output, output, ...others]), timeoutS);
    for (const descriptor of [output, ...others]) closeSync(descriptor);
    return {
      ...ending,
      output: clip(await readAtMost(outputFile, LIMITS.reportBytes), LIMITS.outputBytes),
      data: await readAtMost(resultFile, LIMITS.reportBytes),
    };
  }
}
