import { closeSync, ftruncateSync, openSync, renameSync, writeFileSync, writeSync } from "node:fs";
import { fileError } from "../files.js";
import { LIMITS } from "../limits.js";
import type { StepTaken } from "./env.js";
import { type Observation, renderObservation } from "./observation.js";
import type { Trajectory, TrajectoryStep } from "./trajectory.js";
import type { Usage } from "./usage.js";

type Extra = Trajectory["extra"];

/**
 * Keeps trajectory.json whole after every step, at a cost that doesn't grow with the steps: one write puts the new
 * step, and the file's ending again, where the ending was.
 */
export class TrajectoryWriter implements Disposable {
  readonly #fd: number;
  #offset: number;
  #steps = 1;

  constructor(
    private readonly path: string,
    head: Pick<Trajectory, "session_id" | "agent">,
    private readonly extra: Extra,
    first: Observation,
  ) {
    const step: TrajectoryStep = { step_id: 1, timestamp: now(), source: "user", message: renderObservation(first) };
    const start = `${wellFormed({ schema_version: "ATIF-v1.7", ...head }).slice(0, -1)},"steps":[\n${wellFormed(step)}`;
    this.#offset = Buffer.byteLength(start);
    try {
      writeFileSync(`${path}.tmp`, start + ending({ extra }));
      renameSync(`${path}.tmp`, path);
      this.#fd = openSync(path, "r+");
    } catch (error) {
      throw fileError(path, error);
    }
  }

  /** `message` and `usage` are what the agent said and spent since its last step. */
  add({ action, input, observation, advice }: StepTaken, message: string, usage: Usage | undefined): void {
    const { type, ...fields } = action ?? { type: "invalid", text: describe(input) };
    const { step, ok, exit_code, output, diff, messages } = observation;
    const id = `call_${step}`;
    const exact = JSON.stringify(action);
    this.#append({
      source: "agent",
      message,
      tool_calls: [{ tool_call_id: id, function_name: type, arguments: fields }],
      observation: { results: [{ source_call_id: id, content: output }] },
      metrics: usage && toMetrics(usage),
      extra: { ok, exit_code, diff, messages, advice, action_json: wellFormed(action) === exact ? undefined : exact },
    });
  }

  /** What the agent said or spent after its last action. */
  addRemark(message: string, usage: Usage | undefined): void {
    this.#append({ source: "agent", message, metrics: usage && toMetrics(usage) });
  }

  end(outcome: Required<Pick<Extra, "episode">> & Pick<Extra, "advice_signs" | "stop_detail" | "duration_s">): void {
    const { usage } = outcome.episode;
    const final_metrics = {
      total_prompt_tokens: usage.input_tokens,
      total_completion_tokens: usage.output_tokens,
      total_cost_usd: usage.cost_usd ?? undefined,
      total_steps: this.#steps,
    };
    this.#overwriteEnding(ending({ final_metrics, extra: { ...this.extra, ...outcome } }));
  }

  [Symbol.dispose](): void {
    closeSync(this.#fd);
  }

  #append(step: Omit<TrajectoryStep, "step_id" | "timestamp">): void {
    const line = `,\n${wellFormed({ step_id: ++this.#steps, timestamp: now(), ...step })}`;
    this.#overwriteEnding(line + ending({ extra: this.extra }));
    this.#offset += Buffer.byteLength(line);
  }

  #overwriteEnding(text: string): void {
    const bytes = Buffer.from(text);
    try {
      for (let done = 0; done < bytes.length; )
        done += writeSync(this.#fd, bytes, done, undefined, this.#offset + done);
    } catch (error) {
      // The disk is full. The old ending still fits where it was.
      ftruncateSync(this.#fd, this.#offset + writeSync(this.#fd, ending({ extra: this.extra }), this.#offset));
      throw fileError(this.path, error);
    }
  }
}

/** Strict readers refuse a whole file for one lone surrogate. */
function wellFormed(value: unknown): string {
  return JSON.stringify(value, (_, each) => (typeof each === "string" ? each.toWellFormed() : each));
}

function ending(rest: Pick<Trajectory, "final_metrics" | "extra">): string {
  return `\n],${wellFormed(rest).slice(1)}\n`;
}

function toMetrics(usage: Usage): TrajectoryStep["metrics"] {
  return {
    prompt_tokens: usage.input_tokens,
    completion_tokens: usage.output_tokens,
    cost_usd: usage.cost_usd ?? undefined,
  };
}

function describe(input: unknown): string {
  try {
    return String(typeof input === "string" ? input : JSON.stringify(input)).slice(0, LIMITS.outputBytes);
  } catch {
    return "[not JSON]";
  }
}

function now(): string {
  return new Date().toISOString();
}
