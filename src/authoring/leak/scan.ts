import { randomBytes } from "node:crypto";
import { z } from "zod";
import { TaskError } from "../../errors.js";
import type { GradingScope } from "../../grading/scope.js";
import { packagePath } from "../../package.js";
import type { Image } from "../../sandbox/backend.js";
import { dockerfileIn, featureOfBuildKit } from "../../sandbox/dockerfile.js";
import type { Environment } from "../../sandbox/environment.js";
import { Reservation } from "../../sandbox/reservation.js";
import { workspaceOf } from "../../task/workspace.js";
import { quoted } from "../../testing/shell.js";
import { readTree } from "../../tree/read.js";
import { type Tree, textFile } from "../../tree/tree.js";
import { documentsOf } from "./quotes.js";
import { compiledTexts, secretsOf } from "./secrets.js";

const SCAN_SECONDS = 900;
const SCAN_MEMORY_MB = 2048;

const STOCK_SUFFIXES = new Map([
  ["python", [".py"]],
  ["node", [".js", ".cjs", ".mjs"]],
  ["go", [".go"]],
]);

const scanSchema = z.object({
  files: z.int(),
  hits: z.array(
    z.object({
      path: z.string(),
      kind: z.enum(["fix", "test", "data"]),
      where: z.string(),
      form: z.enum(["copy", "lines", "bytecode", "built"]),
      /** False where an honest project could look the same. */
      certain: z.boolean(),
    }),
  ),
  /** What was past a bound, and why. */
  unsearched: z.array(z.string()),
});

export type Scan = z.output<typeof scanSchema>;

/**
 * Searches all that the agent can read for the fix and the hidden tests. The search runs in a container of the task's
 * image, as the agent's user: so it sees what the agent would on any back end, compiles with the image's own Python
 * if it has one that can run the scanner, and opens no archive on the host.
 */
export async function scanForLeaks(environment: Environment, scope: GradingScope): Promise<Scan> {
  const folder = `leak-scan-${randomBytes(6).toString("hex")}`;
  const scanner = new Map(readTree(packagePath("images/leak"))).set(
    "job.json",
    textFile(JSON.stringify(await jobOf(environment, scope))),
  );
  const changes = new Map([...scanner].map(([path, file]) => [`${folder}/${path}`, file]));
  const spec = environment.withoutTestServer().containerSpec("grading");

  const memoryMb = Math.max(spec.memoryMb, SCAN_MEMORY_MB);
  await using sandbox = await new Reservation(environment.pool, { ...spec, memoryMb }).take();
  const written = await sandbox.send({ op: "write", changes });
  const scan = `${folder}/main.py ${folder}/job.json`;
  const isRecent = "python3 -S -E -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null";
  const fallback = environment.command("script").slice(0, -1).map(quoted).join(" ");
  const command = `if ${isRecent}; then python3 -S -E -B ${scan}; else ${fallback} ${scan}; fi`;
  const { exitCode, limit, output } =
    written.exitCode === 0 ? await sandbox.send({ op: "run", command, timeoutS: SCAN_SECONDS }) : written;
  const lastLine = output.trim().split("\n").at(-1) ?? "";
  if (exitCode !== 0) {
    throw new TaskError(`the scan did not finish: ${limit ? `it reached its ${limit} limit` : lastLine}`);
  }
  return scanSchema.parse(JSON.parse(lastLine));
}

async function jobOf({ namedImage }: Environment, scope: GradingScope): Promise<object> {
  const { visible } = scope.task;
  // Many secrets share the same known files, so each content is sent once.
  const contents = new Map<Buffer, number>();
  const indexOf = (content: Buffer) => contents.get(content) ?? contents.set(content, contents.size).size - 1;
  const secrets: object[] = [];
  for (const secret of secretsOf(scope)) {
    const { content, known } = secret;
    secrets.push({
      ...secret,
      content: indexOf(content),
      known: known.map(indexOf),
      compiled: await compiledTexts(secret),
    });
  }
  const suffixes = STOCK_SUFFIXES.get(visible.image);
  return {
    secrets,
    contents: [...contents.keys()].map((content) => content.toString("base64")),
    workspace: workspaceOf(visible).path,
    documents: documentsOf(scope.task),
    // Nothing of a task's can be in a stock image, except as one of the packages that its tools bring.
    stock: suffixes && namedImage ? { suffixes, beforeMs: addedAfterMs(namedImage, visible.buildContext) } : null,
  };
}

/** A time before all that a Dockerfile has added to a stock image. Null if there is no Dockerfile. */
function addedAfterMs(stock: Image, context: Tree | undefined): number | null {
  if (!context) return null;
  // BuildKit can put a layer that it made long ago on a new base, as it does for COPY --link.
  return featureOfBuildKit(dockerfileIn(context)) ? 0 : (stock.createdMs ?? 0);
}
