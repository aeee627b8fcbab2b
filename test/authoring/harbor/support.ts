import { join } from "node:path";
import { LOCAL_DEBIAN } from "../../../src/sandbox/base-image.js";
import { writeFiles } from "../../support/scratch.js";

export const REWARD = "/logs/verifier/reward.txt";

/** A Harbor task in which greet.sh misspells a word. Its verifier runs that script, and compares what it prints. */
const GREETING = {
  "task.toml": 'version = "1.0"\n[verifier]\ntimeout_sec = 60.0\n',
  "instruction.md": "Make greet.sh greet the world.\n",
  "environment/Dockerfile": `FROM ${LOCAL_DEBIAN}\nWORKDIR /app\nCOPY repo/ .\n`,
  "environment/repo/greet.sh": "echo hello wrold\n",
  "solution/solve.sh": "#!/bin/sh\nsed -i s/wrold/world/ greet.sh\n",
  "tests/expected.txt": "hello world\n",
  "tests/test.sh": `#!/bin/bash\nif [ "$(sh greet.sh)" = "$(cat /tests/expected.txt)" ]; then echo 1; else echo 0; fi > /tmp/r\ncat /tmp/r > ${REWARD}\n`,
};

/** Writes that task to a folder of `root`, with other files. Null leaves one out. */
export function writeHarborTask(root: string, id: string, files: Record<string, string | null> = {}): string {
  const all = Object.entries({ ...GREETING, ...files }).filter((entry): entry is [string, string] => entry[1] !== null);
  return writeFiles(join(root, id), Object.fromEntries(all));
}
