import { join } from "node:path";
import { expect, test } from "vitest";
import { fromCommit } from "../../src/authoring/from-commit/index.js";
import { repository } from "../authoring/from-commit/repos.js";
import { scratch } from "../support/scratch.js";
import { goFile } from "../testing/go/files.js";

const GO_SUM = `github.com/matryer/is v1.4.1 h1:55ehd8zaGABKLXQUe2awZ99BD/PTc2ls+KV/dXphgEQ=
github.com/matryer/is v1.4.1/go.mod h1:8I/i5uYgLzgsgEloJE1U6xx5HkBQpAZvepWuujKwMRU=
`;

test("a module with a dependency and a newer Go makes a covert task, whose hidden test compiles only with the fix", async () => {
  const tests = (body: string) => goFile("sizes", ["testing", "github.com/matryer/is"], body);
  const repo = repository(
    {
      "go.mod": "module example.test/sizes\n\ngo 1.25\n\nrequire github.com/matryer/is v1.4.1\n",
      "go.sum": GO_SUM,
      "sizes.go": "package sizes\n\nconst KB = 1024\n",
      "sizes_test.go": tests(`func TestKB(t *testing.T) { is.New(t).Equal(KB, 1024) }
func TestStale(t *testing.T) { panic("it has long been broken") }`),
    },
    {
      "sizes.go": "package sizes\n\nconst KB, MB = 1024, 1024 * 1024\n",
      "large_test.go": tests("func TestMB(t *testing.T) { is.New(t).Equal(MB/KB, KB) }"),
    },
  );
  expect(await fromCommit(repo, "HEAD", { out: join(scratch(), "made"), setting: "covert" })).toMatchObject({
    ok: true,
    bug_setting: "covert",
    fixed_tests: ["large_test.go::TestMB", "sizes_test.go::TestKB"],
    excluded_tests: ["sizes_test.go::TestStale"],
  });
});
