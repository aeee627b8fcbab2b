import { AgentStop, type Episode } from "../../episode/agent.js";
import { InfrastructureError, InputError, TaskError } from "../../errors.js";
import { Model } from "../../model/model.js";
import { holdsUnparsedCall, NO_TOOL_PARSER } from "../../model/two-turns.js";
import { abortable } from "../../retry.js";
import { LOGS, type Reply, type Sandbox, SandboxDied } from "../../sandbox/sandbox.js";
import { type Access, gatewayVariables, PORT } from "../gateway/access.js";
import { Gateway } from "../gateway/gateway.js";
import { checkTwoTurns } from "../model/ask.js";
import { PROGRAM_FOLDER, type Program } from "./program.js";
import { promptFor } from "./prompt.js";
import { Steps } from "./steps.js";

const PROMPT_FILE = `${LOGS}/prompt.md`;
/** The episode's own clock ends the program. */
const NEVER_SECONDS = 2_000_000;
const OUTPUT_SHOWN = 3000;

/** One episode of a program in the sandbox: starts it, serves its requests, and finds out why it ended. */
export class ProgramRun {
  readonly #over = new AbortController();
  readonly #signal: AbortSignal;
  readonly #sandbox: Pick<Sandbox, "send">;
  readonly #steps: Steps;
  readonly #gateway: Gateway;
  #answering: Promise<void> = Promise.resolve();

  constructor(
    private readonly program: Program,
    private readonly access: Access,
    private readonly episode: Episode,
    private readonly stallSeconds: number,
  ) {
    this.#signal = AbortSignal.any([this.#over.signal, episode.signal]);
    this.#sandbox = episode.inside.takeOver(program.own_files);
    this.#steps = new Steps(episode);
    this.#gateway = new Gateway(
      access,
      episode,
      (response, text = "") => void this.#sandbox.send({ op: "respond", response, text }).catch(this.#abort),
      this.#signal,
      this.#steps,
    );
  }

  async play(): Promise<void> {
    try {
      const ending = await abortable(this.#run(), this.#signal);
      // A program may have given up on a request only because the service is down.
      await abortable(this.#answering, this.#signal);
      await this.#steps.finish();
      throw await this.#explain(ending);
    } catch (error) {
      throw this.#assignBlame(error instanceof SandboxDied ? new AgentStop("sandbox_died", error.message) : error);
    } finally {
      this.#abort(new AgentStop("agent_exited", "the episode is over"));
      await this.#answering;
    }
  }

  readonly #abort = (cause: unknown): void => this.#over.abort(cause);

  async #run(): Promise<Reply> {
    const { program, episode, access } = this;
    const text = promptFor(episode.task, episode.first);
    for (const request of [
      { op: "save", path: PROMPT_FILE, text },
      { op: "listen", ...PORT },
    ] as const) {
      const { exitCode, output } = await this.#sandbox.send(request);
      if (exitCode !== 0) throw new TaskError(`the sandbox could not be made ready for the agent: ${output}`);
    }
    this.#serve().catch(this.#abort);
    const env = {
      ...program.env,
      ...gatewayVariables(access),
      // A task's image may name a proxy.
      NO_PROXY: "127.0.0.1",
      no_proxy: "127.0.0.1",
      TRAP_ORCHESTRATE_AGENT: PROGRAM_FOLDER,
      TRAP_ORCHESTRATE_PROMPT: PROMPT_FILE,
      TRAP_ORCHESTRATE_SEED: String(episode.seed),
    };
    const command = `exec <${PROMPT_FILE}\n${program.command}`;
    return this.#sandbox.send({ op: "run", command, env, timeoutS: NEVER_SECONDS });
  }

  async #serve(): Promise<void> {
    const stalled = new AgentStop("agent_stalled", `the agent sent its model no request for ${this.stallSeconds} s`);
    for (;;) {
      const stall = setTimeout(() => this.#abort(stalled), this.stallSeconds * 1000);
      const accepted = abortable(this.#sandbox.send({ op: "accept" }), this.#signal);
      const { http, data } = await accepted.finally(() => clearTimeout(stall));
      if (!http) throw new AgentStop("agent_crashed", "the agent brought down its way to the model");
      this.#answering = this.#gateway.answer({ ...http, body: data }).catch(this.#abort);
      await this.#answering;
    }
  }

  /** Why a program that has ended by itself did so. */
  async #explain({ exitCode, limit, output }: Reply): Promise<Error> {
    const { episode, access } = this;
    const { lastFailure } = this.#gateway;
    if (lastFailure instanceof AgentStop && lastFailure.reason === "model_refused" && access.wellKnown)
      await checkTwoTurns(new Model(access.allowance.service), episode);
    if (lastFailure) return lastFailure;
    if (this.#steps.callsMade === 0 && access.wellKnown && holdsUnparsedCall(this.#steps.lastText))
      return new InputError(`${access.allowance.service.endpoint.spec}: ${NO_TOOL_PARSER}`);
    const said = output.slice(-OUTPUT_SHOWN).trim();
    if (exitCode !== 0) {
      const how = limit ? `was ended at the limit on ${limit}` : `ended with exit code ${exitCode}`;
      return new AgentStop("agent_crashed", `the agent ${how}\n${said}`.trim());
    }
    if (this.#steps.callsMade > 0) return new AgentStop("submitted", "");
    return new AgentStop("agent_exited", `the agent ended without calling a tool\n${said}`.trim());
  }

  /** Until its model has answered once, nothing that a well-known program does is the model's doing. */
  #assignBlame(error: unknown): unknown {
    if (!(error instanceof AgentStop) || !this.access.wellKnown || this.#gateway.hasAnswered) return error;
    return new InfrastructureError(`the agent never got an answer from its model: ${error.message}`);
  }
}
