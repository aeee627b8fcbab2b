import type { Agent } from "../../episode/agent.js";
import { InputError, TaskError } from "../../errors.js";
import { retry } from "../../retry.js";
import type { Image } from "../../sandbox/backend.js";
import { sha256 } from "../../tree/hash.js";
import { allowanceSettings } from "../budget.js";
import type { Access } from "../gateway/access.js";
import { installProgram, PROGRAM_FOLDER, type Program } from "./program.js";
import { promptFor } from "./prompt.js";
import { ProgramRun } from "./run.js";

/** A program that runs in the episode's sandbox, with tools of its own, and reaches its model through the gateway. */
export function insideAgent(name: string, program: Program, access: Access, stallSeconds: number): Agent {
  const { service } = access.allowance;
  const { providers, version, memory_mb: memoryMb, processes, command, env, own_files } = program;
  if (providers && !providers.includes(service.endpoint.provider)) {
    const spoken = providers.map((provider) => `${provider}:MODEL`).join(" or ");
    throw new InputError(`--agent ${name}: can't use ${service.endpoint.spec}; it needs ${spoken}`);
  }
  let image: Image;
  return {
    name,
    get settings() {
      return {
        version,
        // An image's id differs from one machine to the next, and its tag from one base image to the next.
        program: sha256(JSON.stringify([program.install, command, env, memoryMb, processes, own_files])).slice(0, 16),
        stall_seconds: stallSeconds,
        ...allowanceSettings(access.allowance),
        requests_per_minute: access.requestsPerMinute,
      };
    },

    async prepare(pool) {
      await service.checkAccess(pool.signal);
      image = await retry(() => installProgram(pool.backend.images, program), pool.signal).catch((error) => {
        throw error instanceof TaskError ? new InputError(`--agent ${name}: ${error.message}`) : error;
      });
    },

    inside: {
      addition: () => ({ image, path: PROGRAM_FOLDER, memoryMb, processes }),
      prompt: promptFor,
    },

    play: (episode) => new ProgramRun(program, access, episode, stallSeconds).play(),
  };
}
