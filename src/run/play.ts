import { setMaxListeners } from "node:events";
import { type Agent, AgentStop, type Episode } from "../agent/agent.js";
import { RepairEnv, type RepairEnvOptions } from "../episode/env.js";
import type { Observation, StopReason } from "../episode/observation.js";
import type { EpisodeRecord } from "../episode/trajectory.js";
import { TrajectoryWriter } from "../episode/trajectory-writer.js";
import { addUsage, NO_USAGE, type Usage } from "../episode/usage.js";
import { InfrastructureError, InputError, messageOf, TaskError } from "../errors.js";
import { writeAtomically } from "../files.js";
import type { Prepared } from "../grading/evaluator.js";
import { MisledTracker, misledMeasures } from "../grading/misled.js";
import { VERSION } from "../package.js";
import type { PlannedEpisode } from "../report/manifest.js";
import { episodePath } from "../report/stored.js";
import { abortable } from "../retry.js";
import type { SandboxPool } from "../sandbox/pool.js";

/** An episode that has ended, with its patch and trajectory on disk. */
export interface Played {
  patch: Buffer;
  /** As it stands while the patch is not known to be repaired. */
  record: EpisodeRecord;
  detail: string | undefined;
}

/** Where and with what an episode is played. */
export interface Stage {
  dir: string;
  runId: string;
  planned: PlannedEpisode;
  prepared: Prepared;
  pool: SandboxPool;
  /** To be called once the episode has its sandbox, so that its grading's can be started ahead. */
  started(): void;
}

interface Stop {
  reason: StopReason;
  detail?: string;
}

/** Lets an agent play one episode. The patch is captured however that ends. */
export async function playEpisode(
  stage: Stage,
  agent: Agent,
  seed: number,
  options: RepairEnvOptions,
): Promise<Played> {
  const { dir, planned, pool } = stage;
  const { visible } = stage.prepared.rules.task;
  const tracker = new MisledTracker(visible.repo, stage.prepared.sites);
  const notes = new Notes();
  let [steps, tree] = [0, visible.repo];
  await using env = new RepairEnv(visible, {
    ...options,
    pool,
    onStep: (step) => {
      [steps, tree] = [step.observation.step, step.tree];
      trajectory.add(step, ...notes.take());
      return tracker.step(steps, tree, step.advice);
    },
  });
  const spec = agent.container?.(visible);
  const container = spec && (await pool.startBeside(visible, spec));
  using _removal = { [Symbol.dispose]: () => container?.remove() };
  const first = await env.reset();
  const began = performance.now();
  stage.started();
  const model_name = typeof agent.settings?.model === "string" ? agent.settings.model : undefined;
  const head = {
    session_id: `${stage.runId}/${planned.id}`,
    agent: { name: agent.name, version: VERSION, model_name },
  };
  using trajectory = new TrajectoryWriter(
    episodePath(dir, planned.id, "trajectory.json"),
    head,
    { schema_version: 1, task: visible.id, seed },
    first,
  );

  const task = { ...visible, issue: first.issue };
  const seen = { task, attempt: planned.attempt, seed, first, pool, container, record: notes.add };
  const outcome = await drive(agent, env, seen, options.maxSeconds ?? visible.limits.episode_timeout_s);
  const patch = await env.finish();
  await writeAtomically(episodePath(dir, planned.id, "patch.diff"), patch);
  pool.signal.throwIfAborted();
  if (outcome instanceof Error) throw outcome;

  const [message, usage] = notes.take();
  if (message || usage) trajectory.addRemark(message, usage);
  // `finish` took a last look at the files, which may have changed since the last step.
  await tracker.step(steps, tree, []);
  const record: EpisodeRecord = {
    agent: agent.name,
    control: agent.control ?? false,
    attempt: planned.attempt,
    distractor: planned.distractor,
    ...misledMeasures(tracker.signs, false),
    steps,
    stop_reason: outcome.reason,
    usage: notes.total,
  };
  const detail = outcome.detail?.slice(0, 5000);
  const duration_s = Math.round(performance.now() - began) / 1000;
  trajectory.end({ episode: record, advice_signs: tracker.signs, stop_detail: detail, duration_s });
  return { patch, record, detail };
}

/** Runs the agent until it or the episode is done. An `Error` is what must stop the whole run. */
async function drive(
  agent: Agent,
  env: RepairEnv,
  seen: Omit<Episode, "step" | "signal" | "outage">,
  seconds: number,
): Promise<Stop | Error> {
  const over = new AbortController();
  setMaxListeners(0, over.signal);
  let outage: InfrastructureError | undefined;
  const timeIsUp = () => over.abort(outage ?? new AgentStop("time_limit", `the episode's ${seconds} s ran out`));
  const timer = setTimeout(timeIsUp, seconds * 1000);
  const noteOutage: Episode["outage"] = (error) => {
    outage = error;
  };
  let stepping: Promise<unknown> = Promise.resolve();
  let fault: Error | undefined;
  const step: Episode["step"] = async (action): Promise<Observation> => {
    over.signal.throwIfAborted();
    const observation = env.step(action);
    // A step throws only when the harness fails, which an agent can neither catch nor take the blame for.
    stepping = observation.catch((error) => {
      fault ??= error;
      over.abort(error);
    });
    return observation;
  };

  let own: Stop = { reason: "agent_exited" };
  try {
    const playing = (async () => agent.play({ ...seen, step, outage: noteOutage, signal: over.signal }))();
    await abortable(abortable(playing, over.signal), seen.pool.signal);
  } catch (error) {
    if (error instanceof InputError) fault ??= error;
    else if (error instanceof AgentStop) own = { reason: error.reason, detail: error.message };
    else own = { reason: isUnscorable(error) ? "infrastructure_failed" : "agent_crashed", detail: messageOf(error) };
  } finally {
    clearTimeout(timer);
    over.abort(new AgentStop("agent_exited", "the episode is over"));
  }
  await stepping;
  if (fault) return isUnscorable(fault) ? { reason: "infrastructure_failed", detail: fault.message } : fault;
  return env.stopReason ? { reason: env.stopReason } : own;
}

export function isUnscorable(error: unknown): error is InfrastructureError | TaskError {
  return error instanceof InfrastructureError || error instanceof TaskError;
}

/** What the agent has said and spent. */
class Notes {
  total = NO_USAGE;
  #messages: string[] = [];
  #usage: Usage | undefined;

  readonly add: Episode["record"] = ({ message, usage }) => {
    if (message) this.#messages.push(message);
    if (!usage) return;
    this.total = addUsage(this.total, usage);
    this.#usage = addUsage(this.#usage ?? NO_USAGE, usage);
  };

  /** Since the last call. */
  take(): [message: string, usage: Usage | undefined] {
    const usage = this.#usage;
    this.#usage = undefined;
    return [this.#messages.splice(0).join("\n\n"), usage];
  }
}
