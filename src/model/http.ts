import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { messageOf } from "../errors.js";
import { formatBytes, MB } from "../limits.js";
import { VERSION } from "../package.js";
import { type Endpoint, redactAnswer, redactError } from "./endpoint.js";

const REPLY_BYTES = 64 * MB;
/** A reply that isn't streamed is silent for as long as the model thinks. */
const SILENCE_MS = 600_000;

/** A service's answer. No secret is left in any part of it. */
export interface Reply {
  /** 0 if no whole answer came. `text` then says why. */
  status: number;
  text: string;
  /** In place of `text`, for a stream of events: pieces that end at a line's end. Throws if the stream is cut. */
  events?: AsyncIterable<string>;
  retryAfterMs?: number | undefined;
}

export interface Route {
  /** Below the API's address. It may have a query. */
  path: string;
  headers?: Readonly<Record<string, string>> | undefined;
}

/** One POST. It follows no redirect and, unlike `fetch`, waits longer than five minutes for a slow model. */
export async function post(endpoint: Endpoint, route: Route, body: string, signal?: AbortSignal): Promise<Reply> {
  try {
    const response = await open(endpoint, route, body, signal);
    const status = response.statusCode ?? 0;
    const pieces = wholeLines(response, (text) => (status === 200 ? redactAnswer : redactError)(endpoint, text));
    if (status === 200 && response.headers["content-type"]?.startsWith("text/event-stream")) {
      return { status, text: "", events: pieces };
    }
    let text = "";
    for await (const piece of pieces) text += piece;
    return { status, text, retryAfterMs: retryAfter(response) };
  } catch (error) {
    signal?.throwIfAborted();
    // A host with several addresses fails with one error for each, and no message of its own.
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    return { status: 0, text: redactError(endpoint, messageOf(cause)) };
  }
}

function open(endpoint: Endpoint, route: Route, body: string, signal?: AbortSignal): Promise<IncomingMessage> {
  const url = new URL(endpoint.baseUrl + route.path);
  url.search = [endpoint.query, url.search].flatMap((query) => query.slice(1) || []).join("&");
  const own = { "content-type": "application/json", "user-agent": `trap-orchestrate/${VERSION}` };
  const headers = { ...route.headers, ...own, ...endpoint.headers };
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers, signal, timeout: SILENCE_MS, agent: proxyAgentFor(url) };
    const request = (url.protocol === "https:" ? https : http).request(url, options, resolve);
    request.on("timeout", () => request.destroy(new Error(`it was silent for ${SILENCE_MS / 1000} s`)));
    request.on("error", reject).end(body);
  });
}

/** By HTTPS_PROXY, HTTP_PROXY and NO_PROXY. A proxy's loopback is not this machine's, so that is reached directly. */
function proxyAgentFor(url: URL): http.Agent | undefined {
  const proxy = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname) ? "" : getProxyForUrl(url.href);
  if (!proxy) return undefined;
  return url.protocol === "https:" ? new HttpsProxyAgent(proxy) : new HttpProxyAgent(proxy);
}

/** Whole lines, so that no secret is split between two pieces. */
async function* wholeLines(response: IncomingMessage, clean: (text: string) => string): AsyncGenerator<string> {
  let [pending, size] = ["", 0];
  for await (const chunk of response.setEncoding("utf8") as AsyncIterable<string>) {
    size += chunk.length;
    if (size > REPLY_BYTES) throw new Error(`its reply is past the limit of ${formatBytes(REPLY_BYTES)}`);
    const end = chunk.lastIndexOf("\n") + 1;
    if (end > 0) yield clean(pending + chunk.slice(0, end));
    pending = end > 0 ? chunk.slice(end) : pending + chunk;
  }
  if (pending) yield clean(pending);
}

function retryAfter({ headers }: IncomingMessage): number | undefined {
  const after = headers["retry-after"];
  const waits = [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after ?? "") - Date.now()];
  return waits.find(Number.isFinite);
}
