import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { vi } from "vitest";
import { packagePath } from "../../src/package.js";
import { pythonWith } from "./python.js";
import { scratch } from "./scratch.js";

const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
const [PREFIX, WEIGHTS] = [packagePath(".cache/llama.cpp"), packagePath(".cache/small-model.gguf")];
const SERVER = join(PREFIX, "bin/llama-server");

/** For the interop tests: installs llama.cpp and a small model. Needs `micromamba`. */
export async function installLlama(): Promise<void> {
  const packages = ["--channel", "conda-forge", "llama.cpp=9222=cpu*"];
  if (!existsSync(SERVER)) await execa("micromamba", ["create", "--yes", "--quiet", "--prefix", PREFIX, ...packages]);
  if (existsSync(WEIGHTS)) return;
  const python = await pythonWith("gguf", "ml_dtypes", "safetensors", "huggingface_hub");
  const partial = `${WEIGHTS}.partial`;
  await execa(python, [packagePath("test/interop/to_gguf.py"), MODEL, partial], { env: { HF_HOME: scratch() } });
  renameSync(partial, WEIGHTS);
}

/** Serves that model on a free port of loopback. */
export async function serveLlama(...flags: string[]): Promise<{ url: string } & Disposable> {
  const address = ["--offline", "--host", "127.0.0.1", "--port", "0"];
  const size = ["--threads", "1", "--parallel", "1", "--ctx-size", "2048"];
  const server = execa(SERVER, ["--model", WEIGHTS, ...address, ...size, ...flags], { reject: false });
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const origin = await vi.waitUntil(() => /server is listening on (http:\S+)/.exec(log)?.[1], 120_000);
  return { url: `${origin}/v1`, [Symbol.dispose]: () => void server.kill("SIGKILL") };
}
