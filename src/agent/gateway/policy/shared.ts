import { z } from "zod";

// What an untrusted agent may ask of a model. Only what is listed passes, because providers keep adding ways to make
// their servers search, fetch and run things, and each would be a network for the agent.

/** Fields that pass whatever they hold. */
export const plain = (...names: string[]) => Object.fromEntries(names.map((name) => [name, z.unknown().optional()]));

export const inlineUrl = z.string().startsWith("data:", "must be a data: URL, since the agent has no network");

export const textOr = <T extends z.ZodType>(part: T) =>
  z.union([z.string(), z.array(part)], "holds a part that is not allowed");

export const textPart = z.object({ type: z.literal("text"), text: z.string(), ...plain("cache_control") });

export const PROVIDER_TOOL = "names a tool that the provider would run";
