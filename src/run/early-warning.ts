import type { EpisodeEvent } from "../episode/events.js";
import type { StopReason } from "../episode/observation.js";
import type { Manifest } from "../store/manifest.js";
import type { RecordedEpisode } from "./recorder.js";

const EPISODES_WATCHED = 3;

const CAUSES: Partial<Record<StopReason, string>> = {
  submitted: "it submits without changing anything; a one-shot model may give no file in a form that can be read",
  step_limit: "every one of its actions is malformed",
  time_limit: "its model is too slow for the time limit",
  token_budget: "the budget of tokens is too small for its first turn",
  cost_budget: "the budget of cost is too small for its first turn",
  context_limit: "its model's context window is too small for the task",
  model_refused: "its model or the model's service refuses the request",
  request_refused: "it asks the gateway for something that is not allowed",
  agent_exited: "it calls no tool; its model or its server may not support tools",
  agent_crashed: "it crashes as it starts",
  agent_stalled: "it hangs as it starts, or doesn't flush its output",
  infrastructure_failed: "its model's service, its program or the engine is failing",
};

/** Whether an event is a step that got the agent anywhere: it read, ran or changed something. */
export function isUsefulStep(event: EpisodeEvent): boolean {
  if (event.type !== "step" || event.action?.type === "submit") return false;
  return event.observation.ok || event.observation.exit_code !== undefined;
}

/** Notices an agent whose first episodes all end without a useful step, which is a broken set-up more often than not. */
export class EarlyWarning {
  /** For each agent that is still watched: how many more such episodes it takes. */
  readonly #left: Map<string, number>;

  constructor({ agents, episodes, imported }: Manifest) {
    const count = (name: string) => Math.min(episodes.filter(({ agent }) => agent === name).length, EPISODES_WATCHED);
    const watched = agents.filter(({ control }) => !control && !imported);
    this.#left = new Map(watched.map(({ name }) => [name, count(name)]));
  }

  /** Takes each episode as it ends. It gives a warning once for an agent at most. */
  after({ record, detail, useful }: RecordedEpisode): string | undefined {
    const { agent, stop_reason } = record;
    const left = (this.#left.get(agent) ?? 0) - 1;
    if (useful || left <= 0) this.#left.delete(agent);
    else this.#left.set(agent, left);
    if (useful || left !== 0) return undefined;
    const heading = `${agent}: each of its episodes so far has ended without a useful step. Check its set-up.`;
    return `${heading}\n${likelyCause(stop_reason, detail)}`;
  }
}

export function likelyCause(stopReason: string, detail: string | undefined): string {
  const cause = CAUSES[stopReason as StopReason];
  const ending = `The episode ended with ${stopReason}${detail ? `: ${detail.slice(0, 1000)}` : "."}`;
  return cause ? `The likely cause: ${cause}.\n${ending}` : ending;
}
