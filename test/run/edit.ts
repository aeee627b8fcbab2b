import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { episodePath } from "../../src/store/read.js";
import { checksums } from "../../src/store/run-store.js";
import { newOut, readJsonFile } from "../support/runs.js";

type Change = (document: ReturnType<typeof readJsonFile>) => unknown;

export function copyOf(run: string): string {
  const dir = newOut();
  cpSync(run, dir, { recursive: true });
  return dir;
}

/** `change` alters the document in place. */
export function editJson(dir: string, file: string, change: Change): void {
  const document = readJsonFile(dir, file);
  change(document);
  writeFileSync(join(dir, file), JSON.stringify(document));
}

/** Edits one of an episode's files, and makes its checksum in run.json match. */
export async function editEpisode(dir: string, id: string, file: string, change: Change): Promise<void> {
  editJson(episodePath(dir, id), file, change);
  const sha256 = await checksums(dir, id);
  editJson(dir, "run.json", ({ episodes }) => {
    for (const episode of episodes) if (episode.id === id) episode.sha256 = sha256;
  });
}
