import { groupBy } from "../../collections.js";
import { AgentStop, type Episode } from "../../episode/agent.js";
import { renderMessages } from "../../episode/observation.js";
import type { Format, Json, ResultSlot, ToolCall, Turn } from "../../model/formats/format.js";
import type { TurnListener } from "../gateway/gateway.js";
import { describeCall } from "./tool-calls.js";

interface Made {
  call: ToolCall;
  /** What was added to its result. It goes back there in every later request, since the program never saw it. */
  added: string;
}

/**
 * Makes a program's conversation into the episode's steps. Each tool call of the model is one, taken when its result
 * comes back, and the advice that it sets off is added to that result.
 */
export class Steps implements TurnListener {
  callsMade = 0;
  lastText = "";
  /** By the id that the server gave. Some give every call the same. */
  readonly #made = new Map<string, Made[]>();
  readonly #unanswered = new Set<Made>();
  /** Waits for a result that can hold text. */
  #undelivered: string[] = [];

  constructor(private readonly episode: Episode) {}

  onReply({ text, calls }: Turn): void {
    this.episode.record({ message: text });
    this.lastText = text;
    for (const call of calls) {
      const made = { call, added: "" };
      this.#made.set(call.givenId, [...(this.#made.get(call.givenId) ?? []), made]);
      this.#unanswered.add(made);
      this.callsMade++;
    }
  }

  async onRequest(format: Format, body: Json): Promise<void> {
    const results = this.#pair(format.resultsIn(body));
    const fresh = [...this.#unanswered].filter((made) => results.has(made));
    for (const [at, made] of fresh.entries()) await this.#take(made, results.get(made), at === 0);
    // Calls count whether or not the program shows their results.
    if (this.callsMade >= this.episode.first.steps_left) await this.finish();
    for (const [{ added }, result] of results) if (added) result.append?.(added);
  }

  /** Takes a step for each call whose result never came. */
  async finish(): Promise<void> {
    for (const [at, made] of [...this.#unanswered].entries()) await this.#take(made, undefined, at === 0);
  }

  /** The calls of a turn have all run before any result is seen, so what they changed goes with the `first`. */
  async #take(made: Made, result: ResultSlot | undefined, first: boolean): Promise<void> {
    const { inside } = this.episode;
    this.#unanswered.delete(made);
    const call = describeCall(made.call, result);
    const { observation, notices } = await inside.report(call, { look: first, advise: result !== undefined });
    if (observation.done) throw new AgentStop("step_limit", "");
    this.#undelivered.push(...notices.map((notice) => `[${notice}]`), ...renderMessages(observation.messages));
    if (result?.append) made.added = this.#undelivered.splice(0).join("\n\n");
  }

  /**
   * A program drops old turns to save room, so results with one id are paired with their calls from the newest back.
   * An id that the server never gave is one that the program made up for a call that had none.
   */
  #pair(results: readonly ResultSlot[]): Map<Made, ResultSlot> {
    const pairs = new Map<Made, ResultSlot>();
    for (const [id, same] of groupBy(results, ({ callId }) => (this.#made.has(callId) ? callId : ""))) {
      const calls = this.#made.get(id)?.toReversed() ?? [];
      for (const [at, result] of same.toReversed().slice(0, calls.length).entries())
        pairs.set(calls[at] as Made, result);
    }
    return pairs;
  }
}
