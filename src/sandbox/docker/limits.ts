// An engine that lacks a cgroup controller starts a container all the same, without that limit.
import { MissingLimitsError } from "../../errors.js";
import type { CgroupLimits } from "../backend.js";

type Limit = keyof CgroupLimits;

const WORDS: Record<Limit, { name: string; controller: string; warning: RegExp }> = {
  memoryBytes: { name: "memory", controller: "memory", warning: /not support memory limit/i },
  cpus: { name: "CPU", controller: "cpu", warning: /not support CPU CFS/i },
  processes: { name: "processes", controller: "pids", warning: /not support PIDs limit/i },
};
const LIMITS = Object.keys(WORDS) as Limit[];

interface EngineInfo {
  MemoryLimit?: boolean;
  CpuCfsQuota?: boolean;
  PidsLimit?: boolean;
  CgroupDriver?: string;
}

/** Gathers the evidence of missing limits. Unless the user allows them, each method throws if it finds any. */
export class LimitCheck {
  readonly #missing = new Set<Limit>();

  constructor(private readonly allowed: boolean) {}

  /** The names of the limits that have been found missing. */
  get missing(): string[] {
    return LIMITS.filter((limit) => this.#missing.has(limit)).map((limit) => WORDS[limit].name);
  }

  ofEngine({ MemoryLimit, CpuCfsQuota, PidsLimit, CgroupDriver }: EngineInfo): void {
    const has = { memoryBytes: MemoryLimit, cpus: CpuCfsQuota, processes: PidsLimit };
    this.#note((limit) => CgroupDriver === "none" || has[limit] === false, "it says so itself");
  }

  /** Takes what the engine answered when it created a container. */
  ofWarnings(warnings: readonly string[]): void {
    this.#note((limit) => warnings.some((text) => WORDS[limit].warning.test(text)), "it warned of that");
  }

  /** A limit may be lower than was asked: the kernel rounds memory down to whole pages. */
  ofContainer(asked: Record<Limit, number>, got: CgroupLimits): void {
    this.#note((limit) => (got[limit] ?? Infinity) > asked[limit], "a container's own cgroup shows that");
  }

  #note(isMissing: (limit: Limit) => boolean, evidence: string): void {
    const found = LIMITS.filter(isMissing);
    for (const limit of found) this.#missing.add(limit);
    if (found.length === 0 || this.allowed) return;
    const list = (word: "name" | "controller") => found.map((limit) => WORDS[limit][word]).join(", ");
    throw new MissingLimitsError(
      `the engine sets no limit on ${list("name")} (${evidence}), so untrusted code could exhaust this machine. ` +
        `Give the engine these cgroup controllers: ${list("controller")}. A rootless engine needs cgroup v2, with ` +
        "them delegated to its user by systemd. To run without those limits, add --allow-missing-limits.",
    );
  }
}
