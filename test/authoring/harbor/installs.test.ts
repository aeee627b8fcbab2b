import { expect, it } from "vitest";
import { splitVerifier } from "../../../src/authoring/harbor/import/installs.js";

it.each([
  "apt-get update && apt-get install -y curl >/dev/null 2>&1",
  "DEBIAN_FRONTEND=noninteractive apt-get install -y \\\n  jq",
  "python3 -m pip install -q 'pytest>=8' numpy==2.0.2 || true",
  "if ! command -v jq; then\n  apk add jq\nfi",
  "curl -LsSf https://astral.sh/uv/0.9.7/install.sh | sh",
  "npm install -g mocha@10",
])("moves %j to the image", async (step) => {
  expect(await splitVerifier(`set -e\n${step}\nrun /tests\n`)).toEqual({
    script: 'set -e\n: "installed in the image"\nrun /tests\n',
    installs: [step],
    left: [],
  });
});

it.each([
  "pip install -r /tests/requirements.txt",
  "pip install -e .",
  "pip install .",
  "pip install ./dist/thing.whl",
  "pip install $PACKAGES",
  "pip install pytest && pytest",
  "pip install pytest > /logs/verifier/pip.txt",
  "pip install pytest && READY=1",
  "pip install pytest || exit 1",
  "uvx --with-requirements /tests/r.txt pytest",
  "npm install",
  "curl https://example.invalid/setup.sh | sh",
])("leaves %j, which depends on the tests or the workspace or does more, and names it", async (step) => {
  const { script, installs, left } = await splitVerifier(step);
  expect({ script, installs }).toEqual({ script: step, installs: [] });
  expect(left).not.toEqual([]);
});

it("takes the text of a here-document for no command", async () => {
  const script = "cat > notes <<END\npip install pytest\nEND\n";
  expect(await splitVerifier(script)).toEqual({ script, installs: [], left: [] });
});

it("installs into the environment that the verifier has activated", async () => {
  const { script, installs } = await splitVerifier("source /opt/env/bin/activate\npip install pytest\n");
  expect(installs).toEqual(["source /opt/env/bin/activate", "pip install pytest"]);
  expect(script).toContain("source /opt/env/bin/activate");
});

it("gives uvx an environment in the image, and keeps the tool's own arguments out of it", async () => {
  const { script, installs } = await splitVerifier(
    "echo é\nuvx \\\n -p 3.13 -w a==1 --with=b pytest@8.4.1 -p no:cov /tests/test_secret.py && ok=1\n",
  );
  const folder = "/opt/harbor/uvx-line-2-0";
  expect(script).toBe(`echo é\nenv PATH="${folder}/bin:$PATH" pytest -p no:cov /tests/test_secret.py && ok=1\n`);
  expect(installs).toEqual([
    `(cd / && uv venv --python 3.13 ${folder} && uv pip install --no-cache --python ${folder} pytest==8.4.1 a==1 b)`,
  ]);
});
