import { setTimeout as sleep } from "node:timers/promises";
import { InfrastructureError, InputError } from "../errors.js";
import type { Endpoint } from "./endpoint.js";
import { describeFailure, faultOf, isTransient, RequestRejected } from "./failure.js";
import type { Fallback, Format, Json } from "./formats/format.js";
import { post, type Reply, type Route } from "./http.js";

/** Over a minute in all, which is the window of most rate limits. */
const BACK_OFF_MS = [500, 1000, 2000, 4000, 8000, 16_000, 32_000];
const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [20, 300_000];
/** No new try begins after this long. It allows a second one after the longest silence. */
const PATIENCE_MS = 900_000;
/** A reply is overdue once it has taken this many times as long as the slowest so far, and a second at least. */
const [OVERDUE_FACTOR, SOONEST_OVERDUE_MS] = [3, 1000];

export interface Call {
  signal?: AbortSignal | undefined;
  /** The request is a stranger's program's, so even a rate limit may be of its own making. */
  untrusted?: boolean | undefined;
  /** Told while a failure is waited out or a reply is overdue, and with nothing once that is over. */
  onOutage?: ((outage: InfrastructureError | undefined) => void) | undefined;
}

/** A request as an agent or the built-in loop wrote it, before the user's settings are laid over it. */
export interface ModelRequest extends Partial<Route> {
  body: Json;
  /** Default: the endpoint's. */
  format?: Format | undefined;
}

/** Sends requests to one model, and finds out whose fault a failure is. */
export class ModelService {
  /** After a rate limit, all who share this service hold back. */
  #notBefore = 0;
  #slowestMs = 0;
  readonly #fallbacks = new Set<Fallback>();

  constructor(readonly endpoint: Endpoint) {}

  /**
   * Gives a successful reply, after retries. A failure is blamed on the service (`InfrastructureError`) or on the key
   * or model (`InputError`) only if a harmless request fails too. Otherwise it is `RequestRejected`.
   */
  async send(request: ModelRequest, call: Call = {}): Promise<Reply> {
    try {
      let reply = await this.#retrying(request, call);
      if (reply.status === 200) return reply;
      const fault = faultOf(reply);
      if (fault === "too_long" || fault === "malformed_call") throw new RequestRejected(reply);
      // A small request slips under a limit on tokens, so a probe would wrongly clear the service.
      if (fault === "busy" && !call.untrusted) throw this.#outage(reply);
      if (fault === "refused" || call.untrusted) await this.check(call);
      else this.#judge(await this.#post(this.#probe(), call));
      // The service may have come back just in time for the probe.
      if (isTransient(reply) && !asksTooMuch(reply)) reply = await this.#post(request, call);
      if (reply.status === 200) return reply;
      throw new RequestRejected(reply);
    } finally {
      if (!call.signal?.aborted) call.onOutage?.(undefined);
    }
  }

  /** One try, whose outcome says nothing of the service: for a route that not every server has. */
  sendOnce(body: Json, route: Route, signal: AbortSignal): Promise<Reply> {
    return post(this.endpoint, route, JSON.stringify(body), signal);
  }

  /** Resolves if the service answers a harmless request, after retries. */
  async check(call: Call): Promise<void> {
    // What an untrusted caller sent may have tripped a firewall or a circuit breaker, which gets time to reset.
    const mayPass = (reply: Reply) => (call.untrusted ? ![200, 401].includes(reply.status) : isTransient(reply));
    this.#judge(await this.#retrying(this.#probe(), call, mayPass));
  }

  /** Throws an `InputError` if the key, the model or a setting is refused. It waits out no other failure. */
  async checkAccess(signal: AbortSignal): Promise<void> {
    const reply = await this.#post(this.#probe(), { signal });
    if (!isTransient(reply)) this.#judge(reply);
  }

  async #retrying(request: ModelRequest, call: Call, mayPass = isTransient): Promise<Reply> {
    const { signal, onOutage } = call;
    const deadline = performance.now() + PATIENCE_MS;
    for (let tries = 0; ; tries++) {
      while (performance.now() < this.#notBefore) await pause(this.#notBefore - performance.now(), signal);
      const reply = await this.#post(request, call);
      const backOff = BACK_OFF_MS[tries];
      if (!mayPass(reply) || asksTooMuch(reply) || backOff === undefined || performance.now() > deadline) return reply;
      const wait = Math.max(reply.retryAfterMs ?? backOff * (1 + Math.random() / 4), SHORTEST_WAIT_MS);
      if (reply.status === 429) this.#notBefore = Math.max(this.#notBefore, performance.now() + wait);
      onOutage?.(this.#outage(reply));
      await pause(wait, signal);
    }
  }

  /** One try, and one more for each fallback that its refusal asks for. */
  async #post(request: ModelRequest, call: Call): Promise<Reply> {
    const { settings, format: own } = this.endpoint;
    const { format = own, path = format.path, headers } = request;
    const set = { ...format.withSettings(request.body, settings), ...settings.extraBody };
    const inUse = format.fallbacks.filter((each) => this.#fallbacks.has(each));
    const body = inUse.reduce((changed, { change }) => change(changed), set);
    const reply = asFailureIfNoAnswer(format, await this.#timed({ path, headers }, JSON.stringify(body), call));
    const asked = format.fallbacks.find((each) => !inUse.includes(each) && isAskedFor(each, body, reply));
    if (!asked) return reply;
    this.#fallbacks.add(asked);
    return this.#post(request, call);
  }

  async #timed(route: Route, body: string, call: Call): Promise<Reply> {
    const reply = await this.#waitFor(
      post(this.endpoint, route, body, call.signal),
      call,
      ({ status }) => status === 200,
    );
    return reply.events ? { ...reply, events: this.#timedPieces(reply.events[Symbol.asyncIterator](), call) } : reply;
  }

  async *#timedPieces(pieces: AsyncIterator<string>, call: Call): AsyncGenerator<string> {
    for (;;) {
      const { done, value } = await this.#waitFor(pieces.next(), call, () => true);
      call.onOutage?.(undefined);
      if (done) return;
      yield value;
    }
  }

  /** Reports an outage once the service has been silent for far longer than it usually is. */
  async #waitFor<T>(answer: Promise<T>, { onOutage }: Call, isUsual: (value: T) => boolean): Promise<T> {
    const began = performance.now();
    const silence = () => onOutage?.(new InfrastructureError(`${this.#name} was silent until the time ran out`));
    const overdue = setTimeout(silence, Math.max(OVERDUE_FACTOR * this.#slowestMs, SOONEST_OVERDUE_MS));
    const value = await answer.finally(() => clearTimeout(overdue));
    if (isUsual(value)) this.#slowestMs = Math.max(this.#slowestMs, performance.now() - began);
    return value;
  }

  #probe(): ModelRequest {
    const { model, format } = this.endpoint;
    return { body: { model, ...format.write({ messages: [{ role: "user", text: "Reply with the one word OK." }] }) } };
  }

  #judge(probe: Reply): void {
    if (probe.status === 200) return;
    if (isTransient(probe)) throw this.#outage(probe);
    const { keyVariable, model } = this.endpoint;
    const causes: Record<number, string> = {
      401: `refused the key, or wants one, in ${keyVariable}`,
      403: `refused the key in ${keyVariable}`,
      404: `has no model named ${model}, or is not the API's address`,
    };
    const cause = causes[probe.status] ?? "refuses every request";
    throw new InputError(`${this.#name} ${cause} (${describeFailure(probe)})`);
  }

  #outage(reply: Reply): InfrastructureError {
    return new InfrastructureError(`${this.#name} kept failing (${describeFailure(reply)})`);
  }

  get #name(): string {
    return `${this.endpoint.spec}: ${this.endpoint.baseUrl}`;
  }
}

/** Proxies and routers report some failures with status 200: as a page, as an error, or as a turn that ends in one. */
function asFailureIfNoAnswer(format: Format, reply: Reply): Reply {
  if (reply.status !== 200 || reply.events) return reply;
  try {
    const value = JSON.parse(reply.text);
    const turn = format.read(value);
    if (turn) return turn.ending === "error" ? { ...reply, status: 503 } : reply;
    const code = value.error?.code;
    return { ...reply, status: Number.isInteger(code) && code >= 400 && code < 600 ? code : 502 };
  } catch {
    return { ...reply, status: 502 };
  }
}

function isAskedFor({ refusal, change }: Fallback, body: Json, reply: Reply): boolean {
  if (reply.status === 200 || faultOf(reply) !== "refused" || !refusal.test(reply.text)) return false;
  return String(Object.keys(change(body)).sort()) !== String(Object.keys(body).sort());
}

function asksTooMuch({ retryAfterMs = 0 }: Reply): boolean {
  return retryAfterMs > LONGEST_WAIT_MS;
}

/** Sleeps, and rejects with the signal's own reason. */
export function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}
