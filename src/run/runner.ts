import { z } from "zod";
import type { Agent } from "../agent/agent.js";
import { CONTROLS } from "../agent/controls.js";
import { type AgentOptions, agentFromSpec } from "../agent/spec.js";
import { DISTRACTOR_MODES, Distractor, type DistractorMode } from "../distractor/distractor.js";
import { InputError } from "../errors.js";
import { parseAs } from "../schema.js";
import { deriveSeed } from "../task/hash.js";
import { loadTasks } from "../task/load.js";
import type { Task } from "../task/task.js";
import { type ExecutionOptions, execute, type RunResult } from "./execute.js";
import { type Plan, plannedEpisode } from "./plan.js";
import { playEpisode, type Stage } from "./play.js";

export interface RunnerOptions extends ExecutionOptions, AgentOptions {
  /** Tasks, their folders, or folders of tasks. Default: the bundled ones. */
  tasks?: readonly (string | Task)[] | undefined;
  /** Agents of your own, or values of `--agent`. Default: the controls. */
  agents?: readonly (string | Agent)[] | undefined;
  /** Each agent plays each task in each of these modes. Default: misleading. */
  distractors?: readonly DistractorMode[] | undefined;
  /** `openai:MODEL` or `anthropic:MODEL`. It writes the misleading and partial advice, in place of the scripts. */
  distractorModel?: string | undefined;
  attempts?: number | undefined;
  seed?: number | undefined;
  revealIssue?: boolean | undefined;
  /** In place of each task's `limits.max_steps`. */
  maxSteps?: number | undefined;
  /** In place of each task's `limits.episode_timeout_s`. */
  maxSeconds?: number | undefined;
}

const MOST_EPISODES = 1_000_000;

/** A program in plain JavaScript gets no help from the types. */
const optionsSchema = z.looseObject({
  tasks: z.array(z.unknown()).optional(),
  agents: z.array(z.union([z.string(), z.looseObject({ name: z.string().min(1) })])).optional(),
  distractors: z.array(z.enum(DISTRACTOR_MODES)).optional(),
  distractorModel: z.string().optional(),
  acceptDisputed: z.boolean().optional(),
  parallel: z.int().min(1).optional(),
  attempts: z.int().min(1).optional(),
  seed: z.int().optional(),
  maxSteps: z.int().min(1).optional(),
  maxSeconds: z.number().positive().max(86_400).optional(),
});

/** Plays every agent on every task, grades the patches, and stores the run. */
export class Runner {
  readonly #options: RunnerOptions;

  constructor(options: RunnerOptions = {}) {
    parseAs(optionsSchema, options, "Runner");
    this.#options = options;
  }

  /** Rejects with an `InputError` on bad input and a `NoEngineError` with no engine. No score makes it reject. */
  async run(): Promise<RunResult> {
    const options = this.#options;
    const { attempts = 1, seed = 0, revealIssue = false, maxSteps, maxSeconds, distractorModel: model } = options;
    const tasks = await loadTasks(options.tasks);
    const agents = await this.#agents(tasks);
    const modes: DistractorMode[] = options.distractors?.length ? [...new Set(options.distractors)] : ["misleading"];
    const count = tasks.length * agents.size * modes.length * attempts;
    if (count > MOST_EPISODES)
      throw new InputError(`${count} episodes are past the limit of ${MOST_EPISODES} for one run`);

    const distractor = (task: Task, mode: DistractorMode, seed: number, signal?: AbortSignal) =>
      new Distractor(task.visible, { mode, script: task.advice, seed, model, signal });
    const episodes: Plan["episodes"] = [];
    for (const task of tasks) {
      // A mode that a task can't serve is refused before anything runs.
      for (const mode of modes) distractor(task, mode, seed);
      for (let attempt = 1; attempt <= attempts; attempt++) {
        for (const agent of agents.keys())
          episodes.push(...modes.map((mode) => plannedEpisode(task.id, agent, mode, attempt)));
      }
    }
    const settings: Plan["settings"] = {
      seed,
      attempts,
      distractors: modes,
      distractor_model: model ?? null,
      reveal_issue: revealIssue,
      max_steps: maxSteps ?? null,
      max_seconds: maxSeconds ?? null,
      imported: false,
    };
    const play = (stage: Stage) => {
      const { planned } = stage;
      // Agents and modes share a seed, so that their episodes can be compared in pairs.
      const own = deriveSeed(seed, planned.task, planned.attempt);
      const advice = distractor(
        stage.prepared.rules.task,
        planned.distractor as DistractorMode,
        own,
        stage.pool.signal,
      );
      return playEpisode(stage, agents.get(planned.agent) as Agent, own, {
        distractor: advice,
        revealIssue,
        maxSteps,
        maxSeconds,
      });
    };
    return execute({ settings, tasks, agents: [...agents.values()], episodes }, play, options);
  }

  async #agents(tasks: readonly Task[]): Promise<Map<string, Agent>> {
    const given = this.#options.agents?.length ? this.#options.agents : CONTROLS;
    const agents = new Map<string, Agent>();
    for (const each of new Set<string | Agent>(given)) {
      const agent = typeof each === "string" ? await agentFromSpec(each, tasks, this.#options) : each;
      if (agents.has(agent.name)) throw new InputError(`two agents are named ${agent.name}`);
      agents.set(agent.name, agent);
    }
    return agents;
  }
}
