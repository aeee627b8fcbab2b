import { InputError } from "../../errors.js";
import type { Provider } from "../../model/endpoint.js";
import { packagePath } from "../../package.js";
import { type Program, readProgram } from "./program.js";

/** Each has a folder in images/agents. One that speaks several APIs is told which, as PROVIDER:MODEL. */
const SHIPPED: Record<string, Provider | "any"> = {
  "claude-code": "anthropic",
  codex: "openai-responses",
  "mini-swe-agent": "any",
};

export const SHIPPED_SPECS = Object.entries(SHIPPED).map(
  ([name, provider]) => `${name}:${provider === "any" ? "PROVIDER:" : ""}MODEL`,
);

export function isShipped(name: string): boolean {
  return Object.hasOwn(SHIPPED, name);
}

/** `model` is what follows the agent's name. It is given back as PROVIDER:MODEL. */
export function shippedProgram(name: string, model: string, version?: string): { program: Program; model: string } {
  // A package manager would take `latest` or `2.1` for a range, and the run would not record what it had.
  if (version !== undefined && !/^\d+\.\d+\.\d/.test(version))
    throw new InputError(`${name}: version: expected an exact one, such as 1.2.3, and got ${version}`);
  const provider = SHIPPED[name];
  return {
    program: readProgram(packagePath(`images/agents/${name}`), version),
    model: provider === "any" ? model : `${provider}:${model}`,
  };
}
