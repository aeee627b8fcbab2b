import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { packagePath } from "../../src/package.js";
import { FROM_BASE } from "../../src/sandbox/base-image.js";
import { DockerImages } from "../../src/sandbox/docker/images.js";
import { condaImage } from "../support/conda.js";
import { withEngine } from "../support/engine.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { treeOf } from "../support/tasks.js";

const HARBOR = "harbor==0.26.*";
/** Later releases build only with BuildKit, which the engine of scripts/engine.sh lacks. */
const COMPOSE = "docker-compose=2.26.1";

/** The engine may have no bridge, so builds use the host's network. The container gets none. */
const NETWORKS = "services:\n  main:\n    network_mode: none\n    init: true\n    build:\n      network: host\n";

const made: string[] = [];

export interface Trial {
  reward: number | undefined;
  /** The verifier's output, or Harbor's error. */
  log: string;
}

/** Runs Harbor itself, in an empty network namespace, and gives each task's trial by the task's name. */
export async function runHarbor(tasks: string, agent: "oracle" | "nop"): Promise<Record<string, Trial>> {
  const bin = await installHarbor();
  const home = writeFiles(scratch(), { "networks.yaml": NETWORKS });
  mkdirSync(join(home, ".docker/cli-plugins"), { recursive: true });
  symlinkSync(join(bin, "docker-compose"), join(home, ".docker/cli-plugins/docker-compose"));
  const flags = ["--path", tasks, "--agent", agent, "--jobs-dir", home, "--job-name", "job", "--n-concurrent", "1"];
  // Harbor would otherwise delete each image at once, and with it the layers that the next trial shares.
  const more = ["--extra-docker-compose", join(home, "networks.yaml"), "--no-delete", "--quiet"];
  const env = { HOME: home, HARBOR_TELEMETRY: "0", DOCKER_BUILDKIT: "0", LITELLM_LOCAL_MODEL_COST_MAP: "True" };
  await execa("unshare", ["--net", join(bin, "harbor"), "run", ...flags, ...more], { env, cwd: home });

  const dirs = readdirSync(join(home, "job"), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  made.push(...dirs.map(({ name }) => `${name.toLowerCase()}__env-main`));
  return Object.fromEntries(
    dirs.map(({ name }) => {
      const read = (path: string) => readFileSync(join(home, "job", name, path), "utf8");
      const { task_name, verifier_result, exception_info } = JSON.parse(read("result.json"));
      const log = exception_info?.exception_message ?? read("verifier/test-stdout.txt");
      return [task_name, { reward: verifier_result?.rewards.reward, log }];
    }),
  );
}

export async function removeTrialImages(): Promise<void> {
  if (made.length > 0) await execa("docker", ["rmi", ...made.splice(0)], { reject: false });
}

/** A local image in place of Docker Hub's `node`. Its npm trusts what the system does, such as a proxy. */
export async function nodeImage(): Promise<string> {
  const reference = await condaImage(["nodejs=22"], { base: "debian", onPath: true });
  return withEngine(async (engine) => {
    const images = new DockerImages(engine, new AbortController().signal);
    const context = treeOf({ Dockerfile: `${FROM_BASE}ENV NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt\n` });
    return (await images.build({ kind: "conda", context, base: await images.find(reference) })).reference;
  });
}

async function installHarbor(): Promise<string> {
  const prefix = packagePath(".cache/harbor-0.26");
  if (!existsSync(join(prefix, "ready"))) {
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(dirname(prefix), { recursive: true });
    const packages = ["python=3.12", "pip", COMPOSE];
    await execa("micromamba", [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      "--channel",
      "conda-forge",
      ...packages,
    ]);
    await execa(join(prefix, "bin/python"), ["-m", "pip", "install", "--quiet", "--no-compile", HARBOR]);
    writeFileSync(join(prefix, "ready"), "");
  }
  return join(prefix, "bin");
}
