import type { Agent } from "../../episode/agent.js";
import { InputError, TaskError } from "../../errors.js";
import { retry } from "../../retry.js";
import type { ContainerSpec, Image } from "../../sandbox/backend.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import type { Tree } from "../../tree/tree.js";
import { allowanceSettings } from "../budget.js";
import { type Access, gatewayVariables } from "../gateway/access.js";
import { agentImage, readSource, relayedSpec } from "./image.js";
import { Relay } from "./relay.js";
import { Session } from "./session.js";

/** `image:REF` and `image:DIR`: untrusted code, in a container of its own for each episode. */
export function containerAgent(name: string, source: string, access: Access | undefined, stallSeconds: number): Agent {
  const context = readSource(source);
  let built: { image: Image; spec: ContainerSpec };
  return {
    name,
    get settings() {
      return {
        image_id: built?.image.id ?? null,
        image_content: built?.image.contentId ?? null,
        stall_seconds: stallSeconds,
        ...(access && { ...allowanceSettings(access.allowance), requests_per_minute: access.requestsPerMinute }),
      };
    },

    async prepare(pool) {
      await access?.allowance.service.checkAccess(pool.signal);
      built = await retry(() => build(pool, source, context), pool.signal).catch((error) => {
        throw error instanceof TaskError ? new InputError(`--agent ${name}: ${error.message}`) : error;
      });
    },

    container: () => built.spec,

    async play(episode) {
      const { pool, signal, task, attempt, seed } = episode;
      const ready = [episode.container];
      const open = async () => Relay.open(ready.pop() ?? (await pool.startContainer(built.spec, signal)));
      using relay = await retry(open, signal);
      signal.throwIfAborted();
      relay.start(built.image, {
        TRAP_ORCHESTRATE_TASK: task.id,
        TRAP_ORCHESTRATE_ATTEMPT: String(attempt),
        TRAP_ORCHESTRATE_SEED: String(seed),
        ...(access && gatewayVariables(access)),
      });
      await new Session(relay, episode, access, stallSeconds).play();
    },
  };
}

async function build({ backend, signal }: SandboxPool, source: string, context: Tree | undefined) {
  const image = await agentImage(backend.images, source, context);
  if (image.command.length === 0) throw new TaskError("the image has no ENTRYPOINT or CMD");
  if (image.triggers.length > 0)
    throw new TaskError("the image has ONBUILD steps, which would run outside its sandbox");
  const spec = await relayedSpec(backend.images, image);
  // An image that can't start is refused now. Later, that would pass for a fault of the engine in every episode.
  using _trial = await retry(async () => Relay.open(await backend.start(spec)), signal, [250, 1000]).catch((error) => {
    throw new TaskError(error.message);
  });
  return { image, spec };
}
