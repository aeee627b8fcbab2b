import { Readable } from "node:stream";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Container } from "../../src/sandbox/backend.js";
import { HelperSandbox } from "../../src/sandbox/helper.js";
import { SandboxDied } from "../../src/sandbox/sandbox.js";
import { encodeFrame, readFrames } from "../../src/sandbox/wire.js";

async function framesOf(chunks: Buffer[], limit = 1000) {
  const frames = [];
  for await (const frame of readFrames(Readable.from(chunks), limit)) frames.push(frame);
  return frames;
}

describe("frames", () => {
  const sent = [
    { header: { text: "ü\udce9" }, body: Buffer.from([0, 255]) },
    { header: [], body: Buffer.alloc(0) },
  ];
  const bytes = Buffer.concat(sent.map(({ header, body }) => encodeFrame(header, [body])));

  it("arrive whole however the stream is split", async () => {
    const splits = fc.array(fc.nat(bytes.length)).map((cuts) => [0, ...cuts.sort((a, b) => a - b), bytes.length]);
    await fc.assert(
      fc.asyncProperty(splits, async (cuts) => {
        expect(await framesOf(cuts.slice(1).map((end, at) => bytes.subarray(cuts[at], end)))).toEqual(sent);
      }),
      { seed: 1 },
    );
  });

  it("are an error when cut short, or past the limit", async () => {
    for (const end of [1, 8, 12, bytes.length - 1])
      await expect(framesOf([bytes.subarray(0, end)])).rejects.toThrow(/cut/);
    await expect(framesOf([Buffer.alloc(8, 0xff)])).rejects.toThrow(/past the limit/);
  });
});

describe("the controller trusts no reply", () => {
  const reply = { type: "reply", id: 1, exitCode: 0, limit: null, outputSize: 0 };

  /** Injects one frame as the answer to any request. */
  function answering(frame: Buffer): Container {
    const stdout = new Readable({ read() {} });
    const limits = { memoryBytes: null, cpus: null, processes: null };
    stdout.push(encodeFrame({ type: "hello", interfaces: [], limits, noTestServer: null }));
    return {
      stdout,
      write: () => stdout.push(frame),
      stderr: () => "",
      outsideCause: async () => undefined,
      async remove() {},
    };
  }

  it("but takes a sound one", async () => {
    const sandbox = await HelperSandbox.open(answering(encodeFrame({ ...reply, outputSize: 2 }, [Buffer.from("hi")])));
    expect((await sandbox.send({ op: "poll" })).output).toBe("hi");
  });

  it.each([
    ["a path out of the tree", { ...reply, files: [{ path: "../x", mode: "100644", size: 0 }] }],
    ["more bytes than it holds", { ...reply, files: [{ path: "x", mode: "100644", size: 5 }] }],
    ["output past the limit", { ...reply, outputSize: 1e9 }],
    ["an id that was not asked about", { ...reply, id: 2 }],
    ["an unknown type", { type: "verdict" }],
  ])("with %s", async (_, header) => {
    const sandbox = await HelperSandbox.open(answering(encodeFrame(header)));
    await expect(sandbox.send({ op: "poll" })).rejects.toThrow(SandboxDied);
  });
});
