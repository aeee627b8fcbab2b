import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

// Time-outs only catch hangs: no test asserts how long anything takes.
const shared = { testTimeout: 300_000, hookTimeout: 600_000, setupFiles: ["test/support/setup.ts"] };

/** With no earlier run to go by, vitest starts the largest files first. The slowest is one of the smallest. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlowest = ({ moduleId }: TestSpecification) => Number(moduleId.endsWith("/interop/kubernetes.test.ts"));
    return (await super.sort(files)).sort((a, b) => isSlowest(b) - isSlowest(a));
  }
}

export default defineConfig({
  test: {
    maxWorkers: 3,
    sequence: { sequencer: SlowestFirst },
    projects: [
      { test: { ...shared, name: "main", include: ["test/**/*.test.ts"], exclude: ["test/interop/**"] } },
      { test: { ...shared, name: "interop", include: ["test/interop/**/*.test.ts"], testTimeout: 1_800_000 } },
    ],
  },
});
