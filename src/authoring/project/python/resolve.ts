import { TaskError } from "../../../errors.js";
import type { SandboxPool } from "../../../sandbox/pool.js";
import { textFile } from "../../../tree/tree.js";
import { readBuiltFile } from "../built-file.js";
import { shellText } from "../words.js";

/** What is to be turned into exact versions. */
export interface Wanted {
  /** Lines of a requirements file. */
  requirements: readonly string[];
  /** The project's own name. It is left out, since a release of it could hold the fix. */
  project: string | undefined;
  /** Nothing that was uploaded later is chosen. With none, the newest releases are. */
  asOf: Date | undefined;
  /** pytest and the tools that build a package may be as late as this, since earlier ones don't run on the image's Python. */
  toolsAsOf: Date;
}

export interface Resolved {
  /** Every package to install, as `name==version`. */
  pins: string[];
  /** Undefined if no date was asked for, or the index has no upload times. */
  asOf: Date | undefined;
}

export const UV = "uv==0.13.15";
const TOOLS = "pytest pluggy iniconfig packaging attrs py tomli exceptiongroup setuptools wheel".split(" ");
const OUTPUT = "/opt/resolution/pins.txt";
const NO_UPLOAD_TIMES = /is missing an upload date/;

/** Runs uv in a build on the task's image, so that it sees the Python, the index and the certificates that pip will. */
export async function resolve(pool: SandboxPool, image: string, wanted: Wanted): Promise<Resolved> {
  const context = new Map([
    ["Dockerfile", textFile(resolverDockerfile(wanted))],
    ["in/requirements.in", textFile(`${wanted.requirements.join("\n")}\n`)],
    ["in/project.in", textFile(`${wanted.project ?? ""}\n`)],
  ]);
  try {
    const output = await readBuiltFile(pool, image, context, OUTPUT);
    return { pins: output.match(/^[\w.-]+==[\w.+!-]+$/gm) ?? [], asOf: wanted.asOf };
  } catch (error) {
    if (!(wanted.asOf && error instanceof TaskError && NO_UPLOAD_TIMES.test(error.message))) throw error;
    return resolve(pool, image, { ...wanted, asOf: undefined });
  }
}

function resolverDockerfile({ asOf, toolsAsOf }: Wanted): string {
  const tools = asOf && asOf < toolsAsOf ? TOOLS : [];
  const options = [
    ...["--python=python3", "--no-python-downloads", "--system-certs", "--no-cache", "--no-header", "--no-annotate"],
    ...(asOf ? [`--exclude-newer=${asOf.toISOString()}`] : []),
    ...tools.map((name) => `--exclude-newer-package=${name}=${toolsAsOf.toISOString()}`),
  ];
  return `USER root
RUN python3 -m pip install --no-cache-dir --target /opt/uv ${UV}
COPY in /opt/resolution
${asOf ? "" : `# An image is built once for each content, and "newest" changes by the day: ${new Date().toDateString()}`}
RUN cd /opt/resolution \\
 && index=$(python3 -m pip config list | grep -m 1 '[.]index-url=' | cut -d "'" -f 2) \\
 && /opt/uv/bin/uv pip compile requirements.in --excludes project.in \${index:+--default-index "$index"} \\
      ${shellText(options)} > ${OUTPUT}
`;
}
