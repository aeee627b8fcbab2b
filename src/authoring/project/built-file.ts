import { InfrastructureError } from "../../errors.js";
import { retry } from "../../retry.js";
import { baseImage, withFrom } from "../../sandbox/base-image.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import type { Tree } from "../../tree/tree.js";

/** It waits to be asked and to be removed, since a cluster attaches only to a container that is running. */
const PRINT_FILE = `read -r line; cat "$0" && printf '\\000' && read -r line`;

/**
 * Builds a Dockerfile on an image, and reads a text file that the build wrote. A build is the only thing here that has
 * a network. Throws a `TaskError` if it fails.
 */
export function readBuiltFile(pool: SandboxPool, from: string, context: Tree, path: string): Promise<string> {
  const { images } = pool.backend;
  return retry(async () => {
    const base = await baseImage(images, from);
    const image = await images.build({ kind: "resolution", context: withFrom(context), base });
    const command = ["/bin/sh", "-c", PRINT_FILE, path];
    const limits = { memoryMb: 128, cpus: 1, processes: 32 };
    const container = await pool.startContainer({ image, command, env: {}, scratch: {}, ...limits });
    try {
      container.write(Buffer.from("\n"));
      const chunks: Buffer[] = [];
      for await (const chunk of container.stdout) {
        chunks.push(chunk);
        if (chunk.at(-1) === 0) return Buffer.concat(chunks).subarray(0, -1).toString();
      }
      throw new InfrastructureError(`could not read ${path} from ${image.reference}: ${container.stderr()}`);
    } finally {
      await container.remove();
    }
  }, pool.signal);
}
