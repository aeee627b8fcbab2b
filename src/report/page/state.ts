import { EPISODES_PER_CHUNK, type EpisodeDetail, type EpisodeRow, type PageData } from "./data.js";

export const DATA: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");

const TASKS = new Map(DATA.summary.tasks.map((task) => [task.id, task]));
const EPISODES = new Map(DATA.episodes.map((row) => [row.id, row]));
const CONTROLS = new Set(DATA.summary.agents.filter(({ control }) => control).map(({ agent }) => agent));

export function taskOf(id: string): PageData["summary"]["tasks"][number] | undefined {
  return TASKS.get(id);
}

export function episodeOf(id: string | undefined): EpisodeRow | undefined {
  return EPISODES.get(id ?? "");
}

export function isControl(agent: string): boolean {
  return CONTROLS.has(agent);
}

export function hasScore({ verdict }: EpisodeRow): boolean {
  return verdict !== "unscored" && verdict !== "unfinished";
}

/** Undefined if the file ends before the episode's chunk. */
export async function loadDetail(row: EpisodeRow): Promise<EpisodeDetail | undefined> {
  const at = DATA.episodes.indexOf(row);
  const chunk = () => document.getElementById(`chunk-${Math.floor(at / EPISODES_PER_CHUNK)}`);
  // A chunk is whole once something follows it.
  while (document.readyState === "loading" && !chunk()?.nextSibling) await new Promise((done) => setTimeout(done, 50));
  const packed = chunk()?.textContent ?? "";
  try {
    const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return (await new Response(unpacked).json())[at % EPISODES_PER_CHUNK];
  } catch {
    return undefined;
  }
}
