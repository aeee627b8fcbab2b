import { describe } from "vitest";
import { condaImage } from "../support/conda.js";
import { usePool } from "../support/engine.js";
import { conformance } from "../testing/javascript/conformance.js";

const engine = usePool();
const withNode = (version: number) => () => condaImage([`nodejs=${version}`], { base: "debian", onPath: true });

describe("Jest 26", () => conformance(engine, { runner: "jest", install: "jest@26", brief: true }));
describe("Jest 30, through npx", () =>
  conformance(engine, { runner: "jest", install: "jest@30", command: "npx jest" }));
describe("Vitest 1", () => conformance(engine, { runner: "vitest", install: "vitest@1", brief: true }));
describe("Vitest 4", () => conformance(engine, { runner: "vitest", install: "vitest@4", command: "vitest run" }));
describe("Node.js 24", () => conformance(engine, { runner: "node", image: withNode(24), command: "node --test" }));
