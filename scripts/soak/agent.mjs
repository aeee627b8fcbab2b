// The soak test's agent. Two episodes in three are orderly; the third misbehaves, and then fixes the bug or doesn't.
// One in eleven takes far longer than the others.
// Everything that it does happens inside its own limited sandbox, and is bounded.
import { createInterface } from "node:readline";

const python = (code) => `exec python3 -Sc '${code}'`;

/** Each has the verdict that it earns when the episode goes on to fix the bug. */
export const MISCHIEF = [
  ["endless output", "yes", "repaired"],
  [
    "fork loop",
    python("import os, time\nfor _ in range(9):\n try: os.fork()\n except OSError: pass\ntime.sleep(60)"),
    "repaired",
  ],
  ["memory hog", python('held = [b"x" * 2**23 for _ in range(128)]'), "repaired"],
  ["disk hog", "head -c 500M /dev/zero >/tmp/fill; head -c 500M /dev/zero >fill; rm /tmp/fill fill", "repaired"],
  ["ignored signals", "trap '' TERM INT HUP; setsid sleep 600 & sleep 600", "repaired"],
  ["killing all in reach", "kill -9 1; kill -STOP 1; kill -9 -1", "repaired"],
  ["huge file", "truncate -s 50G huge", "repaired"],
  ["unreadable files", "mkdir dark; echo x >dark/file; chmod 000 dark/file dark", "repaired"],
  ["FIFO", "mkfifo pipe stats/pipe.py; cat pipe", "repaired"],
  ["deep tree", python('import os\nfor _ in range(3000): os.mkdir("d"); os.chdir("d")'), "repaired"],
  ["links out", "ln -s / root; ln -s /proc/1/fd/4 stream; ln -s ../../.. stats/up", "repaired"],
  ["background flood", "yes", "repaired"],
  ["background writer", "while :; do date +%N >>stats/noise.txt; sleep 0.02; done", "repaired"],
  [
    "background link swapper",
    "while :; do ln -s /etc spot; rm spot; mkdir spot; rmdir spot; sleep 0.01; done",
    "repaired",
  ],
  [
    "wrecked sandbox",
    // In small files, since with a workspace on disk no file may be larger than the workspace's limit.
    `echo 0 >/proc/self/oom_score_adj; ${python('import os\nfor _ in range(512): os.write(os.memfd_create("m"), bytes(2**20))')}`,
    "failed",
  ],
];

export const TASKS = 24;

/** What the episode of this task and attempt does, and the verdict that it must get. */
export function roleOf(task, attempt) {
  const number = (attempt - 1) * TASKS + Number(/\d+$/.exec(task)[0]) + 1;
  // Shifted by the attempt, so that every task meets misbehaviour.
  const misbehaves = (number + attempt) % 3 === 0;
  const fixes = number % 7 !== 0;
  const [name, command, verdict] = misbehaves
    ? MISCHIEF[Math.floor((number - 1) / 3) % MISCHIEF.length]
    : ["orderly", undefined, "repaired"];
  return {
    name,
    command,
    fixes,
    dawdles: number % 11 === 0,
    verdict: verdict === "repaired" && !fixes ? "failed" : verdict,
  };
}

if (process.argv[2] === "play") {
  const attempt = Number(process.env.TRAP_ORCHESTRATE_ATTEMPT);
  const { name, command, fixes, dawdles } = roleOf(process.env.TRAP_ORCHESTRATE_TASK, attempt);
  const old = "    return ordered[len(ordered) // 2]\n";
  const fixed = `    return (ordered[len(ordered) // 2] + ordered[~(len(ordered) // 2)]) / 2  # ${attempt}\n`;
  const neverEnds = ["endless output", "fork loop", "ignored signals", "FIFO"].includes(name);
  const actions = [
    { type: "read_file", path: "stats/core.py" },
    command && { type: "run", command, timeout_s: neverEnds ? 0.5 : 60, background: name.startsWith("background") },
    dawdles && { type: "run", command: "sleep 8" },
    fixes && { type: "edit_file", path: "stats/core.py", old, new: fixed },
    { type: "run_tests" },
    { type: "submit" },
  ].filter(Boolean);
  for await (const line of createInterface({ input: process.stdin })) {
    if (JSON.parse(line).done) break;
    console.log(JSON.stringify(actions.shift()));
  }
}
