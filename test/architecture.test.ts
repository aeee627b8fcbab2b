import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, it } from "vitest";
import * as library from "../src/index.js";
import { packagePath } from "../src/package.js";

const LAYERS = [
  "tree",
  "language",
  "task",
  "sandbox",
  "testing",
  "episode",
  "model",
  "distractor",
  "agent",
  "grading",
  "store",
  "report",
  "run",
  "authoring",
  "serve",
  "cli",
];

const sources = (readdirSync(packagePath("src"), { recursive: true }) as string[]).filter((path) =>
  path.endsWith(".ts"),
);
const importsOf = (path: string) =>
  [...readFileSync(join(packagePath("src"), path), "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(
    (match) => match[1] as string,
  );
const layerOf = (path: string) => (path === "index.ts" ? LAYERS.length : LAYERS.indexOf(path.split("/")[0] as string));

it("imports run one way, from the CLI down to trees", () => {
  const upward = sources.flatMap((path) =>
    importsOf(path)
      .filter((name) => name.startsWith(".") && layerOf(posix.join(posix.dirname(path), name)) > layerOf(path))
      .map((name) => `${path} imports ${name}`),
  );
  expect(upward).toEqual([]);
});

it("sandbox, episode, run, store and report name no language and no test runner", () => {
  const naming = (pattern: RegExp) =>
    sources.filter((path) => pattern.test(readFileSync(join(packagePath("src"), path), "utf8")));
  const particular = naming(/python|pytest|\.py\b|conftest/i);
  expect(particular).toContain("testing/pytest/runner.ts");
  expect(particular.filter((path) => /^(sandbox|episode|run|store|report|grading)\//.test(path))).toEqual([]);
});

it("an episode's code can't reach layer C", () => {
  const holders = sources.filter((path) =>
    /\.hidden\b|\bHiddenLayer\b/.test(readFileSync(join(packagePath("src"), path), "utf8")),
  );
  expect(holders).toContain("grading/scope.ts");
  expect(holders.filter((path) => /^(sandbox|episode|distractor)\//.test(path))).toEqual([]);
});

it("dockerode stays in src/sandbox/docker", () => {
  const users = sources.filter((path) => importsOf(path).includes("dockerode"));
  expect([...new Set(users.map((path) => posix.dirname(path)))]).toEqual(["sandbox/docker"]);
});

it("the library exports these values, each a promise to users", () => {
  expect(Object.keys(library).sort()).toEqual([
    "Distractor",
    "Evaluator",
    "InfrastructureError",
    "InputError",
    "NoEngineError",
    "RepairEnv",
    "Runner",
    "loadTask",
  ]);
});
