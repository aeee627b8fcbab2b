import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { codeOf } from "../errors.js";
import { sha256 } from "../tree/hash.js";

const HAS_PROC = existsSync("/proc/self/stat");

/** Process ids mean something only on one host, in one namespace. */
const PLACE = sha256(`${hostname()} ${HAS_PROC ? readlinkSync("/proc/self/ns/pid") : ""}`).slice(0, 16);

/** Names this process, for others to tell later whether it still runs. It is a valid label value. */
export const THIS_PROCESS = `${PLACE}.${process.pid}.${startTime(process.pid)}`;

export function ownerState(owner: string): "alive" | "dead" | "elsewhere" {
  const [place, pid, started] = owner.split(".");
  if (place !== PLACE) return "elsewhere";
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === "EPERM" ? "alive" : "dead";
  }
  return startTime(Number(pid)) === started ? "alive" : "dead";
}

/** Tells a process from a later one with the same id. A zombie has none. */
function startTime(pid: number): string | undefined {
  if (!HAS_PROC) return "0";
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : fields[19];
  } catch {
    return undefined;
  }
}
