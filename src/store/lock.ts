import { lstatSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { lutimes } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, InputError } from "../errors.js";
import { fileError } from "../files.js";
import { ownerState, THIS_PROCESS } from "../sandbox/owner.js";

export const LOCK_FILE = "run.lock";

/** A holder on another machine can't be asked whether it lives, so every holder touches the lock this often. */
const TOUCH_MS = 10_000;
const STALE_MS = 6 * TOUCH_MS;

/** Keeps every other process out of a run's folder. A lock whose holder has died is taken over. */
export function lockRun(dir: string): Disposable {
  const path = join(dir, LOCK_FILE);
  try {
    const holder = acquire(path);
    if (holder) throw new InputError(`${dir}: this run is in use by process ${holder.split(".")[1] ?? "unknown"}`);
  } catch (error) {
    throw fileError(path, error);
  }
  const timer = setInterval(() => lutimes(path, new Date(), new Date()).catch(() => {}), TOUCH_MS).unref();
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      rmSync(path, { force: true });
    },
  };
}

/** Whether a live process holds the run's folder. */
export function isRunning(dir: string): boolean {
  return liveHolder(join(dir, LOCK_FILE)) !== undefined;
}

/** Returns the live holder, if there is one. */
function acquire(path: string): string | undefined {
  for (;;) {
    try {
      // A link is made with its content in one step, and fails if the name is taken.
      symlinkSync(THIS_PROCESS, path);
      return undefined;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
    const holder = liveHolder(path);
    if (holder) return holder;
    // Only one process at a time may clear a dead lock, or it could clear the lock that another has just taken.
    const rival = acquire(`${path}.clearing`);
    if (rival) return rival;
    if (!liveHolder(path)) rmSync(path, { force: true });
    rmSync(`${path}.clearing`);
  }
}

function liveHolder(path: string): string | undefined {
  try {
    const holder = readlinkSync(path);
    const state = ownerState(holder);
    return state === "alive" || (state === "elsewhere" && Date.now() - lstatSync(path).mtimeMs < STALE_MS)
      ? holder
      : undefined;
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EINVAL"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}
