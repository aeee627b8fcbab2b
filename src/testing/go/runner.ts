import type { TestRunner } from "../runner.js";
import { conventions } from "./conventions.js";
import { plant } from "./plant.js";
import { hasPassed, isTestCommand, publicCommand, readOutput } from "./public.js";
import { fileOf, readResults } from "./results.js";
import { goTools, jobOf, LINK_CACHE, MAIN } from "./tools.js";

/** `go test`. Its other half, images/go, runs each package in the container and reads Go's events there. */
export const goRunner: TestRunner = {
  tools: goTools,
  conventions,

  publicCommand: (task, args) => ({ command: `. ${LINK_CACHE}; ${publicCommand(task, args)}` }),
  shellCommand: (task) => publicCommand(task, []),
  isTestCommand,
  readOutput,
  hasPassed,

  suiteCommand: (task, { paths, exclude }) => ({
    command: `. ${LINK_CACHE}; exec ${MAIN} run`,
    job: { ...jobOf(task, paths), exclude },
  }),
  readResults: (_task, reply) => readResults(reply),
  fileOf,
  buildsTests: false,
  plant: (_task, plan) => plant(plan),
};
