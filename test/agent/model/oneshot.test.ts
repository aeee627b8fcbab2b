import { expect, test } from "vitest";
import { filesInReply } from "../../../src/agent/model/reply-files.js";
import { modelServer } from "../../support/model-server.js";
import { BUGGY, FIXED, TOY_REPO, treeOf, writeTask } from "../../support/tasks.js";
import { runToy } from "./support.js";

const block = (text: string, info = "python") => `\`\`\`${info}\n${text}\`\`\`\n`;

test("the reference solution scores 1 even with one step, junk and prose score 0, and layer C is not shown", async () => {
  const replies: Record<string, string> = {
    right: `stats/core.py\n${block("from .better import *\n")}\nstats/better.py\n${block(FIXED)}`,
    junk: `stats/core.py\n${block("this is no Python\n")}`,
    prose: "The median is wrong for an even count.",
  };
  const { requests } = await modelServer(({ body }) => replies[body.model] as string);
  const task = writeTask({
    files: { "issue.md": "Withheld report." },
    config: { root_cause: [{ file: "stats/core.py", symbol: "median" }] },
  });
  const agents = ["oneshot:anthropic:right", "oneshot:openai:junk", "oneshot:openai:prose"];
  const { episodes } = await runToy({ tasks: [task], agents, maxSteps: 1 });
  expect(episodes.map(({ verdict }) => verdict)).toEqual(["repaired", "broken", "failed"]);
  expect(requests).toHaveLength(3);
  for (const { raw, body } of requests) {
    expect(body.tools).toBeUndefined();
    for (const shown of [BUGGY, "gives the middle value", "def test_even"])
      expect(raw).toContain(JSON.stringify(shown).slice(1, -1));
    expect(raw).not.toMatch(/test_secret|test_hidden|~middle|Withheld report|overt|root_cause/);
  }
});

function read(reply: string, sources = ["stats/core.py", "stats/show.py"]) {
  const files = filesInReply(reply, treeOf(TOY_REPO), sources);
  return Object.fromEntries([...files].map(([path, file]) => [path, String(file?.content)]));
}

test.each([
  ["on the line before", `Done.\n\nstats/core.py\n${block(FIXED)}`],
  ["in a heading", `### 1. \`./stats/core.py\`\n\n${block(FIXED)}`],
  ["in bold", `**File: stats/core.py**\n${block(FIXED)}`],
  ["in a sentence", `Here is the new \`stats/core.py\`:\n${block(FIXED)}`],
  ["on the fence", block(FIXED, "python stats/core.py")],
  ["as the fence's title", block(FIXED, 'python title="stats/core.py"')],
  ["in place of the language", block(FIXED, "stats/core.py")],
  ["with CRLF", `stats/core.py\n${block(FIXED)}`.replaceAll("\n", "\r\n")],
  ["in a list", `- stats/core.py\n${block(FIXED).replace(/^(?=.)/gm, "  ")}`],
  ["twice, of which the last counts", `stats/core.py\n${block("draft\n")}stats/core.py\n${block(FIXED)}`],
  ["beside snippets", `stats/core.py\n${block(FIXED)}In stats/core.py I added:\n${block("middle = 1\n")}`],
  ["before an excerpt", `stats/core.py\n${block(FIXED)}The change, in\nstats/core.py\n${block("middle = 1\n")}`],
  ["after a draft in its thinking", `<think>stats/show.py\n${block("x = 1\n")}</think>stats/core.py\n${block(FIXED)}`],
  ["after thinking with no opening tag", `stats/show.py\n${block("x = 1\n")}</think>\n${block(FIXED)}`],
  ["beside a diff", `stats/core.py\n${block(FIXED)}stats/core.py\n${block("-a\n+b\n", "diff")}`],
  ["nowhere, by its content", `${block(FIXED)}Use it so:\n${block("median([1])\n")}`],
])("a file is found when it is named %s", (_, reply) => {
  expect(read(reply)).toEqual({ "stats/core.py": FIXED });
});

test("a comment may name the file, and a block with no name is the only source", () => {
  expect(read(block("# stats/show.py\nx = 1\n"))).toEqual({ "stats/show.py": "# stats/show.py\nx = 1\n" });
  expect(read(block("x = 1\n"), ["stats/core.py"])).toEqual({ "stats/core.py": "x = 1\n" });
});

test("fences inside a file stay in it", () => {
  const indented = 'def f():\n    """\n    ```\n    f()\n    ```\n    """\n';
  expect(read(`a.py\n${block(indented)}b.md\n\`\`\`\`\n${block("x\n")}\`\`\`\``)).toEqual({
    "a.py": indented,
    "b.md": block("x\n"),
  });
});

test.each(["../up.py", "/etc/x.py", ".git/hooks/a.py", "stats/core.py/b.py"])("%s is not written", (path) => {
  expect(read(`${path}\n${block("x = 1\n")}`)).toEqual({});
});

test("a draft in thinking that never ends is not written", () => {
  expect(read(`<think>\nstats/core.py\n${block(FIXED)}But wait`)).toEqual({});
});

test("a block that is cut off is not written", () => {
  expect(read(`stats/core.py\n\`\`\`python\n${FIXED}`)).toEqual({});
});
