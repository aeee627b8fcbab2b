import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { buildContextOf } from "../../../src/authoring/harbor/import/environment.js";
import { importHarbor } from "../../../src/authoring/harbor/import/index.js";
import { readHarborTask } from "../../../src/authoring/harbor/import/source.js";
import { scratch } from "../../support/scratch.js";
import { writeHarborTask } from "./support.js";

const read = (files: Record<string, string | null>) => readHarborTask(writeHarborTask(scratch(), "task", files));
const dryRun = (root: string, only?: string[]) => importHarbor(root, { out: join(root, "out"), dryRun: true, only });
const dockerfile = (text: string) => ({ "environment/Dockerfile": `FROM base\n${text}\n` });

describe("a task that doesn't fit is refused by name, and the others are not", () => {
  it.each([
    ["Compose file", { "environment/docker-compose.yaml": "services: {}" }],
    ["several steps", { "task.toml": '[[steps]]\nname = "one"' }],
    ["GPU", { "task.toml": "[environment]\ngpus = 1" }],
    ["windows", { "task.toml": '[environment]\nos = "Windows"' }],
    ["MCP servers", { "task.toml": '[[environment.mcp_servers]]\nname = "a"' }],
    ["skills", { "task.toml": '[environment]\nskills_dir = "/skills"' }],
    ["health check", { "task.toml": '[environment.healthcheck]\ncommand = "true"' }],
    ["image of its own", { "task.toml": '[verifier]\nenvironment_mode = "separate"', "tests/Dockerfile": "FROM a" }],
    ["variables of the host: JUDGE_KEY", { "task.toml": `[verifier.env]\nKEY = "\${JUDGE_KEY}"` }],
    ["no solution/solve.sh", { "solution/solve.sh": null }],
    ["no environment/Dockerfile", { "environment/Dockerfile": null }],
    ["ENTRYPOINT", dockerfile('ENTRYPOINT ["/start.sh"]')],
    ["another escape character", { "environment/Dockerfile": "# escape=`\nFROM base\n" }],
    ["not valid TOML", { "task.toml": "[verifier" }],
    ["environment.memory: must be a size", { "task.toml": '[environment]\nmemory = "lots"' }],
  ])("%s", async (reason, files) => {
    const root = scratch();
    writeHarborTask(root, "a", files);
    writeHarborTask(root, "set/b");
    expect(await dryRun(root)).toMatchObject([
      { task: "a", status: "refused", reason: expect.stringContaining(reason) },
      { task: "b", status: "accepted" },
    ]);
    expect(existsSync(join(root, "out"))).toBe(false);
  });
});

it("names a folder with no task, a name that two tasks have, and a pattern that matches none", async () => {
  const root = scratch();
  await expect(dryRun(root)).rejects.toThrow("has no task.toml");
  writeHarborTask(root, "one/a");
  await expect(dryRun(root, ["b*"])).rejects.toThrow("--only b*: no task matches");
  writeHarborTask(root, "two/a");
  await expect(dryRun(root)).rejects.toThrow("two tasks are named a");
});

it("reads files with a BOM and CRLF like clean ones, and drops what Harbor would", () => {
  const task = read({
    "task.toml": '\ufeff[environment]\r\nmemory = "2G"\r\n',
    "instruction.md": "\ufeff<!-- benchmark canary 1234 -->\r\n\r\nFix it.\r\n",
    "tests/test.sh": "\ufeff#!/bin/sh\r\ntrue\r\n",
    "tests/.harborignore": "*.log\n",
    "tests/notes.log": "",
  });
  expect(task.config.environment.memory).toBe(2048);
  expect(task.instruction).toBe("Fix it.\n");
  expect(String(task.tests.get("test.sh")?.content)).toBe("#!/bin/sh\ntrue\n");
  expect([...task.tests.keys()].sort()).toEqual(["expected.txt", "test.sh"]);
});

describe("the image", () => {
  const contextOf = (files: Record<string, string | null>, forceBuild = false) => {
    const context = buildContextOf(read(files), [], forceBuild);
    const paths = [...context.keys()].filter((path) => path.startsWith("environment/"));
    return { paths, steps: String(context.get("Dockerfile")?.content).split("\n") };
  };

  it("copies from environment/, and from nowhere else", () => {
    const copies =
      'COPY --link --chown=1 a \\\n# why\n  ../b /c/\nadd ["d e", "/"]\nCOPY --from=x /f /f\nRUN echo "1<<A"';
    expect(contextOf(dockerfile(copies)).steps.slice(1, 5)).toEqual([
      'COPY --chown=1 ["environment/a","environment/b","/c/"]',
      'ADD ["environment/d e","/"]',
      "COPY --from=x /f /f",
      'RUN echo "1<<A"',
    ]);
  });

  it("keeps what needs BuildKit, and mounts from environment/", () => {
    const script = ["RUN <<'END'", "# kept", "", "COPY a \\", "ENTRYPOINT b", "END"];
    const steps = [
      "COPY --chmod=755 <<END a /c/\ntext\nEND",
      "RUN --mount=target=/a --mount=type=bind,src=../b,target=/b --mount=from=x,target=/c true",
      "COPY --parents a/b c/./d /e/",
    ];
    expect(contextOf(dockerfile([...script, ...steps].join("\n"))).steps.slice(1, 12)).toEqual([
      ...script,
      ...["COPY --chmod=755 <<END environment/a /c/", "text", "END"],
      "RUN --mount=target=/a,source=environment/ --mount=type=bind,target=/b,source=environment/b --mount=from=x,target=/c true",
      'COPY --parents ["environment/./a/b","environment/c/./d","/e/"]',
    ]);
  });

  it("lacks what .dockerignore names", () => {
    const files = { "environment/answers/a": "", "environment/answers/keep": "", "environment/repo/answers": "" };
    const { paths } = contextOf({
      ...files,
      "environment/.dockerignore": "# all\n/answers/\n!answers/keep\n.*\nDockerfile",
    });
    expect(paths.sort()).toEqual(["environment/answers/keep", "environment/repo/answers", "environment/repo/greet.sh"]);
  });

  it("is docker_image, unless a build is forced", () => {
    const files = { "task.toml": '[environment]\ndocker_image = "org/built:1"', ...dockerfile("") };
    expect(contextOf(files)).toMatchObject({ paths: [], steps: expect.arrayContaining(["FROM org/built:1"]) });
    expect(contextOf(files, true).steps[0]).toBe("FROM base");
    expect(contextOf({ ...files, "environment/Dockerfile": null }).steps).toContain("COPY environment/ ./");
  });

  it("keeps the value of its own argument BASE", () => {
    const { steps } = contextOf({ "environment/Dockerfile": "ARG BASE=mine\nFROM $BASE\n" });
    expect(steps.slice(0, 2)).toEqual(["ARG OWN_BASE=mine", "FROM $OWN_BASE"]);
  });
});
