import type { Agent } from "../episode/agent.js";
import type { EpisodeEvent, EpisodeListener } from "../episode/events.js";
import type { EpisodeRecord } from "../episode/record.js";
import type { EpisodeResult } from "../episode/session.js";
import { writeAtomically } from "../files.js";
import type { Prepared } from "../grading/evaluator.js";
import { MisledTracker, misledMeasures } from "../grading/misled.js";
import { VERSION } from "../package.js";
import type { PlannedEpisode } from "../store/manifest.js";
import { episodePath } from "../store/read.js";
import { TrajectoryWriter } from "../store/trajectory-writer.js";
import { isUsefulStep } from "./early-warning.js";

/** A result names this many of the changes that were left out of its patch. */
const MOST_LEFT_OUT = 100;

/** One episode's place in a run. */
export interface EpisodeSlot {
  /** The run's folder. */
  dir: string;
  runId: string;
  planned: PlannedEpisode;
  prepared: Prepared;
}

/** An episode that has ended, with its patch and trajectory on disk. */
export interface RecordedEpisode {
  patch: Buffer;
  /** As it stands while the patch is not known to be repaired. */
  record: EpisodeRecord;
  detail: string | undefined;
  /** Whether it had a useful step. Undefined if it wasn't played just now. */
  useful?: boolean;
}

/** Listens to an episode, and stores its trajectory and its patch. */
export class EpisodeRecorder implements Disposable {
  readonly listeners: EpisodeListener[] = [(event) => this.#trajectory.add(event), (event) => this.#follow(event)];
  readonly #trajectory: TrajectoryWriter;
  readonly #tracker: MisledTracker;
  #useful = false;

  constructor(
    private readonly slot: EpisodeSlot,
    private readonly agent: Omit<Agent, "play">,
    seed: number,
  ) {
    const { dir, runId, planned, prepared } = slot;
    const { task } = prepared.environment;
    const { name, inside, settings = {} } = agent;
    const model_name = typeof settings.model === "string" ? settings.model : undefined;
    const version = inside ? String(settings.version) : VERSION;
    this.#trajectory = new TrajectoryWriter(
      episodePath(dir, planned.id, "trajectory.json"),
      { session_id: `${runId}/${planned.id}`, agent: { name, version, model_name } },
      { schema_version: 1, task: planned.task, seed, own_tools: inside && true },
      inside && ((first) => inside.prompt(task, first)),
    );
    this.#tracker = new MisledTracker(task.repo, prepared.sites);
  }

  savePatch(patch: Buffer): Promise<void> {
    return writeAtomically(episodePath(this.slot.dir, this.slot.planned.id, "patch.diff"), patch);
  }

  /** Completes the trajectory. From then on the episode counts as played, so its patch must be saved first. */
  end({ patch, leftOut, stop, steps, usage, distractorUsage, seconds }: EpisodeResult): RecordedEpisode {
    const { signs } = this.#tracker;
    const record: EpisodeRecord = {
      agent: this.agent.name,
      control: this.agent.control ?? false,
      attempt: this.slot.planned.attempt,
      distractor: this.slot.planned.distractor,
      ...misledMeasures(signs, false),
      steps,
      stop_reason: stop.reason,
      usage,
      ...(distractorUsage && { distractor_usage: distractorUsage }),
      ...(leftOut.length > 0 && {
        left_out: leftOut.slice(0, MOST_LEFT_OUT).map((each) => ({ ...each, path: each.path.toWellFormed() })),
      }),
    };
    const detail = stop.detail?.slice(0, 5000);
    const duration_s = Math.round(seconds * 1000) / 1000;
    this.#trajectory.end({ episode: record, advice_signs: signs, stop_detail: detail, duration_s });
    return { patch, record, detail, useful: this.#useful || patch.length > 0 };
  }

  [Symbol.dispose](): void {
    this.#trajectory[Symbol.dispose]();
  }

  async #follow(event: EpisodeEvent): Promise<void> {
    this.#useful ||= isUsefulStep(event);
    if (event.type === "step") await this.#tracker.step(event.observation.step, event.tree, event.advice);
    if (event.type === "ended") await this.#tracker.step(event.steps, event.tree, []);
  }
}
