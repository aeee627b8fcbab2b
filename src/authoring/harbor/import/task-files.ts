import { stringify } from "yaml";
import { HARBOR_FOLDER } from "../../../testing/harbor/runner.js";
import { quoted } from "../../../testing/shell.js";
import { matcher } from "../../../tree/globs.js";
import { type Tree, type TreeFile, textFile } from "../../../tree/tree.js";
import { below } from "../files.js";
import { withDefaults } from "./config.js";
import { ADAPTER_FOLDER } from "./environment.js";
import type { HarborTask } from "./source.js";

/** Where a task's work is done. */
export interface Place {
  /** The folder whose changes are the patch. */
  workspace: string;
  /** Where the solution and the verifier start. */
  workdir: string;
  build?: string | undefined;
}

/** What test runners load unasked. A patch could use one to pass any verifier that starts them in the workspace. */
const RUNNER_FILES = [
  "conftest.py",
  "pytest.py",
  "{.,}pytest.{ini,toml}",
  "{site,user}customize.py",
  "{jest,vitest}.config.*",
  ".mocharc*",
].map((name) => `**/${name}`);

/** Harbor bounds neither an agent's actions nor a container's processes, and its tasks are not written for few. */
const ROOMY = { max_steps: 200, processes: 1024, memory_mb: 2048, disk_mb: 10_240 };
const MOST_SECONDS = 86_400;

/** task.yaml, for a gold patch that changes these paths. */
export function taskYaml({ config }: HarborTask, place: Place, goldPaths: readonly string[]): TreeFile {
  const { environment, agent, verifier, metadata } = config;
  const episodeSeconds = Math.min(agent.timeout_sec ?? 3600, MOST_SECONDS);
  const settings = {
    schema_version: 2,
    workspace: { from_image: place.workspace, activate: `. ${ADAPTER_FOLDER}/activate`, build: place.build },
    tests: {
      runner: "harbor",
      hidden: [HARBOR_FOLDER],
      frozen: RUNNER_FILES.filter((glob) => !goldPaths.some(matcher([glob]))),
      env: withDefaults(environment.env),
    },
    limits: {
      max_steps: ROOMY.max_steps,
      action_timeout_s: episodeSeconds,
      suite_timeout_s: Math.min(verifier.timeout_sec, MOST_SECONDS),
      episode_timeout_s: episodeSeconds,
      cpus: environment.cpus,
      memory_mb: environment.memory_mb ?? environment.memory ?? ROOMY.memory_mb,
      disk_mb: environment.storage_mb ?? environment.storage ?? ROOMY.disk_mb,
      processes: ROOMY.processes,
    },
    metadata: { bug_setting: "covert", harbor: metadata },
  };
  return textFile(stringify(settings));
}

/** A task's tests/ or solution/, with its variables and working folder, as they are laid over the workspace. */
export function staged(name: "tests" | "solution", files: Tree, env: Record<string, string>, place: Place): Tree {
  const settings = [
    ...Object.entries(withDefaults(env)).map(([variable, value]) => `export ${variable}=${quoted(value)}\n`),
    ...(place.workdir === place.workspace ? [] : [`cd ${quoted(place.workdir)}\n`]),
  ];
  const tree = new Map(below(`${HARBOR_FOLDER}/${name}`, files));
  return settings.length > 0 ? tree.set(`${HARBOR_FOLDER}/settings.sh`, textFile(settings.join(""))) : tree;
}
