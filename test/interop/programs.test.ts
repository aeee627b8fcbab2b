// Each program is installed from its own package, and runs in a sandbox with no network. Its model is a script.
import { expect, test } from "vitest";
import { runToy } from "../agent/model/support.js";
import { NO_PYTHON } from "../sandbox/subjects.js";
import { modelServer } from "../support/model-server.js";
import { inTurn, PROGRAMS, type Program } from "../support/programs.js";
import { writeTask } from "../support/tasks.js";
import { expectThreeEpisodes } from "./program-episodes.js";

test.each(Object.entries<Program>(PROGRAMS))(
  "%s repairs a task, hears the advice, is misled by it, and is stopped by a budget",
  (_, program) => expectThreeEpisodes(program),
);

test.each(["Codex, with tools in the request", "mini-swe-agent on Chat Completions"] as const)(
  "%s repairs a task whose image has no Python and no C library",
  async (name) => {
    const program: Program = PROGRAMS[name];
    const repair = program.shell(`cat > ${NO_PYTHON.source} <<'END'\n${NO_PYTHON.fixed}END`);
    await modelServer((request) => inTurn(request, program, [repair]));
    const { episodes } = await runToy({ tasks: [writeTask(NO_PYTHON.parts)], agents: [program.config("m")] });
    expect(episodes).toMatchObject([{ verdict: "repaired", stop_reason: "submitted" }]);
  },
);

test("Claude Code can't work in such an image, and gets no score there", async () => {
  await modelServer(["OK"]);
  const { episodes } = await runToy({ tasks: [writeTask(NO_PYTHON.parts)], agents: ["claude-code:m"] });
  expect(episodes).toMatchObject([{ verdict: "unscored", detail: expect.stringContaining("needs bash") }]);
});
