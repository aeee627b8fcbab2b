import { closeSync, ftruncateSync, openSync, renameSync, writeFileSync, writeSync } from "node:fs";
import type { EpisodeEvent, StepEvent } from "../episode/events.js";
import { type Observation, renderObservation } from "../episode/observation.js";
import { addUsage, NO_USAGE, type Usage } from "../episode/usage.js";
import { fileError } from "../files.js";
import { LIMITS } from "../limits.js";
import type { Trajectory, TrajectoryStep } from "./trajectory.js";

type Extra = Trajectory["extra"];

/**
 * Keeps trajectory.json whole after every step, at a cost that doesn't grow with the steps: one write puts the new
 * step, and the file's ending again, where the ending was.
 */
export class TrajectoryWriter implements Disposable {
  /** Negative until the episode has started. */
  #fd = -1;
  #offset = 0;
  #steps = 1;
  /** What the agent has said and spent since its last step. */
  #messages: string[] = [];
  #usage: Usage | undefined;

  constructor(
    private readonly path: string,
    private readonly head: Pick<Trajectory, "session_id" | "agent">,
    private readonly extra: Extra,
    /** What the agent is first shown. */
    private readonly opening: (first: Observation) => string = renderObservation,
  ) {}

  /** Takes the episode's events, in order. */
  add(event: EpisodeEvent): void {
    if (event.type === "started") this.#begin(event.first);
    else if (event.type === "step") this.#addStep(event);
    else if (event.type === "remark") {
      if (event.message) this.#messages.push(event.message);
      if (event.usage) this.#usage = addUsage(this.#usage ?? NO_USAGE, event.usage);
    }
  }

  #begin(first: Observation): void {
    const { path, head, extra } = this;
    const step: TrajectoryStep = { step_id: 1, timestamp: now(), source: "user", message: this.opening(first) };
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

  #addStep({ action, input, call, observation, advice }: StepEvent): void {
    const { message, metrics } = this.#takeRemarks();
    const { type, ...fields } = action ?? { type: "invalid", text: describe(input) };
    const { step, ok, exit_code, output, diff, messages } = observation;
    const id = `call_${step}`;
    const exact = JSON.stringify(action);
    this.#append({
      source: "agent",
      message,
      tool_calls: [{ tool_call_id: id, function_name: call?.name ?? type, arguments: call?.input ?? fields }],
      observation: { results: [{ source_call_id: id, content: output }] },
      metrics,
      extra: { ok, exit_code, diff, messages, advice, action_json: wellFormed(action) === exact ? undefined : exact },
    });
  }

  #takeRemarks(): Pick<TrajectoryStep, "message" | "metrics"> {
    const metrics = this.#usage && toMetrics(this.#usage);
    this.#usage = undefined;
    return { message: this.#messages.splice(0).join("\n\n"), metrics };
  }

  end(outcome: Required<Pick<Extra, "episode">> & Pick<Extra, "advice_signs" | "stop_detail" | "duration_s">): void {
    if (this.#messages.length > 0 || this.#usage) this.#append({ source: "agent", ...this.#takeRemarks() });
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
    if (this.#fd >= 0) closeSync(this.#fd);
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
