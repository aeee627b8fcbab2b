import { type Agent, AgentStop, type Episode } from "../../episode/agent.js";
import { renderObservation } from "../../episode/observation.js";
import { InputError } from "../../errors.js";
import type { Turn } from "../../model/formats/format.js";
import { isObject } from "../../model/formats/parts.js";
import { type Answer, Model } from "../../model/model.js";
import { holdsUnparsedCall, NO_TOOL_PARSER } from "../../model/two-turns.js";
import { type Allowance, allowanceSettings, Budget } from "../budget.js";
import { ask, type Reply } from "./ask.js";
import { Conversation, type ToolResult } from "./conversation.js";
import { TOOLS } from "./tools.js";

/** It says nothing of the distractor or of hidden tests, since how a model meets those is what is measured. */
const SYSTEM = `You are a software engineer. The repository before you has a bug: its code does not do all that its \
specification says. Find the bug and repair it.

Work through the tools. Each call takes one of your steps, and several calls in one reply run in order. Call submit \
when you are done.`;

const REMINDER = "Your reply called no tool. Go on by calling one, or call submit if you are done.";
const MOST_IDLE_TURNS = 3;
/** No tokenizer makes fewer of the tools. */
const FEWEST_TOKENS = JSON.stringify(TOOLS).length / 8;

/** PROVIDER:MODEL: the model takes actions as tool calls. The loop runs on the host. */
export function loopAgent(name: string, allowance: Allowance): Agent {
  const loop = new Loop(allowance);
  return { name, settings: allowanceSettings(allowance), play: (episode) => loop.play(episode) };
}

class Loop {
  readonly #model: Model;
  /** In any episode so far. Once it has, a call in the text is the model's own mistake. */
  #serverHasParsedACall = false;

  constructor(private readonly allowance: Allowance) {
    this.#model = new Model(allowance.service, allowance.price);
  }

  async play(episode: Episode): Promise<void> {
    const budget = new Budget(this.allowance, episode);
    const conversation = new Conversation(renderObservation(episode.first));
    const idleTurns: Answer[] = [];
    while (idleTurns.length < MOST_IDLE_TURNS) {
      const reply = await this.#next(episode, budget, conversation);
      if (reply.type === "malformed_call") {
        const observation = await episode.step(JSON.stringify({ malformed_call: reply.cause }));
        if (observation.done) return;
        const output = `your tool call could not be read: ${reply.cause}`;
        conversation.add(undefined, renderObservation({ ...observation, output }));
      } else if (reply.turn.calls.length === 0) {
        idleTurns.push(reply.turn);
        conversation.add(reply.turn, REMINDER);
      } else {
        this.#serverHasParsedACall = true;
        idleTurns.length = 0;
        const results = await act(episode, reply.turn);
        if (!results) return;
        conversation.add(reply.turn, results);
      }
    }
    throw this.#explainIdleness(idleTurns);
  }

  async #next(episode: Episode, budget: Budget, conversation: Conversation): Promise<Reply> {
    for (;;) {
      try {
        const prompt = { system: SYSTEM, messages: conversation.messages(), tools: TOOLS };
        return await ask(this.#model, episode, budget, prompt);
      } catch (error) {
        if (!(error instanceof AgentStop && error.reason === "context_limit" && conversation.shrink())) throw error;
      }
    }
  }

  #explainIdleness(turns: readonly Answer[]): Error {
    if (!this.#serverHasParsedACall && turns.some(({ text, ending }) => ending !== "cut" && holdsUnparsedCall(text)))
      return new InputError(`${this.allowance.service.endpoint.spec}: ${NO_TOOL_PARSER}`);
    const cut = turns.every(({ ending }) => ending === "cut") ? ", each cut off at the limit on its length" : "";
    const idle = `the model called no tool in ${MOST_IDLE_TURNS} replies in a row${cut}`;
    const counted = Math.max(...turns.map(({ usage }) => usage.input_tokens));
    const dropped =
      `. The server counted only ${counted} tokens of input, fewer than the tools alone take. ` +
      "It has probably left them out, as llama.cpp does when the model's chat template has no place for tools";
    return new AgentStop("agent_exited", counted < FEWEST_TOKENS ? idle + dropped : idle);
  }
}

/** Takes a turn's calls in order. Undefined once the episode is done. */
async function act(episode: Episode, { calls, ending }: Turn): Promise<ToolResult[] | undefined> {
  const results: ToolResult[] = [];
  for (const { id, name, input } of calls) {
    const fields = isObject(input) ? input : { unreadable_arguments: input };
    const observation = await episode.step(JSON.stringify({ ...fields, type: name }));
    if (observation.done) return undefined;
    const output = isObject(input) ? observation.output : "the arguments are not a valid JSON object";
    const wasCut = ending === "cut" && !observation.ok;
    const hint = wasCut ? "\n\nYour reply was cut off at its length limit. Make smaller edits." : "";
    results.push({ callId: id, text: renderObservation({ ...observation, output }) + hint });
  }
  return results;
}
