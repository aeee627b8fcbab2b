import { AgentStop, type Episode } from "../../episode/agent.js";
import { InputError } from "../../errors.js";
import { describeFailure, RequestRejected } from "../../model/failure.js";
import type { Prompt } from "../../model/formats/format.js";
import type { Answer, Model } from "../../model/model.js";
import { playTwoTurns } from "../../model/two-turns.js";
import type { Budget } from "../budget.js";

/** The model's turn, or the server's words if the model wrote a tool call that it couldn't parse. */
export type Reply = { type: "turn"; turn: Answer } | { type: "malformed_call"; cause: string };

/** One turn of a built-in agent, paid for and recorded. Throws an `AgentStop` if the model won't or can't answer. */
export async function ask(model: Model, episode: Episode, budget: Budget, prompt: Prompt): Promise<Reply> {
  budget.check();
  const call = { signal: episode.signal, onOutage: episode.outage };
  try {
    const turn = await model.generate({ ...prompt, seed: episode.seed }, call);
    budget.charge(turn.usage);
    episode.record({ message: turn.text });
    if (turn.ending === "refused") throw new AgentStop("model_refused", turn.text || "the model declined to answer");
    if (turn.ending === "full") throw new AgentStop("context_limit", "the model's context window filled as it replied");
    return { type: "turn", turn };
  } catch (error) {
    if (!(error instanceof RequestRejected)) throw error;
    if (error.fault === "malformed_call") return { type: "malformed_call", cause: describeFailure(error.reply) };
    if (error.fault === "too_long") throw new AgentStop("context_limit", error.message);
    if (prompt.tools) await checkTwoTurns(model, episode, { system: prompt.system, tools: prompt.tools });
    else await checkOneTurn(model, episode, prompt);
    throw new AgentStop("model_refused", error.message);
  }
}

/** Stops the run if the service refuses any conversation of this form, and not only the episode's. */
export async function checkTwoTurns(model: Model, episode: Episode, form?: Omit<Prompt, "messages">): Promise<void> {
  await playTwoTurns(model, { signal: episode.signal, onOutage: episode.outage }, form).catch((error) => {
    if (!(error instanceof RequestRejected)) throw error;
  });
}

async function checkOneTurn(model: Model, { signal, outage }: Episode, { system }: Prompt): Promise<void> {
  const messages = [{ role: "user" as const, text: "There is no task yet. Say OK." }];
  await model.generate({ system, messages }, { signal, onOutage: outage }).catch((error) => {
    throw error instanceof RequestRejected ? new InputError(`${model.service.endpoint.spec}: ${error.message}`) : error;
  });
}
