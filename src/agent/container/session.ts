import { constants } from "node:os";
import { AgentStop, type Episode } from "../../episode/agent.js";
import { abortable } from "../../retry.js";
import type { Access } from "../gateway/access.js";
import { Gateway } from "../gateway/gateway.js";
import { converse } from "../json-lines.js";
import type { Message, Relay } from "./relay.js";

/** The longest that a timer takes. The session keeps a clock of its own, which stands while the model works. */
const NEVER_SECONDS = 2_000_000;

type Output = Exclude<Message, { type: "request" }>;

/** One episode with a running agent: its actions go to the episode, and its requests to the gateway. */
export class Session {
  readonly #over = new AbortController();
  readonly #signal: AbortSignal;
  readonly #gateway: Gateway;
  #deliver: ((message: Output) => void) | undefined;
  #exit: Extract<Message, { type: "exit" }> | undefined;
  #answering: Promise<void> | undefined;
  #stepping = false;
  #stall: NodeJS.Timeout | undefined;

  constructor(
    private readonly relay: Relay,
    private readonly episode: Episode,
    access: Access | undefined,
    private readonly stallSeconds: number,
  ) {
    this.#signal = AbortSignal.any([this.#over.signal, episode.signal]);
    this.#gateway = new Gateway(access, episode, (part, text) => relay.send(part, text), this.#signal);
  }

  async play(): Promise<void> {
    this.#listen().catch((error) => this.#over.abort(error));
    const episode = { ...this.episode, signal: this.#signal, step: this.#step };
    const peer = { output: this.#output(), write: (line: string) => this.relay.send({ op: "input" }, line) };
    try {
      this.#resetClock();
      if (await converse(episode, peer, NEVER_SECONDS)) return;
      // An agent may have given up on a request only because the service is down.
      await abortable(Promise.resolve(this.#answering), this.#signal);
      if (this.#exit?.code) throw crash(this.#exit.code, this.#exit.body.toString());
    } finally {
      this.#over.abort(new AgentStop("agent_exited", "the episode is over"));
      this.#resetClock();
      await this.#answering;
    }
  }

  readonly #step: Episode["step"] = async (action) => {
    this.#signal.throwIfAborted();
    this.#stepping = true;
    this.#resetClock();
    const observation = await this.episode.step(action);
    this.#stepping = false;
    this.#resetClock();
    return observation;
  };

  async *#output(): AsyncGenerator<Buffer> {
    for (;;) {
      const message = await new Promise<Output>((resolve) => {
        this.#deliver = resolve;
        this.relay.send({ op: "read" });
      });
      if (message.type === "exit") {
        this.#exit = message;
        return;
      }
      yield message.body;
    }
  }

  async #listen(): Promise<void> {
    while (!this.#signal.aborted) {
      const message = await this.relay.next();
      const deliver = this.#deliver;
      if (message.type !== "request" && deliver) {
        this.#deliver = undefined;
        deliver(message);
      } else if (message.type === "request" && !this.#answering) {
        this.#answering = this.#gateway
          .answer(message)
          .catch((error) => this.#over.abort(error))
          .finally(() => {
            this.#answering = undefined;
            this.#resetClock();
          });
        this.#resetClock();
      } else throw new AgentStop("agent_crashed", "the agent's container spoke out of turn");
    }
  }

  /** The agent stalls only while it waits for neither the episode nor the model. */
  #resetClock(): void {
    clearTimeout(this.#stall);
    if (this.#stepping || this.#answering || this.#signal.aborted) return;
    const stalled = new AgentStop("agent_stalled", `the agent sent no action or request for ${this.stallSeconds} s`);
    this.#stall = setTimeout(() => this.#over.abort(stalled), this.stallSeconds * 1000);
  }
}

function crash(code: number, stderr: string): AgentStop {
  const [signal] = Object.entries(constants.signals).find(([, number]) => number === -code) ?? [];
  return new AgentStop("agent_crashed", `the agent ended with ${signal ?? `exit code ${code}`}\n${stderr}`.trim());
}
