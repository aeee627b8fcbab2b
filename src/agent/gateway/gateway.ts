import { AgentStop, type Episode } from "../../episode/agent.js";
import { InfrastructureError, InputError } from "../../errors.js";
import { describeFailure, RequestRejected } from "../../model/failure.js";
import { chat } from "../../model/formats/chat.js";
import type { Format, Json, Turn } from "../../model/formats/format.js";
import { messages } from "../../model/formats/messages.js";
import { responses } from "../../model/formats/responses.js";
import type { Reply, Route } from "../../model/http.js";
import { type Call, pause } from "../../model/service.js";
import type { PortRequest, PortResponse } from "../../sandbox/port.js";
import { Budget } from "../budget.js";
import type { Access } from "./access.js";
import { Meter } from "./meter.js";
import { type Admitted, admit } from "./policy/admit.js";

/** Requests that fail cost no tokens, so no budget would end a flood of them. */
const MOST_FAILURES = 100;
const COUNT_TOKENS = `${messages.path}/count_tokens`;

/** Follows an agent's conversation with its model. */
export interface TurnListener {
  /** It may add to the request. What it throws ends the episode. */
  onRequest(format: Format, body: Json): Promise<void>;
  onReply(turn: Turn): void;
}

/** One episode's way to its model. It takes one request at a time. */
export class Gateway {
  /** Whether the model has answered a request in full. */
  hasAnswered = false;
  /** What is to blame if the agent gives up now. Undefined if its last request went well. */
  lastFailure: AgentStop | InfrastructureError | undefined;
  readonly #model: (Access & { budget: Budget }) | undefined;
  readonly #echoed = new Set<string>();
  #failures = 0;
  #nextTurn = 0;

  constructor(
    access: Access | undefined,
    private readonly episode: Episode,
    private readonly respond: (part: PortResponse, text?: string) => void,
    private readonly signal: AbortSignal,
    private readonly listener?: TurnListener,
  ) {
    this.#model = access && { ...access, budget: new Budget(access.allowance, episode) };
  }

  /** Answers one request. Whatever the agent brought on itself is its answer; what is thrown ends the episode. */
  async answer({ method, path: target, headers, body }: PortRequest): Promise<void> {
    if (!this.#model) return this.#refuse(404, "this run gives agents no model: it has no --agent-model");
    const { allowance, budget, requestsPerMinute } = this.#model;
    const { endpoint } = allowance.service;
    const formats = endpoint.format === messages ? [messages] : [chat, responses];
    const path = target.replace(/^\/v1|\?.*/g, "");
    const format = formats.find((each) => each.path === path || (each === messages && path === COUNT_TOKENS));
    const allowed = `only POST ${formats.map((each) => `/v1${each.path}`).join(" or ")} is allowed`;
    // Clients ask for a list of models, say, and do without it.
    if (method !== "POST") return this.#fail(404, errorBody(404, allowed));
    if (!format) return this.#refuse(404, allowed);
    let request: Admitted;
    try {
      request = admit(format, endpoint.model, body.toString(), this.#echoed);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return this.#refuse(400, error.message);
    }
    if (path !== COUNT_TOKENS) await this.listener?.onRequest(format, request.body);
    budget.check();
    await pause(Math.max(this.#nextTurn - performance.now(), 0), this.signal);
    this.#nextTurn = performance.now() + 60_000 / requestsPerMinute;

    const route = { path: path + (format === messages && target.endsWith("?beta=true") ? "?beta=true" : ""), headers };
    if (path !== COUNT_TOKENS) return this.#generate(this.#model, request, route);
    const { status, text } = await allowance.service.sendOnce(request.body, route, this.signal);
    this.#send(status === 200 || status >= 400 ? status : 502, text);
  }

  async #generate({ allowance, budget, wellKnown }: Access & { budget: Budget }, request: Admitted, route: Route) {
    const { service, price } = allowance;
    const { signal } = this;
    // For a stranger's program no outage is reported while it is only suspected: it could time one for its last second.
    const call: Call = wellKnown ? { signal, onOutage: this.episode.outage } : { signal, untrusted: true };
    const reply = await service.send({ ...request, ...route }, call).catch((error) => {
      if (!(error instanceof RequestRejected)) throw error;
      this.lastFailure = new AgentStop(error.fault === "too_long" ? "context_limit" : "model_refused", error.message);
      return error.reply;
    });
    if (reply.status >= 400) return this.#fail(reply.status, reply.text);
    if (reply.status !== 200) return this.#fail(502, errorBody(502, describeFailure(reply)));

    const meter = new Meter(request);
    const whole = await this.#pass(reply, meter);
    budget.charge(meter.usage(price));
    signal.throwIfAborted();
    const turn = meter.turn();
    for (const field of Object.keys(turn.items[0] ?? {})) this.#echoed.add(field);
    this.listener?.onReply(turn);
    this.hasAnswered ||= meter.complete;
    this.lastFailure = failureOf(turn, meter.complete, wellKnown);
    // Part of a stream can't be taken back, so it is for the agent to try again, unless the service is down.
    if (!meter.complete) await service.check(call);
    call.onOutage?.(undefined);
    this.respond({ part: "end", whole });
  }

  /** Reads to the end even if the agent has hung up, since a stream's usage comes last. False if it was cut. */
  async #pass({ text, events }: Reply, meter: Meter): Promise<boolean> {
    this.respond({ part: "head", status: 200, contentType: events ? "text/event-stream" : "application/json" });
    try {
      if (!events) {
        meter.whole(text);
        this.respond({ part: "data" }, text);
      } else for await (const piece of events) this.respond({ part: "data" }, meter.lines(piece));
      return true;
    } catch {
      return false;
    }
  }

  #refuse(status: number, cause: string): void {
    this.lastFailure = new AgentStop("request_refused", `the gateway refused the agent's request: ${cause}`);
    this.#fail(status, errorBody(status, cause));
  }

  #fail(status: number, text: string): void {
    if (++this.#failures > MOST_FAILURES) {
      throw new AgentStop("agent_flooded", `more than ${MOST_FAILURES} of its requests to the model were refused`);
    }
    this.#send(status, text);
  }

  #send(status: number, text: string): void {
    this.respond({ part: "head", status, contentType: "application/json" });
    this.respond({ part: "data" }, text);
    this.respond({ part: "end", whole: true });
  }
}

/** A reply that came with status 200 may still be a reason to give up. */
function failureOf({ ending, text }: Turn, complete: boolean, wellKnown = false): Gateway["lastFailure"] {
  if (ending === "full") return new AgentStop("context_limit", "the model's context window is full");
  if (ending === "refused") return new AgentStop("model_refused", text || "the model declined to answer");
  if (complete && ending !== "error") return undefined;
  const cause = "the model's service broke off its reply";
  return wellKnown ? new InfrastructureError(cause) : new AgentStop("model_refused", cause);
}

/** In a shape that the clients of every provider read. */
function errorBody(status: number, message: string): string {
  const type = status < 500 ? "invalid_request_error" : "api_error";
  return JSON.stringify({ type: "error", error: { type, message: `gateway: ${message}` } });
}
