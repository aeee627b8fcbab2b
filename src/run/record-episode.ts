import type { Agent } from "../episode/agent.js";
import { EpisodeSession, type EpisodeSettings } from "../episode/session.js";
import type { Reservation } from "../sandbox/reservation.js";
import { EpisodeRecorder, type EpisodeSlot, type RecordedEpisode } from "./recorder.js";

/** One episode of a run that is about to be played, and all that it is given. */
export interface EpisodeJob extends EpisodeSlot {
  sandboxes: Reservation;
  /** To be called once the episode has its sandbox, if it has no other container: its grading's may then start. */
  onStarted(): void;
}

/** Lets an agent play one episode, and stores its trajectory and its patch. */
export async function recordEpisode(
  job: EpisodeJob,
  agent: Agent,
  seed: number,
  settings: EpisodeSettings,
): Promise<RecordedEpisode> {
  const { planned, prepared, sandboxes, onStarted } = job;
  const { pool, task } = prepared.environment;
  using recorder = new EpisodeRecorder(job, agent, seed);
  const spec = agent.container?.(task);
  const container = spec && (await sandboxes.startWith(spec));
  using _removal = { [Symbol.dispose]: () => void container?.remove() };
  await using session = await EpisodeSession.start(sandboxes, task, settings, recorder.listeners);
  if (!container) onStarted();
  await session.play(agent, { attempt: planned.attempt, seed, pool, container });
  const result = await session.end();
  await recorder.savePatch(result.patch);
  pool.signal.throwIfAborted();
  session.throwIfFatal();
  return recorder.end(result);
}
