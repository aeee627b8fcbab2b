import { describe, expect, test } from "vitest";
import { go } from "../../../src/authoring/project/go/index.js";
import { javascript } from "../../../src/authoring/project/javascript/index.js";
import { draftSpec, modelSpec, type Sources } from "../../../src/authoring/spec/index.js";
import { sectionsOf } from "../../../src/authoring/spec/sections.js";
import { modelServer } from "../../support/model-server.js";
import type { Files } from "../../support/tasks.js";
import { CORE, FILES, open, reachOf } from "./project.js";

const ID = "tests/test_total.py::test_secret_discount";
const HIDDEN = {
  "tests/test_total.py": `from prices import total


def test_secret_discount():
    assert total([4711], discount=10) == 4239.9


def test_other():
    assert label(0) == "free"
`,
};

function sources(files: Files = FILES, symbol = "_apply", hidden: Files = HIDDEN): Sources {
  const { tree, project } = open({ ...files, ...hidden });
  const sites = [{ file: CORE, symbol }];
  return { repository: "prices", project, tree: open(files).tree, tests: { ids: [ID], tree }, sites, reach: undefined };
}

describe.each([
  ["by names", undefined],
  ["by a trace", reachOf({ [ID]: ["total", "_apply"] })],
])("a draft made %s", (_, reach) => {
  test("quotes the docs of what the test uses, and records them", async () => {
    const { text, metadata } = await draftSpec({ ...sources(), reach });
    expect(text).toContain("## The behaviour at stake\n\n- `total`\n\nOptions: `discount`.\n");
    expect(text).toContain('### README.md, "Discounts"\n\n> Pass `discount` to `total` for a sale.');
    expect(text).toContain("> *discount* is a percentage that is taken off.");
    expect(metadata.spec_source).toEqual({
      fairness: "unchecked",
      docs: [
        { file: CORE, sections: ["total"] },
        { file: "README.md", sections: ["Discounts"] },
      ],
    });
  });

  test("shows no faulty place, hidden test or changelog", async () => {
    const { text } = await draftSpec({ ...sources(), reach });
    expect(text).not.toMatch(/_apply|Private|core|secret|4711|SPOILER|label/);
    expect(text).toBe((await draftSpec({ ...sources(), reach, sites: [] })).text);
  });
});

test("a faulty function that the tests call is one of several, in the order of their names", async () => {
  const { text } = await draftSpec(sources(FILES, "total"));
  expect(text).toContain("- `label`\n- `split`\n- `tax`\n- `total`\n\n## What");
  expect(text.match(/(?<=The docstring of `)\w+/g)).toEqual(["label", "split", "tax", "total"]);
});

test("long docs are cut to the bound, keeping the paragraph that bears on the test", async () => {
  const filler = (count: number) => "Žluťoučký kůň `total` úpěl ďábelské ódy.\n\n".repeat(count);
  const pages = Array.from({ length: 30 }, (_, at) => [
    `docs/${at}.md`,
    `# Part ${at}\n\n${filler(200)}A \`discount\` ${at}.\n`,
  ]);
  const README = `# Discounts\n\n${filler(300)}A \`discount\` applies once.\n\n${filler(300)}`;
  const { text } = await draftSpec(sources({ ...FILES, ...Object.fromEntries(pages), "README.md": README }));
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(6000);
  expect(text).toContain("> A `discount` applies once.");
});

test("docs with a byte order mark and CRLF read like clean ones", async () => {
  const saved = Object.entries(FILES).map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
  expect(await draftSpec(sources(Object.fromEntries(saved)))).toEqual(await draftSpec(sources()));
});

test("a project with no docs still gets the request, and the public names that its tests use", async () => {
  const { text, metadata } = await draftSpec(sources({ [CORE]: "def total(items, discount):\n    pass\n" }));
  expect(text).toMatch(/Something is wrong in the behaviour named below/);
  expect(text).toContain("- `total`\n");
  expect(metadata.spec_source.docs).toEqual([]);
});

test.each([
  [
    javascript,
    "test/a.test.js::pad::adds spaces",
    {
      "package.json": "{}",
      "README.md": "## `pad(text)`\n\nWidens a text.\n\n## `cut(text)`\n\nShortens a text.\n",
      "src/a.js": "export function pad(text) {}\nexport function cut(text) {}\n",
      "test/a.test.js": `import { cut, pad } from "../src/a.js";\ndescribe("pad", () => {\n  it("adds spaces", () => {\n    pad("");\n  });\n  it("other", () => cut(""));\n});\n`,
    },
  ],
  [
    go,
    "a_test.go::TestPad/left",
    {
      "go.mod": "module a\n",
      "a.go": "package a\n\n// Pad: Widens a text.\nfunc Pad() {}\n\n// Cut: Shortens a text.\nfunc Cut() {}\n",
      "a_test.go": "package a\n\nfunc TestPad(t *testing.T) { Pad() }\n\nfunc TestCut(t *testing.T) { Cut() }\n",
    },
  ],
])("in $name the test's own code chooses the docs", async (ecosystem, id, files) => {
  const { tree, project } = open(files, ecosystem);
  const { text } = await draftSpec({
    repository: "a",
    project,
    tree,
    tests: { ids: [id], tree },
    sites: [],
    reach: undefined,
  });
  expect(text).toContain("Widens a text.");
  expect(text).not.toContain("Shortens");
});

test.each([
  ["a.md", "# One\n\n```sh\n# no heading\n```\n\nTwo\n---\n\ntext\n", ["One", "Two"]],
  [
    "a.rst",
    "===\nOne\n===\n\ntext\n\nHistory\n-------\n\nold\n\nEarly\n~~~~~\n\nold\n\nTwo\n---\n\ntext\n",
    ["One", "Two"],
  ],
  ["a.adoc", "= One\n\ntext\n\n== Two\n\ntext\n", ["One", "Two"]],
  ["man/a.1", '.SH One\ntext\n.SH "Two"\ntext\n', ["One", "Two"]],
])("%s is split at its headings", (path, page, titles) => {
  expect(sectionsOf(path, page).map(({ title }) => title)).toEqual(titles);
});

test("a model is sent the same docs, the deciding tests and new test data, within a bound", async () => {
  const server = await modelServer(["A spec."]);
  const hidden = { ...HIDDEN, "tests/cases.txt": `${"a long case\n".repeat(50_000)}last case\n` };
  const spec = await modelSpec(
    "openai:writer",
    "Python",
    sources(FILES, "_apply", hidden),
    new AbortController().signal,
  );
  expect(spec).toMatchObject({ text: "A spec.\n", metadata: { spec_source: { fairness: "unchecked" } } });
  const sent = server.requests[0]?.raw ?? "";
  for (const text of ["def total(items, discount=0)", "for a sale", "4711", "last case"]) expect(sent).toContain(text);
  expect(sent).not.toMatch(/_apply|test_other|SPOILER/);
  expect(sent.length).toBeLessThan(10_000);
});

test("a decorator in a test's helper is at stake, though it ran before the trace began", async () => {
  const helper =
    "@prices.tax\ndef wrapped():\n    pass\n\n\ndef test_secret_discount():\n    assert total(wrapped())\n";
  const given = sources(FILES, "_apply", { "tests/test_total.py": helper });
  expect((await draftSpec({ ...given, reach: reachOf({ [ID]: ["total"] }) })).text).toContain("- `tax`\n- `total`\n");
});
